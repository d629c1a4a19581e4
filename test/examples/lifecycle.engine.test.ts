import fs from 'node:fs';
import path from 'node:path';
import mapValues from 'lodash/mapValues';
import { deploy, destroy } from '../../lib/deploy/runner/commands';
import { Declined } from '../../lib/deploy/runner/deployment';
import { FolderLock } from '../../lib/deploy/workspace/folder-lock';
import { Secrets } from '../../lib/deploy/workspace/secrets';
import { Session } from '../../lib/deploy/runner/session';
import { StackUnit } from '../../lib/deploy/workspace/stack-unit';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { onEachEngine, onEachEngineWithProviders, takingTurns, type Engine } from '../support/engines';
import { EXAMPLES, type Example } from './catalogue';
import { copyOf, synthesizeExample, titled } from './support';

const nothing = () => undefined;

/** One run of a command, which approves only so many rounds. */
async function run(command: typeof deploy, engine: Engine, example: Example, folder: string, approvals = Infinity) {
  const { directory, manifest } = synthesizeExample(example, folder);
  const { signal } = new AbortController();
  const lock = await FolderLock.acquire(directory, { signal, timeoutMs: 0, onWait: nothing });
  process.env[PROJECT_VARIABLE] = folder;
  try {
    const found = { name: engine.name === 'tofu' ? 'OpenTofu' : 'Terraform', path: engine.path, version: '' } as const;
    const units = manifest.stacks.map((stack) => new StackUnit(stack, directory, found));
    const approve = async () => approvals-- > 0;
    const session = new Session({
      engine: found,
      units,
      inputs: [],
      lock,
      operator: { busy: nothing, progress: nothing, applied: nothing, notice: nothing, approve },
      secrets: new Secrets(),
      signal,
      vars: {},
      varFiles: [],
      replace: [],
      dependents: undefined,
      backendConfig: [],
      upgrade: false,
      planArgs: [],
      ambientPlanArgs: [],
      ambientInitArgs: [],
      lockTimeout: undefined,
      color: false,
      concurrency: 1,
      commandLine: (words) => words.join(' '),
    });
    return await command(session, units);
  } finally {
    lock.release();
    Reflect.deleteProperty(process.env, PROJECT_VARIABLE);
  }
}

function resourcesIn(folder: string) {
  const states = fs.readdirSync(folder).filter((file) => file.endsWith('.tfstate'));
  return states.flatMap((file) => JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8')).resources);
}

async function livesAndDies(engine: Engine, example: Example) {
  const folder = copyOf(example);
  const stacks = Object.entries(example.stacks);
  const stages = stacks.reduce((sum, [, stack]) => sum + stack.stages, 0);
  const dropOutput = () => fs.rmSync(path.join(folder, 'cdk.out'), { recursive: true });
  const expectDestruction = async () => {
    expect(resourcesIn(folder)).not.toEqual([]);
    expect((await run(destroy, engine, example, folder)).failures).toEqual([]);
    expect(resourcesIn(folder)).toEqual([]);
  };

  const first = await run(deploy, engine, example, folder);
  expect(first.failures).toEqual([]);
  expect(first.rounds).toHaveLength(stages);
  const values = [...first.outputs].map(([name, outputs]) => [name, mapValues(outputs, ({ value }) => value)]);
  expect(values).toEqual(stacks.map(([name, { outputs }]) => [name, outputs]));
  if (stages > 1) dropOutput();
  expect(await run(deploy, engine, example, folder)).toEqual({ ...first, rounds: [] });
  await expectDestruction();

  for (let approvals = 1; approvals < stages; approvals++) {
    const { failures } = await run(deploy, engine, example, folder, approvals);
    expect(failures.flatMap(Object.values)).toContainEqual(expect.any(Declined));
    dropOutput();
    await expectDestruction();
  }
}

for (const needsProviders of [false, true]) {
  const examples = EXAMPLES.filter((one) => !one.variant && Boolean(one.needsProviders) === needsProviders);
  (needsProviders ? onEachEngineWithProviders : onEachEngine)('an example', (engine) => {
    const test = takingTurns(engine);
    test.each(titled(examples))('%s deploys, redeploys, and is destroyed from any stage', (_title, example) =>
      livesAndDies(engine, example),
    );
  });
}
