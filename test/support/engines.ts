import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export interface Engine {
  name: 'tofu' | 'terraform';
  path: string;
}

/** `npm run test:quick` sets it: no engine, provider or server is looked for. */
export const isQuickRun = Boolean(process.env.STAGECRAFT_TEST_QUICK);

/** `npm run test:all` sets it: every scenario runs on both engines, and the random tests take more seeds. */
export const isFullRun = Boolean(process.env.STAGECRAFT_TEST_ALL);

/** Found or installed once, before any test file runs. */
export const engines: Engine[] = JSON.parse(process.env.STAGECRAFT_TEST_ENGINES ?? '[]');

/** The offline mirror of the random, null, local and tls providers. `init` finds it through `TF_CLI_CONFIG_FILE`. */
export const providerMirror = process.env.STAGECRAFT_TEST_PROVIDERS || undefined;

/** Declares the tests once for each real engine, and as skipped for an engine that is missing. */
export function onEachEngine(title: string, declare: (engine: Engine) => void) {
  declareOn(engines, title, declare);
}

/** The same, for tests that need the random, null, local or tls provider. */
export function onEachEngineWithProviders(title: string, declare: (engine: Engine) => void) {
  declareOn(providerMirror ? engines : [], title, declare);
}

/** For what Stagecraft decides by itself, where a second engine would only cost time. */
export function onEngine(name: Engine['name'], title: string, declare: (engine: Engine) => void) {
  declareOn(providerMirror ? engines : [], title, declare, [name]);
}

/**
 * A `test` for scenarios that each deploy several times. Unless the run is a full one, the two engines take turns, so
 * every test that is declared with it must be declared for both.
 */
export function takingTurns({ name }: Engine, first: Engine['name'] = 'tofu') {
  let turn = name === first ? 0 : 1;
  const isMine = () => isFullRun || turn++ % 2 === 0;
  const one = (title: string, run: () => unknown) => void (isMine() && test(title, run as () => void));
  const each = (rows: readonly unknown[]) => {
    const mine = rows.filter(isMine);
    return mine.length > 0 ? test.each(mine) : () => {};
  };
  return Object.assign(one, { each }) as unknown as typeof test;
}

function declareOn(
  usable: Engine[],
  title: string,
  declare: (engine: Engine) => void,
  names: Engine['name'][] = ['tofu', 'terraform'],
) {
  // jest refuses a file or a block with no test. The quick run's reporter drops this one.
  if (isQuickRun) return test.skip(title, () => {});
  for (const name of names) {
    const engine = usable.find((found) => found.name === name);
    (engine ? describe : describe.skip)(`${title} on ${name}`, () => declare(engine ?? { name, path: name }));
  }
}

/** Removed when the run ends. */
export function scratchDirectory() {
  return fs.realpathSync(fs.mkdtempSync(path.join(process.env.STAGECRAFT_TEST_SCRATCH ?? os.tmpdir(), 'case-')));
}

export function runEngine(engine: Engine, directory: string, args: string[], input?: string) {
  const env = { ...process.env, CHECKPOINT_DISABLE: '1', TF_IN_AUTOMATION: '1', TF_CLI_ARGS: '-no-color' };
  return spawnSync(engine.path, args, { cwd: directory, env, input, encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** The engine's standard output. Throws what it printed if it fails. */
export function mustRunEngine(engine: Engine, directory: string, args: string[], input?: string) {
  const { status, stdout, stderr } = runEngine(engine, directory, args, input);
  if (status !== 0)
    throw new Error(`${engine.name} ${args.join(' ')} exited ${status}\n${stderr}${stdout.slice(-2000)}`);
  return stdout;
}
