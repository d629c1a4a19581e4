import type { EvaluationError } from '../values/evaluation-error';
import type { TemplateCall } from '../functions/spec';
import type { Binder, Call, Expr, For } from '../syntax/node';
import type { Value } from '../values/value';
import type { Files } from './files';
import type { Item } from './items';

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

/** The template of a `templatefile` or a `templatestring` that is being evaluated, linked to those around it. */
export interface Rendering {
  readonly call: TemplateCall;
  readonly outer: Rendering | undefined;
  /** Of the nodes of this template and those around it, added up. */
  readonly depth: number;
  /** Shared with the templates around it. */
  readonly budget: { renders: number };
}

/** What the rules for each kind of node need from the evaluator. */
export interface Context {
  readonly files: Files | undefined;
  readonly rendering?: Rendering | undefined;
  readonly isApplied: boolean;
  /** Throws the node's failure. */
  evaluate(expr: Expr, scope: Scope): Value;
  /** Throws only when a limit is passed. */
  attempt(expr: Expr, scope: Scope): Outcome;
  /** Calls `pass` for each item. Throws once the value being computed is sure to take too many passes. */
  runLoop(expr: For, items: readonly Item[], scope: Scope, pass: (frame: Scope) => void): void;
  /** The node being computed may fail on an engine, even if its operands and its value are known. */
  markMayFail(): void;
  /** Evaluates a template, which reads nothing but its own variables. */
  attemptTemplate(body: Expr, rendering: Rendering): Outcome;
  hasStandIn(call: Call): boolean;
}
