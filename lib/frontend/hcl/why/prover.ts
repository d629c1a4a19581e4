import { addBounds, ANY_LENGTH, exactly, multiplyBounds } from '../../../expr/values/bounds';
import { convert } from '../../../expr/values/convert';
import { Evaluator, type Scope } from '../../../expr/eval/evaluate';
import { EvaluationError } from '../../../expr/values/evaluation-error';
import { childrenOf, type Expr, type Repetition } from '../../../expr/syntax/node';
import { DYNAMIC, listOf } from '../../../expr/values/type';
import type { Bounds, Value } from '../../../expr/values/value';
import {
  anyElementOf,
  familyOf,
  join,
  lengthBounds,
  mayBeNull,
  tupleValue,
  typeOf,
  unknown,
} from '../../../expr/values';
import { postOrder } from '../../../expr/syntax/walk';
import type { Meaning, Names } from './names';

/** Names being evaluated, one inside another. At this many, the rest are evaluated from the bottom up. */
const DEEP = 40;
/** Inside a repeat they cannot be. Past this many the value is taken as unknown, which is always true. */
const DEEPEST = 100;

/** What holds of a repeat in every run, over all instances of the modules around it. */
export interface Size {
  readonly total: Bounds;
  /** Undefined unless their number and keys are proved. */
  readonly instances: readonly Scope[] | undefined;
}

/** A program's `forEach` takes any collection, and so does the evaluator. The engine's takes less. */
function checkForEach(name: string, value: Value): void {
  const family = familyOf(value);
  const refuse = (what: string): never => {
    throw new EvaluationError(`The ${name} must be a map or a set of strings, but is ${what}.`);
  };
  if (value.kind === 'null') refuse('null');
  if (family === 'primitive') refuse('no collection');
  if (family === 'sequence') refuse('a list. Use toset(), or a for expression that gives each item a key');
  if (family !== 'set' || lengthBounds(value).min === 0) return;
  const { kind } = typeOf(anyElementOf(value));
  if (kind !== 'string' && kind !== 'dynamic') refuse(`a set of the type ${kind}`);
}

/** Evaluates resolved HCL as far as literals, locals and module inputs allow. */
export class Prover {
  readonly evaluator = new Evaluator({
    reference: (node, scope) => this.valueOfName(node, scope),
    review: (node, _, value, [subject]) => this.asSplat(node, value, subject),
  });
  private readonly open = new Set<Expr>();

  constructor(private readonly names: Names) {}

  /** Throws an `EvaluationError` if the repeat is invalid in every run. */
  sizeOf(repeat: Repetition): Size {
    const { evaluator } = this;
    const parent = repeat.parent ? this.sizeOf(repeat.parent) : { total: exactly(1), instances: [evaluator.root] };
    if (!parent.instances) {
      const mayBeSkipped = parent.total.min === 0 && evaluator.attempt(repeat.source).result instanceof EvaluationError;
      const each = mayBeSkipped ? ANY_LENGTH : evaluator.countBounds(repeat);
      const { min, max } = multiplyBounds(parent.total, each);
      return { total: { min: Math.max(0, Math.ceil(min)), max: Math.floor(max) }, instances: undefined };
    }
    const { min, max } = parent.instances
      .map((scope) => evaluator.countBounds(repeat, scope))
      .reduce(addBounds, exactly(0));
    const isProved = parent.instances.every((scope) => evaluator.hasKnownInstances(repeat, scope));
    const instances = isProved
      ? parent.instances.flatMap((scope) => evaluator.instancesOf(repeat, scope) ?? [])
      : undefined;
    return { total: { min: Math.max(0, Math.ceil(min)), max: Math.floor(max) }, instances };
  }

  private valueOfName(node: Expr, scope: Scope): Value {
    const meaning = this.names.meanings.get(node);
    if (meaning?.kind === 'input') return unknown(meaning.type);
    if (meaning?.kind === 'block') return unknown(DYNAMIC, { notNull: true, family: 'mapping' });
    if (meaning?.kind !== 'definition' || this.open.has(node) || this.open.size >= DEEPEST) return unknown();
    this.open.add(node);
    try {
      if (this.open.size === DEEP) this.evaluateBelow(meaning.expr());
      const value = this.valueOfDefinition(meaning, scope);
      if (meaning.role === 'forEach' && !meaning.takesList) checkForEach(meaning.name, value);
      return value;
    } finally {
      this.open.delete(node);
    }
  }

  private evaluateBelow(top: Expr): void {
    const { evaluator, names } = this;
    const next = (node: Expr): readonly Expr[] => {
      const meaning = names.meanings.get(node);
      if (meaning?.kind === 'definition') return [meaning.expr()];
      return node.kind === 'instances' ? [node.repeat.source, node.body] : childrenOf(node);
    };
    for (const node of postOrder([top], (one) => !this.open.has(one) && !evaluator.root.recall(one), next)) {
      if (node.free.length === 0 && names.meanings.has(node)) evaluator.attempt(node);
    }
  }

  private valueOfDefinition({ expr, type = DYNAMIC, fallback }: Meaning & { kind: 'definition' }, scope: Scope): Value {
    const value = convert(this.evaluator.evaluate(expr(), scope), type);
    if (!fallback || !mayBeNull(value)) return value;
    const byDefault = this.evaluator.evaluate(fallback, scope);
    return value.kind === 'unknown' ? join({ ...value, notNull: true }, byDefault) : byDefault;
  }

  /** A splat makes a list of what is not one, and keeps a list from becoming a tuple. */
  private asSplat(node: Expr, value: Value, subject: Value | undefined): Value {
    if (this.names.splats.has(node)) {
      const isList = subject?.kind === 'list' || subject?.kind === 'set';
      return isList ? convert(value, listOf(DYNAMIC)) : value;
    }
    if (!this.names.splatSubjects.has(node)) return value;
    const family = familyOf(value);
    if (family === 'sequence' || family === 'set') return value;
    if (value.kind === 'null') return tupleValue([]);
    if (family && !mayBeNull(value)) return tupleValue([value]);
    return unknown(DYNAMIC, { notNull: true, family: 'sequence', length: family && { min: 0, max: 1 } });
  }
}
