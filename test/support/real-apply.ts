import fs from 'node:fs';
import path from 'node:path';
import cloneDeepWith from 'lodash/cloneDeepWith';
import mapKeys from 'lodash/mapKeys';
import mapValues from 'lodash/mapValues';
import omitBy from 'lodash/omitBy';
import pick from 'lodash/pick';
import snakeCase from 'lodash/snakeCase';
import type { App, Assembly, StackManifest } from 'stagecraft';
import { simulate } from '../../lib/testing/simulate';
import type { Given, SimulateOptions } from '../../lib/simulate/types';
import { mustRunEngine, type Engine } from './engines';

export interface AppliedInstance {
  readonly address: string;
  readonly mode: 'managed' | 'data';
  readonly type: string;
  readonly index?: string | number;
  readonly values: Record<string, any>;
  /** The apply, from 1, that created it. */
  readonly stage?: number;
}

/** What the program declared: guards, and what carries values between stacks, are left out. */
export interface AppliedStack {
  readonly instances: readonly AppliedInstance[];
  readonly outputs: Record<string, unknown>;
}

export type Applied = Record<string, AppliedStack>;

const GENERATED = /^(terraform_data\.stagecraft_guard_|data\.terraform_remote_state\.stagecraft_|stagecraft--)/;

/** Applies the manifest's stages, noting which one creates each instance. Throws unless a plain plan is then empty. */
export function applyAndRecord(
  engine: Engine,
  { directory, manifest }: Assembly,
  variables: Record<string, Record<string, unknown>> = {},
): Applied {
  const deploy = (stack: StackManifest): AppliedStack => {
    const root = path.join(directory, stack.directory);
    const run = (...args: string[]) => mustRunEngine(engine, root, args);
    fs.writeFileSync(path.join(root, 'test.auto.tfvars.json'), JSON.stringify(variables[stack.name] ?? {}));
    run('init', '-input=false');

    const createdIn = new Map<string, number>();
    stack.stages.forEach((stage, at) => {
      const targets = at === stack.stages.length - 1 ? [] : stage.resources.map((address) => `-target=${address}`);
      const log = run('apply', '-input=false', '-auto-approve', ...targets);
      for (const [, address] of log.matchAll(/^(.+): Creation complete after /gm)) createdIn.set(address!, at + 1);
    });
    run('plan', '-input=false', '-detailed-exitcode');

    const { values } = JSON.parse(run('show', '-json'));
    const instances: AppliedInstance[] = values?.root_module.resources ?? [];
    const outputs = omitBy(values?.outputs, (_output, name) => GENERATED.test(name));
    return {
      instances: instances
        .filter(({ address }) => !GENERATED.test(address))
        .map((instance) => ({ ...instance, stage: createdIn.get(instance.address) })),
      outputs: mapValues(outputs, (output) => output.value),
    };
  };
  return Object.fromEntries(manifest.stacks.map((stack) => [stack.name, deploy(stack)]));
}

/** The two ways to tell the simulator what the engine computed. */
export const FEEDS = ['echo', 'given'] as const;

function optionsFrom(applied: Applied, feed: (typeof FEEDS)[number]): SimulateOptions {
  const computed = ({ type, values }: AppliedInstance) => {
    if (type === 'terraform_data') return feed === 'echo' ? ['id'] : ['id', 'output'];
    return type === 'terraform_remote_state' ? ['outputs'] : Object.keys(values);
  };
  const given = Object.entries(applied).flatMap(([stack, { instances }]) =>
    instances.flatMap((instance) =>
      computed(instance).map((name): Given => [
        `${stack}:${instance.address.split('[')[0]}.${name}`,
        instance.values[name] ?? null,
        { instance: instance.index },
      ]),
    ),
  );
  return { given, echo: feed === 'echo' };
}

const withoutNulls = (values: object) => omitBy(values, (value) => value === null);

/** The engine runs in the stack's folder, while a simulated path starts at the project's. */
const fromProject = (args: object) =>
  cloneDeepWith(args, (value) => (typeof value === 'string' ? value.replace(/^(\.\.\/){3}/, './') : undefined));

/** Asserts the same addresses, keys, stages, arguments and outputs. */
export function expectSimulationToMatch(
  app: App,
  applied: Applied,
  feed: (typeof FEEDS)[number],
  variables: Record<string, Record<string, unknown>> = {},
) {
  const simulation = simulate(app, {
    ...optionsFrom(applied, feed),
    variables: Object.assign({}, ...Object.values(variables)),
  });

  for (const [stack, real] of Object.entries(applied)) {
    const simulated = simulation.stack(stack).instances();
    const addresses = (instances: readonly { address: string }[]) => instances.map(({ address }) => address).sort();
    expect(addresses(simulated)).toEqual(addresses(real.instances));

    const byAddress = new Map(real.instances.map((instance) => [instance.address, instance]));
    for (const { address, key, stage, args } of simulated) {
      const { type, mode, index, values, stage: createdIn } = byAddress.get(address)!;
      const named = withoutNulls(mapKeys(args, (_value, name) => snakeCase(name)));
      // The state does not say which of a provider's attributes are arguments.
      const names = type === 'terraform_data' ? ['input', 'triggers_replace'] : Object.keys(named);
      expect({ address, key, args: named, stage: mode === 'managed' ? stage : undefined }).toEqual({
        address,
        key: index,
        args: fromProject(withoutNulls(pick(values, names))),
        stage: createdIn,
      });
    }
    // The engine stores no output that is null.
    expect(withoutNulls(simulation.stack(stack).outputs)).toEqual(real.outputs);
  }
}
