import { evaluateIndex, evaluateObject, isLiteralCollection } from './access';
import { applyClaim } from './claims';
import { evaluateConditional } from './conditional';
import { asEvaluationError, EvaluationError, Undecidable } from '../values/evaluation-error';
import { evaluateCall } from './call';
import type { Files } from './files';
import { evaluateLogic } from './logic';
import { splatItems } from './splat';
import { anyItemOf, type Item } from './items';
import { LoopPasses } from './loop-passes';
import { evaluateFor } from './loops';
import { childrenOf } from '../syntax/node';
import type { Bound, Call, Expr, For, Literal, Reference, Repetition } from '../syntax/node';
import { applyOperator } from './operators';
import { Repeats } from './repeats';
import { Scope, type Context, type Outcome, type Rendering } from './scope';
import { concatenate, writtenParts } from './template';
import type { Bounds, Value } from '../values/value';
import { boolValue, isKnown, nullValue, numberValue, stringValue, tupleValue, unknown } from '../values';

export { Scope };

/** What an expression can read. It must give the same answers for as long as one `Evaluator` uses it. */
export interface World {
  /** `scope.find(node.target.repeat)` is the instance meant, or undefined for any instance. */
  reference(node: Reference, scope: Scope): Value;
  /** Without it, every function that reads a file gives an unknown. */
  readonly files?: Files | undefined;
  /** Sees each node's value once, with all the values that went into it, and may put another in its place. */
  review?(node: Expr, scope: Scope, value: Value, operands: readonly Value[]): Value;
  /** If so, the real function does not run. The call is unknown unless `review` gives it a value. */
  hasStandIn?(call: Call): boolean;
  /** Sees each failure with the values that went into its node, and may put another in its place. It needs `review`. */
  reviewFailure?(failure: EvaluationError, operands: readonly Value[]): EvaluationError;
  /** Set if an unknown stands for a value after apply, which `try` takes as it is. While planning, `try` waits for it. */
  readonly isApplied?: boolean;
  /** Whether a step that worked on an unknown is sure to succeed. It needs `review`. */
  cannotFail?(node: Expr, result: Value, operands: readonly Value[]): boolean;
}

/** Of the node being computed: whether any is partly unknown, whether any may fail, and for a review all of them. */
interface Operands {
  unknown: boolean;
  mayFail: boolean;
  readonly values: Value[] | undefined;
}

/** Past this many nested calls, closed nodes are evaluated from the bottom up. */
const MAX_RECURSION = 128;

/**
 * Evaluates expressions as the engine would, as far as their unknowns allow. Whatever a result claims holds for every
 * filling of the unknowns on which the engine succeeds. An `EvaluationError` means that it succeeds on none.
 */
export class Evaluator implements Context {
  readonly root = new Scope(undefined, nullValue(), nullValue(), undefined);
  private readonly repeats = new Repeats(this);
  private recursion = 0;
  private readonly loopPasses = new LoopPasses((expr, scope) => this.peek(expr, scope));
  private operands: Operands = { unknown: false, mayFail: false, values: undefined };

  constructor(
    private readonly world: World,
    readonly rendering?: Rendering,
  ) {}

  get files(): Files | undefined {
    return this.world.files;
  }

  get isApplied(): boolean {
    return this.world.isApplied ?? false;
  }

  evaluate(expr: Expr, scope: Scope = this.root): Value {
    const { result } = this.attempt(expr, scope);
    if (result instanceof EvaluationError) throw result;
    return result;
  }

  attempt(expr: Expr, scope: Scope = this.root): Outcome {
    const home = expr.free.length === 0 ? this.root : scope.innermost(expr.free);
    if (this.recursion > MAX_RECURSION && expr.free.length === 0) this.warm(expr);
    const outcome = home.recall(expr) ?? this.remember(expr, home);
    const { result } = outcome;
    this.operands.mayFail ||= outcome.mayFail;
    if (result instanceof EvaluationError) {
      if (result.limit) throw result;
    } else {
      this.operands.unknown ||= !isKnown(result);
      this.operands.values?.push(result);
    }
    return outcome;
  }

  runLoop(expr: For, items: readonly Item[], scope: Scope, pass: (frame: Scope) => void): void {
    this.loopPasses.run(expr, items, scope, pass);
  }

  markMayFail(): void {
    this.operands.mayFail = true;
  }

  attemptTemplate(body: Expr, rendering: Rendering): Outcome {
    const { variables } = rendering.call;
    const inner = new Evaluator({ reference: (node) => variables.get(node.attribute)!, files: this.files }, rendering);
    const outcome = inner.attempt(body);
    this.loopPasses.add(inner.loopPasses.count);
    return outcome;
  }

  hasStandIn(call: Call): boolean {
    return this.world.hasStandIn?.(call) ?? false;
  }

  /** One frame for each instance, the same ones on every call. Undefined if their number or keys are not known. */
  instancesOf(repeat: Repetition, scope: Scope = this.root): Scope[] | undefined {
    return this.repeats.instancesOf(repeat, scope);
  }

  hasKnownInstances(repeat: Repetition, scope: Scope = this.root): boolean {
    return this.repeats.hasKnownInstances(repeat, scope);
  }

  countBounds(repeat: Repetition, scope: Scope = this.root): Bounds {
    return this.repeats.countBounds(repeat, scope);
  }

