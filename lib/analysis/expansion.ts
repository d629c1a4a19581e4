import type { Evaluator, Scope } from '../expr/eval/evaluate';
import { anyElementOf, familyOf, itemsOf, lengthBounds, typeOf } from '../expr/values';
import { addBounds, exactly } from '../expr/values/bounds';
import { EvaluationError } from '../expr/values/evaluation-error';
import type { Bounds, Value } from '../expr/values/value';
import type { RepeatRecord } from '../program/program';

/** A repeat's instances, within some instances of the repeat around it. */
export interface Expansion {
  /** Those in the parents where their number and keys are known. Made on demand, since a count alone is often enough. */
  readonly instances: () => Scope[];
  /** The other parents, less those in which it fails. */
  readonly unknownIn: readonly Scope[];
  readonly failures: readonly EvaluationError[];
  /** How many there are in the first parent that has more than the repeat's `max`. */
  readonly excess: Bounds | undefined;
  /** How many there are in any one parent. */
  readonly each: Bounds;
  readonly total: Bounds;
}

/** Proofs, simulations and deploys all expand with this. They differ only in what their evaluator knows. */
export function expand(
  repeat: RepeatRecord,
  parents: readonly Scope[],
  evaluator: Evaluator,
  mayBeSet: (list: Value) => boolean = () => false,
): Expansion {
  const knownIn: Scope[] = [];
  const unknownIn: Scope[] = [];
  const failures: EvaluationError[] = [];
  let excess: Bounds | undefined;
  let total = exactly(0);
  let each = { min: parents.length > 0 ? Infinity : 0, max: 0 };
  for (const parent of parents) {
    try {
      if (repeat.kind === 'forEach' && repeat.owner && repeat.owner.kind !== 'import')
        checkForEach(evaluator.evaluate(repeat.source, parent), mayBeSet);
      const { min, max } = countable(evaluator.countBounds(repeat, parent));
      const most = repeat.max ?? Infinity;
      if (min > most) excess ??= { min, max };
      total = addBounds(total, { min, max: Math.min(max, most) });
      each = { min: Math.min(each.min, min), max: Math.max(each.max, Math.min(max, most)) };
      (evaluator.hasKnownInstances(repeat, parent) ? knownIn : unknownIn).push(parent);
    } catch (failure) {
      if (!(failure instanceof EvaluationError)) throw failure;
      failures.push(failure);
      if (failure.limit) return { instances: () => [], unknownIn, failures, excess, each, total };
    }
  }
  const instances = (): Scope[] => knownIn.flatMap((parent) => evaluator.instancesOf(repeat, parent) ?? []);
  return { instances, unknownIn, failures, excess, each, total: countable(total) };
}

export function countable({ min, max }: Bounds): Bounds {
  return { min: Math.max(0, Math.ceil(min)), max: Math.floor(max) };
}

/** A program's `forEach` takes any collection, and so does an import. The `for_each` of any other block takes less. */
function checkForEach(value: Value, mayBeSet: (list: Value) => boolean): void {
  const family = familyOf(value);
  const refuse = (what: string, fix: string): never => {
    throw new EvaluationError(`It must be a map or a set of strings, but is ${what}.`, { fix });
  };
  if (value.kind === 'null') refuse('null', 'Give it a default, as in coalesce(items, {}).');
  if (family === 'primitive') refuse('no collection', 'For a number of copies, use count.');
  if (family === 'sequence' && !mayBeSet(value))
    refuse('a list', 'Use toset(), or a for expression that gives each item a key.');
  if (family !== 'set' || lengthBounds(value).min === 0) return;
  const { kind } = typeOf(anyElementOf(value));
  if (kind !== 'string' && kind !== 'dynamic')
    refuse(`a set of the type ${kind}`, 'Convert each item with tostring().');
  if (itemsOf(value)?.some((item) => item.kind === 'null'))
    refuse('a set with a null in it', 'Drop the nulls with compact().');
}
