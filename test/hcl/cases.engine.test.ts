import fs from 'node:fs';
import path from 'node:path';
import { onEachEngineWithProviders, runEngine, takingTurns } from '../support/engines';
import { expectSimulationOfState } from '../support/deployed';
import { CASES, Root } from './support';
import { withoutKeys } from '../../lib/address/address';
import { explainRoot } from '../../lib/cli/explain/root';

/** Whatever a first deploy says that a count waits for, `explain` says too. */
function expectSameCauses({ directory }: Root, log: string) {
  const { counts } = explainRoot(directory, { vars: {}, varFiles: [] });
  const said = [...log.matchAll(/^ *(\S.*?) \(\S+\) waits for (.+)$/gm)].filter(([, name]) =>
    counts.some((count) => count.path === name),
  );
  expect(said.length > 0).toBe(counts.some(({ known }) => known === 'apply'));
  for (const [, name, awaited] of said)
    expect([name, withoutKeys(awaited!)]).toEqual([
      name,
      counts.find((count) => count.path === name)!.waitsFor.join(', '),
    ]);
}

onEachEngineWithProviders('a plain root', (engine) => {
  const test = takingTurns(engine);
  test.each(fs.readdirSync(CASES))('%s', (name) => {
    const expected = JSON.parse(fs.readFileSync(path.join(CASES, name, 'expected.json'), 'utf8'));
    const root = new Root(engine, name);
    if (expected.refuse) {
      const { status, stderr } = root.run('deploy');
      expect(status).toBe(1);
      for (const pattern of expected.refuse) expect(stderr).toMatch(new RegExp(pattern));
      return;
    }
    for (const step of [expected, ...(expected.then ?? [])]) {
      const { config, vars, replace = [], applies, instances, outputs } = step;
      if (config) root.copy(path.join(name, config));
      if (vars) root.write({ 'step.auto.tfvars.json': JSON.stringify(vars) });
      const flags = replace.flatMap((address: string) => ['--replace', address]);
      const deployed = root.succeed('deploy', '--dependents', 'keep', ...flags);
      expect(deployed.applies).toBeLessThanOrEqual(applies);
      if (step === expected) expectSameCauses(root, deployed.stderr);
      expect(root.observe()).toEqual({ instances, outputs });
      expectSimulationOfState(root.directory);
      expect(runEngine(engine, root.directory, ['plan', '-input=false', '-detailed-exitcode']).status).toBe(0);
    }
    root.succeed('destroy');
    expect(root.observe().instances).toEqual({});
  });
});