  private peek(expr: Expr, scope: Scope): Value | undefined {
    const outer = this.operands;
    this.operands = { unknown: false, mayFail: false, values: undefined };
    try {
      const { result } = this.attempt(expr, scope);
      return result instanceof EvaluationError ? undefined : result;
    } finally {
      this.operands = outer;
    }
  }

  private remember(expr: Expr, home: Scope): Outcome {
    const outer = this.operands;
    const operands: Operands = { unknown: false, mayFail: false, values: this.world.review && [] };
    this.operands = operands;
    if (this.recursion === 0) this.loopPasses.reset();
    this.recursion++;
    try {
      const result = this.computeOrFail(expr, home);
      const inDoubt = operands.unknown || (!(result instanceof EvaluationError) && !isKnown(result));
      // What a name stands for is computed by itself, so `try` around the name cannot catch its failure.
      const mayFail = expr.kind !== 'reference' && (operands.mayFail || (inDoubt && !this.isSafe(expr, result)));
      const outcome = { result, mayFail };
      home.keep(expr, outcome);
      return outcome;
    } finally {
      this.recursion--;
      this.operands = outer;
    }
  }

  private isSafe(expr: Expr, result: Value | EvaluationError): boolean {
    if (onlyGathers(expr)) return true;
    return (
      !(result instanceof EvaluationError) &&
      (this.world.cannotFail?.(expr, result, this.operands.values ?? []) ?? false)
    );
  }

  private computeOrFail(expr: Expr, scope: Scope): Value | EvaluationError {
    try {
      const value = this.compute(expr, scope);
      const { mayFail, values = [] } = this.operands;
      const reviewed = this.world.review?.(expr, scope, value, values) ?? value;
      // What the world computes to answer, such as a resource's argument, is no part of this node for `try` to catch.
      this.operands.mayFail = mayFail;
      return reviewed;
    } catch (failure) {
      if (failure instanceof Undecidable) return unknown();
      const raw = asEvaluationError(failure);
      const error = this.world.reviewFailure?.(raw, this.operands.values ?? []) ?? raw;
      if (error.node && (error.node.site || !expr.site)) return error;
      // A copy, because the failing node may be shared by steps on other lines.
      return Object.assign(error.within(''), { node: expr });
    }
  }

  private compute(expr: Expr, scope: Scope): Value {
    const evaluate = (inner: Expr): Value => this.evaluate(inner, scope);
    switch (expr.kind) {
      case 'literal':
        return literalValue(expr);
      case 'template':
        return concatenate(writtenParts(expr).map(evaluate));
      case 'tuple':
        return tupleValue(expr.items.map(evaluate));
      case 'object':
        return evaluateObject(
          expr.keys.map((key) => (typeof key === 'string' ? stringValue(key) : evaluate(key))),
          expr.values.map(evaluate),
        );
      case 'index':
        return evaluateIndex(evaluate(expr.collection), evaluate(expr.key));
      case 'operation':
        if (expr.operator === '&&' || expr.operator === '||') return evaluateLogic(this, expr, scope);
        return applyOperator(expr.operator, expr.operands.map(evaluate));
      case 'conditional':
        return evaluateConditional(this, expr, scope);
      case 'call':
        return evaluateCall(this, expr, scope);
      case 'for':
        return evaluateFor(this, expr, scope);
      case 'bound':
        return this.boundValue(expr, scope);
      case 'reference':
        return this.world.reference(expr, scope);
      case 'instances':
        return this.repeats.gather(expr, scope);
      case 'instanceCount':
        return this.repeats.count(expr.repeat, scope);
      case 'assume':
        return applyClaim(evaluate(expr.subject), expr.claim);
      case 'raw':
      case 'invalid':
        return unknown();
    }
  }

  private boundValue({ binder, part }: Bound, scope: Scope): Value {
    const frame = scope.find(binder);
    if (frame) return frame[part];
    if (binder.kind !== 'loop') return this.repeats.anyInstance(binder, scope)[part];
    const { result } = this.attempt(binder.collection, scope);
    return result instanceof EvaluationError
      ? unknown()
      : anyItemOf(binder.isSplat ? splatItems(result) : result)[part];
  }

  /** Evaluates the closed nodes under `top`, deepest first, so that no later call recurses past one. */
  private warm(top: Expr): void {
    if (this.root.recall(top)) return;
    const entered = new Set<Expr>();
    const pending = [{ expr: top, ready: false }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { expr, ready } = next;
      if (this.root.recall(expr)) continue;
      if (ready) this.remember(expr, this.root);
      if (ready || entered.has(expr)) continue;
      entered.add(expr);
      if (expr.free.length === 0) pending.push({ expr, ready: true });
      for (const inner of childrenOf(expr)) pending.push({ expr: inner, ready: false });
      if ('repeat' in expr) pending.push({ expr: expr.repeat.source, ready: false });
    }
  }
}

function literalValue({ value }: Literal): Value {
  if (value === null) return nullValue();
  if (typeof value === 'string') return stringValue(value);
  return typeof value === 'boolean' ? boolValue(value) : numberValue(value);
}

/** The node itself cannot fail, whatever its operands are. */
function onlyGathers(expr: Expr): boolean {
  return isLiteralCollection(expr) || expr.kind === 'bound';
}
