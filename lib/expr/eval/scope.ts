import type { EvaluationError } from '../values/evaluation-error';
import type { Binder, Expr } from '../syntax/node';
import type { Value } from '../values/value';

/** What came of evaluating a node. */
export interface Outcome {
  readonly result: Value | EvaluationError;
  /** Some step worked on an unknown, so the node may yet fail even though it has a value here. */
  readonly mayFail: boolean;
}

/** One item of a loop or one instance of a repeat, linked to those around it. The root binds nothing. */
export class Scope {
  /** Of the nodes for which this is the innermost frame that matters. Many frames never have one. */
  private outcomes: Map<Expr, Outcome> | undefined;

  constructor(
    readonly binder: Binder | undefined,
    readonly key: Value,
    readonly value: Value,
    readonly parent: Scope | undefined,
    /** Set on a frame that repeats another under a new parent. */
    private readonly original?: Scope,
  ) {}

  recall(expr: Expr): Outcome | undefined {
    return this.outcomes?.get(expr);
  }

  keep(expr: Expr, outcome: Outcome): void {
    (this.outcomes ??= new Map()).set(expr, outcome);
  }

  find(binder: Binder): Scope | undefined {
    if (this.binder === binder) return this.original ?? this;
    return this.parent?.find(binder);
  }

  /** The innermost frame that binds one of `binders`, else the root. */
  innermost(binders: readonly Binder[]): Scope {
    return !this.parent || binders.includes(this.binder!) ? this : this.parent.innermost(binders);
  }

  /** This scope, with what `other` binds for `binders` added. */
  borrowing(other: Scope, binders: readonly Binder[]): Scope {
    return binders.reduce<Scope>((parent, binder) => {
      const frame = other.find(binder);
      return frame ? new Scope(binder, frame.key, frame.value, parent, frame) : parent;
    }, this);
  }
}

/** What the rules for each kind of node need from the evaluator. */
export interface Context {
  /** Throws the node's failure. */
  evaluate(expr: Expr, scope: Scope): Value;
  /** Throws only when a limit is passed. */
  attempt(expr: Expr, scope: Scope): Outcome;
  /** Throws once the value being computed has taken too many. */
  countLoopPasses(passes: number): void;
}
