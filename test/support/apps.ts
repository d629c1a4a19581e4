import fs from 'node:fs';
import path from 'node:path';
import { App, Stack, StagecraftError } from 'stagecraft';
import type { Assembly, Diagnostic, Manifest, StackManifest } from 'stagecraft';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { analyse } from '../../lib/synth/analyse';
import { emit } from '../../lib/emit/emit';
import { mustRunEngine, runEngine, scratchDirectory, type Engine } from './engines';

export type Build = (stack: Stack, app: App) => unknown;

function appOf(build: Build) {
  const app = new App();
  build(new Stack(app, 'main'), app);
  return app;
}

/** Synthesizes, in memory, an app whose first stack is `main`. */
export function synthesize(build: Build) {
  const app = appOf(build);
  const assembly = emit(analyse(app), app.outdir);
  const stack = (name = 'main') => assembly.manifest.stacks.find((one) => one.name === name)!;
  return {
    ...assembly,
    stack,
    json: (name = 'main') => JSON.parse(assembly.configurations.get(name)!),
    stages: (name = 'main') => stack(name).stages.map((stage) => stage.resources),
    count: (countPath: string) =>
      assembly.manifest.stacks.flatMap((one) => one.counts).find((one) => one.path === countPath)!,
  };
}

/** Everything that synthesis reports about a program that it must refuse. */
export function errorsOf(build: Build): readonly Diagnostic[] {
  try {
    synthesize(build);
  } catch (thrown) {
    if (StagecraftError.is(thrown)) return thrown.diagnostics;
    throw thrown;
  }
  throw new Error('The program was accepted.');
}

/** Synthesizes into a project folder, in which the state is kept too. */
export function synthesizeInto(project: string, build: Build): Assembly {
  process.env[PROJECT_VARIABLE] = project;
  try {
    return appOf(build).synth();
  } finally {
    Reflect.deleteProperty(process.env, PROJECT_VARIABLE);
  }
}

export interface Deployed {
  /** The attributes of every managed instance, by address. */
  instances: Record<string, any>;
  outputs: Record<string, any>;
}

/** Deploys with nothing but the manifest and the engine, then checks that a plain plan is empty. */
export function applyStages(engine: Engine, outdir: string, vars: Record<string, Record<string, unknown>> = {}) {
  const manifest: Manifest = JSON.parse(fs.readFileSync(path.join(outdir, 'manifest.json'), 'utf8'));
  const deploy = (stack: StackManifest): Deployed => {
    const root = path.join(outdir, stack.directory);
    fs.writeFileSync(path.join(root, 'test.auto.tfvars.json'), JSON.stringify(vars[stack.name] ?? {}));
    mustRunEngine(engine, root, ['init', '-input=false']);
    for (const stage of stack.stages) {
      const targets = stage === stack.stages.at(-1) ? [] : stage.resources.map((address) => `-target=${address}`);
      mustRunEngine(engine, root, ['apply', '-input=false', '-auto-approve', ...targets]);
    }
    const plan = runEngine(engine, root, ['plan', '-input=false', '-detailed-exitcode']);
    if (plan.status !== 0) throw new Error(`A plain plan of ${stack.name} is not empty.\n${plan.stderr}${plan.stdout}`);
    return observe(engine, root);
  };
  return Object.fromEntries(manifest.stacks.map((stack) => [stack.name, deploy(stack)])) as Record<string, Deployed>;
}

export function observe(engine: Engine, root: string): Deployed {
  const { values } = JSON.parse(mustRunEngine(engine, root, ['show', '-json']));
  const managed = (values?.root_module.resources ?? []).filter((one: any) => one.mode === 'managed');
  return {
    instances: Object.fromEntries(managed.map((one: any) => [one.address, one.values])),
    outputs: Object.fromEntries(Object.entries<any>(values?.outputs ?? {}).map(([name, { value }]) => [name, value])),
  };
}

/** Synthesizes and deploys in a new folder. `inputs` has the `input` of each instance of `terraform_data` in `main`. */
export function deployByManifest(
  engine: Engine,
  build: Build,
  vars: Record<string, unknown> = {},
  project = scratchDirectory(),
) {
  const { directory, manifest } = synthesizeInto(project, build);
  const stacks = applyStages(engine, directory, { main: vars });
  const { instances, outputs } = stacks.main!;
  const inputs = Object.fromEntries(
    Object.entries(instances).flatMap(([address, values]) =>
      address.startsWith('terraform_data.') ? [[address.slice('terraform_data.'.length), values.input]] : [],
    ),
  );
  return { project, root: path.join(directory, 'stacks/main'), manifest, stacks, instances, inputs, outputs };
}
