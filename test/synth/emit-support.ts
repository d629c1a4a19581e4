import path from 'node:path';
import { Fn, TerraformData, Variable } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';
import { deployByManifest, observe, synthesizeInto, type Build } from '../support/apps';
import { mustRunEngine, runEngine, scratchDirectory, type Engine } from '../support/engines';

export const APPLY = ['apply', '-input=false', '-auto-approve'];

export const data = (scope: Construct, id: string, input?: unknown) => new TerraformData<any>(scope, id, { input });

/** A value of which nothing, not even its type, is known before an apply. */
export const late = (scope: Construct, id: string, value: unknown) =>
  Fn.jsondecode(data(scope, `source_${id}`, Fn.jsonencode(value)).output) as Token<any>;

export const variable = (scope: Construct, id: string, value: unknown, type = 'any', sensitive = false) =>
  new Variable<any>(scope, id, { type, default: value as never, sensitive }).value as Token<any>;

/** The inputs of the instances of one block, by the key in their address. */
export function instancesOf(inputs: Record<string, unknown>, name: string) {
  const own = Object.entries(inputs).filter(([address]) => address.startsWith(`${name}[`));
  return Object.fromEntries(own.map(([address, input]) => [JSON.parse(address.slice(name.length + 1, -1)), input]));
}

/** Deploys, then checks that a plain destroy of each stack leaves nothing. */
export function deployAndDestroy(engine: Engine, build: Build, project = scratchDirectory()) {
  const deployed = deployByManifest(engine, build, {}, project);
  for (const stack of deployed.manifest.stacks.toReversed()) {
    const root = path.join(deployed.root, '..', stack.name);
    mustRunEngine(engine, root, ['destroy', '-input=false', '-auto-approve']);
    expect(mustRunEngine(engine, root, ['state', 'list'])).toBe('');
  }
  return deployed;
}

/** Synthesizes, and initialises the stack `main`. */
export function prepare(engine: Engine, build: Build, project = scratchDirectory()) {
  const { directory, manifest } = synthesizeInto(project, build);
  const root = path.join(directory, 'stacks/main');
  mustRunEngine(engine, root, ['init', '-input=false']);
  return { project, root, manifest };
}

/** Applies stage by stage until one fails. Gives each error on one line, and the addresses that exist then. */
export function deployUntilFailure(engine: Engine, build: Build) {
  const { root, manifest } = prepare(engine, build);
  const { stages } = manifest.stacks[0]!;
  for (const stage of stages) {
    const targets = stage === stages.at(-1) ? [] : stage.resources.map((address) => `-target=${address}`);
    const { status, stderr } = runEngine(engine, root, [...APPLY, ...targets]);
    if (status === 0) continue;
    const errors = stderr.replace(/\s+/g, ' ').split('Error: ').slice(1);
    return { errors, created: Object.keys(observe(engine, root).instances), stages };
  }
  throw new Error('Every stage was applied.');
}
