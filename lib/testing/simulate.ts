import { Construct, Dependable, type IConstruct } from 'constructs';
import type { StagedProgram, StagedStack } from '../analysis/stage';
import { CallSite } from '../diagnostics/call-site';
import { error, refuse, StagecraftError } from '../diagnostics/diagnostic';
import { has, Trait, type Call } from '../expr/syntax/node';
import { EvaluationError } from '../expr/values/evaluation-error';
import { blockRecordOf } from '../frontend/constructs/block';
import { placementBelow } from '../frontend/constructs/placement';
import { toExpr } from '../frontend/constructs/tokens/input';
import { exprOf, isToken } from '../frontend/constructs/tokens/token';
import type { Resolved } from '../frontend/constructs/tokens/types';
import type { BlockRecord } from '../program/program';
import { GivenValues } from '../simulate/given';
import { explainMissing } from '../simulate/missing';
import { Run, type StackResult } from '../simulate/run';
import type { ArgsOf, Instance, Selector, SimulateOptions, Simulation } from '../simulate/types';
import { analyse } from '../synth/analyse';

const OPTIONS = ['given', 'variables', 'functions', 'echo'];

/** Evaluates a stack, or every stack of an app, in memory: no engine and no cloud. */
export function simulate<const Values extends readonly unknown[]>(
  scope: IConstruct,
  options: SimulateOptions<Values> = {},
): Simulation {
  const { program, stacks, given } = prepare(scope, options);
  return conclude(scope, new Run(program, stacks, given, options));
}

export function prepare(
  scope: IConstruct,
  options: SimulateOptions,
): { program: StagedProgram; stacks: StagedStack[]; given: GivenValues } {
  if (!Construct.isConstruct(scope)) refuse('There is nothing to simulate here.', 'Pass a Stack or an App.');
  const stray = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (stray !== undefined) refuse(`"${stray}" is not an option of a simulation.`, `Use one of: ${OPTIONS.join(', ')}.`);
  const program = analyse(scope.node.root, { hasStandIn: standInsOf(options) });
  const stacks = stacksIn(scope, program);
  if (stacks.length === 0)
    refuse(`"${scope.node.path}" is not a stack, and holds none.`, 'Pass Stack.of(construct), or the App.');
  return { program, stacks, given: new GivenValues(program.stacks, options) };
}

/** The analysis must not run a call that the test replaces: with the test's arguments the real one may fail. */
function standInsOf({ functions = {}, given }: SimulateOptions): (call: Call) => boolean {
  const subjects = Array.isArray(given)
    ? given.map((entry: unknown) => (Array.isArray(entry) ? (entry[0] as unknown) : undefined))
    : [];
  const replaced = new Set(subjects.filter(isToken).map(exprOf));
  return (call) => replaced.has(call) || Object.hasOwn(functions, call.name);
}

/** The stack itself, or those below it. */
export function stacksIn(scope: IConstruct, { stacks }: StagedProgram): StagedStack[] {
  const { path } = scope.node;
  return stacks.filter(({ record }) => path === '' || record.path === path || record.path.startsWith(`${path}/`));
}

/** Throws every problem of the run together. */
export function conclude(scope: IConstruct, run: Run): Simulation {
  const unused = (run.unresolved.length > 0 ? run.unusedValues() : []).map((site) =>
    error(
      site,
      'A value is given for this computed token, but the program computes one of its own.',
      'Give the attribute that it is made from.',
    ),
  );
  const diagnostics = [...run.unresolved.map(explainMissing), ...unused, ...run.diagnostics];
  if (diagnostics.length > 0) throw new StagecraftError(diagnostics);
  return new Simulated(scope, run, run.results);
}

class Simulated implements Simulation {
  readonly outputs: Record<string, unknown>;
  readonly #scope: IConstruct;
  readonly #run: Run;
  readonly #results: readonly StackResult[];

  constructor(scope: IConstruct, run: Run, results: readonly StackResult[]) {
    this.#scope = scope;
    this.#run = run;
    this.#results = results;
    const own = results.find(({ stack }) => stack.record === placementBelow(scope)?.stack);
    this.outputs =
      own?.outputs ?? Object.fromEntries(results.map(({ stack, outputs }) => [stack.record.name, outputs]));
  }

  get scope(): IConstruct {
    return this.#scope;
  }

  instances<Chosen extends Selector = string>(selector?: Chosen): Instance<ArgsOf<Chosen>>[] {
    const isChosen = matcherOf(selector, this.#scope);
    const all = this.#results.flatMap(({ instances }) =>
      [...instances].flatMap(([block, found]) => (isChosen(block) ? found : [])),
    );
    return all as Instance<ArgsOf<Chosen>>[];
  }

  valueOf<Given>(input?: Given): Resolved<Given> {
    // JavaScript itself calls this, with no argument, when it compares or prints an object.
    if (arguments.length === 0) return this as Resolved<Given>;
    const site = new CallSite();
    const expr = toExpr(input, site);
    if (expr.kind === 'invalid') throw new StagecraftError([expr.diagnostic]);
    if (expr.free.length > 0 || has(expr, Trait.invalid)) {
      refuse(
        'This has no one value: it is from inside a repeat, or is not data.',
        'Read it through map() of the repeat, or from instances().',
      );
    }
    try {
      return this.#run.valueOf(expr) as Resolved<Given>;
    } catch (failure) {
      throw failure instanceof EvaluationError
        ? new StagecraftError([error(site, failure.message, failure.fix)])
        : failure;
    }
  }

  stack(stack: string | IConstruct): Simulation {
    const result = this.#results.find(
      ({ stack: { record } }) =>
        record.name === stack || (typeof stack !== 'string' && record === placementBelow(stack)?.stack),
    );
    const names = this.#results.map((one) => one.stack.record.name).join(', ');
    if (!result)
      refuse(
        `The stack "${typeof stack === 'string' ? stack : stack.node.path}" was not simulated.`,
        `Use one of: ${names}.`,
      );
    const below = result.stack.record.path
      .split('/')
      .reduce((scope, id) => scope.node.findChild(id), this.#scope.node.root);
    return new Simulated(below, this.#run, [result]);
  }

  /** What a snapshot holds. */
  toJSON(): object {
    return { instances: this.instances(), outputs: this.outputs };
  }
}

export function matcherOf(selector: Selector | undefined, scope: IConstruct): (block: BlockRecord) => boolean {
  if (selector === undefined) return () => true;
  if (typeof selector === 'string') {
    return ({ kind, type, address }) =>
      selector === address || selector === type || (kind === 'data' && selector === `data.${type}`);
  }
  const constructs =
    typeof selector === 'function'
      ? scope.node.findAll().filter((construct) => construct instanceof selector)
      : Dependable.of(selector).dependencyRoots.flatMap((root) => root.node.findAll());
  const inside = new Set<BlockRecord | undefined>(constructs.map(blockRecordOf));
  return (block) => inside.has(block);
}
