import path from 'node:path';
import { converge, type AppliedRound, type Operator } from '../../lib/deploy/runner/deployment';
import { Loop, type LoopOptions as AllOptions } from '../../lib/deploy/runner/loop';
import { configurationOf } from '../../lib/deploy/workspace/configuration';
import { EngineRoot } from '../../lib/engine/root';
import { Fn, TerraformData } from 'stagecraft';
import type { Construct, Diagnostic, ResourceOptions, Stack } from 'stagecraft';
import { synthesizeInto, type Build } from '../support/apps';
import { mustRunEngine, runEngine, scratchDirectory, type Engine } from '../support/engines';

type LoopOptions = Partial<AllOptions>;

const SIGNS: Record<string, string> = { create: '+', delete: '-', update: '~' };
const short = (address: string) => address.replace('terraform_data.', '');

export const producer = (stack: Stack, items: string[], version = 1, options?: ResourceOptions) =>
  new TerraformData(stack, 'p', { input: Fn.tolist(items), triggersReplace: version }, options);
export const make = (scope: Construct, input: unknown, triggersReplace?: unknown, options?: ResourceOptions) =>
  new TerraformData(scope, 'x', { input, triggersReplace }, options);

/** One project whose stack `main` is deployed again and again, in this process. */
export class Site {
  readonly project = scratchDirectory();
  readonly directory = path.join(this.project, 'cdk.out/stacks/main');
  private isInitialised = false;

  constructor(private readonly engine: Engine) {}

  async loop(build: Build, options: LoopOptions = {}) {
    const { manifest } = synthesizeInto(this.project, build);
    const readsTofu = this.engine.name === 'tofu';
    const engine = { name: readsTofu ? 'OpenTofu' : 'Terraform', path: this.engine.path, version: '' } as const;
    const root = new EngineRoot({ engine, directory: this.directory, scratch: scratchDirectory() });
    if (!this.isInitialised) await root.init();
    this.isInitialised = true;
    const unit = { directory: this.directory, readsTofu, variables: () => [], manifest: manifest.stacks[0] };
    const configuration = () => configurationOf(unit, { vars: {}, varFiles: [] }, []);
    return new Loop(root, { manifest: manifest.stacks[0], configuration, ...options });
  }

  /** Gives the engine's operations in the order in which they ended, as in `-c[0]`, and checks that nothing is left. */
  async deploy(build: Build, options: LoopOptions = {}) {
    const loop = await this.loop(build, options);
    const operations: string[] = [];
    const warnings: Diagnostic[] = [];
    const rounds: AppliedRound[] = [];
    const applies: { operations: string[]; inputs: Record<string, any> }[] = [];
    const apply = loop.root.apply.bind(loop.root);
    loop.root.apply = async (...args) => {
      const report = await apply(...args);
      const own = report.completed.flatMap(({ action, address }) =>
        SIGNS[action] ? SIGNS[action] + short(address) : [],
      );
      operations.push(...own);
      applies.push({ operations: own, inputs: this.observe().inputs });
      return report;
    };
    const nothing = () => undefined;
    const approve: Operator['approve'] = async (_, round) => warnings.push(...round.warnings) >= 0;
    await converge(
      'main',
      loop,
      { busy: nothing, progress: nothing, applied: nothing, notice: nothing, approve },
      rounds,
    );
    const plan = runEngine(this.engine, this.directory, ['plan', '-input=false', '-detailed-exitcode']);
    if (plan.status !== 0) throw new Error(`A plain plan is not empty.\n${plan.stderr}${plan.stdout}`);
    return { operations, applies, warnings, kinds: rounds.map((round) => round.kind), ...this.observe() };
  }

  observe() {
    const { values } = JSON.parse(mustRunEngine(this.engine, this.directory, ['show', '-json']));
    const present = (values?.root_module.resources ?? []).filter(
      (one: any) => one.mode === 'managed' && !one.deposed_key,
    );
    const field = (name: string): Record<string, any> =>
      Object.fromEntries(present.map((one: any) => [short(one.address), one.values[name]]));
    const outputs = Object.fromEntries(
      Object.entries<any>(values?.outputs ?? {}).map(([name, { value }]) => [name, value]),
    );
    return { ids: field('id'), inputs: field('input'), outputs };
  }
}

/** Each group ends before the next. Within a group the engine may choose. */
export function expectOrder(operations: string[], ...groups: string[][]) {
  expect(operations).toEqual(expect.arrayContaining(groups.flat()));
  const ranks = operations.flatMap((operation) => {
    const rank = groups.findIndex((group) => group.includes(operation));
    return rank < 0 ? [] : { operation, rank };
  });
  expect(ranks).toEqual(ranks.toSorted((one, other) => one.rank - other.rank));
}
