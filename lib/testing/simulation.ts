import { Construct, type IConstruct } from 'constructs';
import type { StagedProgram } from '../analysis/stage';
import { CallSite } from '../diagnostics/call-site';
import { error, refuse, StagecraftError, type Diagnostic } from '../diagnostics/diagnostic';
import { has, Trait } from '../expr/syntax/node';
import { EvaluationError } from '../expr/values/evaluation-error';
import { placementBelow } from '../frontend/constructs/placement';
import { toExpr } from '../frontend/constructs/tokens/input';
import type { Resolved } from '../frontend/constructs/tokens/types';
import type { Run, StackResult } from '../simulate/run';
import type { ArgsOf, Instance, Selector, Simulation } from '../simulate/types';
import { selectionOf } from './selectors';

/** Stands for a folder of HCL where the matchers take a stack. */
export class PlainRoot extends Construct {
  constructor(readonly program: StagedProgram) {
    super(undefined as never, '');
  }
}

/** Throws every problem of the run together. */
export function conclude(scope: IConstruct, run: Run): Simulation {
  run.assertSound();
  return new Simulated(scope, run, run.results);
}

export class Simulated implements Simulation {
  readonly outputs: Record<string, unknown>;
  readonly #scope: IConstruct;
  readonly #run: Run;
  readonly #results: readonly StackResult[];

  constructor(scope: IConstruct, run: Run, results: readonly StackResult[]) {
    this.#scope = scope;
    this.#run = run;
    this.#results = results;
    const own = results.find(
      ({ stack }) => scope instanceof PlainRoot || stack.record === placementBelow(scope)?.stack,
    );
    this.outputs =
      own?.outputs ?? Object.fromEntries(results.map(({ stack, outputs }) => [stack.record.name, outputs]));
  }

  /** The run behind a simulation that has evaluated HCL, and its results for that simulation's stacks. */
  static withHcl(subject: unknown): { run: Run; results: readonly StackResult[] } | undefined {
    return subject instanceof Simulated && subject.#run.subject.hcl
      ? { run: subject.#run, results: subject.#results }
      : undefined;
  }

  get scope(): IConstruct {
    return this.#scope;
  }

  get warnings(): readonly Diagnostic[] {
    return this.#run.problems.warnings;
  }

  instances<Chosen extends Selector = string>(selector?: Chosen): Instance<ArgsOf<Chosen>>[] {
    const { hasBlock, among } = selectionOf(selector, this.#scope);
    const all = this.#results.flatMap(({ instances }) =>
      [...instances].flatMap(([block, found]) => (hasBlock(block) ? (among?.(found, block) ?? found) : [])),
    );
    return all as Instance<ArgsOf<Chosen>>[];
  }

  valueOf<Given>(input?: Given): Resolved<Given> {
    // JavaScript itself calls this, with no argument, when it compares or prints an object.
    if (arguments.length === 0) return this as Resolved<Given>;
    if (this.#scope instanceof PlainRoot)
      refuse(
        'valueOf takes a token, and a plain root has none.',
        'Read an argument from instances(address), or declare an output.',
      );
    const site = new CallSite();
    const expr = toExpr(input, site);
    if (expr.kind === 'invalid') throw new StagecraftError([expr.diagnostic]);
    if (expr.free.length > 0 || has(expr, Trait.invalid)) {
      refuse(
        'The argument of valueOf() has no single value: it is from inside a repeat, or is not data.',
        'Read it through map() of the repeat, or from instances().',
      );
    }
    try {
      return this.#run.valueOf(expr) as Resolved<Given>;
    } catch (failure) {
      throw failure instanceof EvaluationError
        ? new StagecraftError([this.#run.problems.withoutSecrets(error(site, failure.message, failure.fix))])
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
    if (this.#scope instanceof PlainRoot) return this;
    const below = result.stack.record.path
      .split('/')
      .reduce((scope, id) => scope.node.findChild(id), this.#scope.node.root);
    return new Simulated(below, this.#run, [result]);
  }

  /** What a snapshot holds. */
  toJSON(): object {
    const warnings = this.warnings.map(({ message }) => message);
    return { instances: this.instances(), outputs: this.outputs, ...(warnings.length > 0 && { warnings }) };
  }
}
