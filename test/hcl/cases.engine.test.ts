import fs from 'node:fs';
import path from 'node:path';
import { onEachEngineWithProviders, runEngine } from '../support/engines';
import { CASES, Root } from './support';

onEachEngineWithProviders('a plain root', (engine) => {
  test.each(fs.readdirSync(CASES))('%s', (name) => {
    const expected = JSON.parse(fs.readFileSync(path.join(CASES, name, 'expected.json'), 'utf8'));
    const root = new Root(engine, name);
    if (expected.refuse) {
      const { status, stderr } = root.run('deploy');
      expect(status).toBe(1);
      for (const pattern of expected.refuse) expect(stderr).toMatch(new RegExp(pattern));
      return;
    }
    for (const { config, vars, replace = [], applies, instances, outputs } of [expected, ...(expected.then ?? [])]) {
      if (config) root.copy(path.join(name, config));
      if (vars) root.write({ 'step.auto.tfvars.json': JSON.stringify(vars) });
      const flags = replace.flatMap((address: string) => ['--replace', address]);
      expect(root.succeed('deploy', '--dependents', 'keep', ...flags).applies).toBeLessThanOrEqual(applies);
      expect(root.observe()).toEqual({ instances, outputs });
      expect(runEngine(engine, root.directory, ['plan', '-input=false', '-detailed-exitcode']).status).toBe(0);
    }
    root.succeed('destroy');
    expect(root.observe().instances).toEqual({});
  });
});
