import { deduplicated, lengthOfProduct, totalLength, upTo } from '../values/bounds';
import { convert, unify } from '../values/convert';
import { EvaluationError, recover, Undecidable } from '../values/evaluation-error';
import { equalityKey } from '../values/order';
import { DYNAMIC, listOf, sameType, setOf, tupleOf, type Type } from '../values/type';
import type { Bounds, Sequence, Value } from '../values/value';
import { anyElementOf, checkItemCount, familyOf, hasExactType, isKnown, itemsOf, lengthBounds } from '../values';
import { listValue, setValue, tupleValue, typeOf, unknown } from '../values';
import { elementTypeOf, partial, requireFamily } from './collection-arguments';
import type { FunctionSpec, Parameter } from './spec';

const ANY_SET = setOf(DYNAMIC);
const SET: Parameter = { name: 'set', type: ANY_SET };

export const setFunctions: Record<string, FunctionSpec> = {
  setunion: {
    ...setOperation(
      (sets) => sets.flat(),
      (lengths) => ({ min: Math.max(...lengths.map(({ min }) => min)), max: totalLength(lengths).max }),
    ),
    parameters: [SET],
    variadic: SET,
  },
  setintersection: {
    ...setOperation(
      (sets) => sets.reduce((kept, other) => filterBy(kept, other, true)),
      (lengths) => ({ min: 0, max: Math.min(...lengths.map(({ max }) => max)) }),
    ),
    parameters: [SET],
    variadic: SET,
  },
  setsubtract: {
    ...setOperation(
      ([kept, dropped]) => filterBy(kept!, dropped!, false),
      ([kept, dropped]) => ({ ...upTo(kept!), min: Math.max(0, kept!.min - dropped!.max) }),
    ),
    parameters: [SET, SET],
  },
  setproduct: {
    parameters: [partial('set'), partial('set')],
    variadic: partial('set'),
    returns: DYNAMIC,
    evaluate: product,
  },
};

function setOperation(
  combine: (sets: (readonly Value[])[]) => readonly Value[],
  bound: (lengths: Bounds[]) => Bounds,
): Omit<FunctionSpec, 'parameters'> {
  return {
    returns: ANY_SET,
    evaluate(args) {
      const element = commonElementType(args);
      const sets = args.map((set) => convert(set, setOf(element)));
      // A set of bare nulls can leave the others unconverted.
      if (!sets.every((set) => isKnown(set) && sameType(typeOf(set), typeOf(sets[0]!)))) throw new Undecidable();
      const members = combine(sets.map((set) => (set as Sequence).items));
      return members.length === 0 ? setValue([], elementTypeOf(sets[0]!)) : setValue(members);
    },
    shape(args) {
      if (!args.every(hasExactType)) {
        // Members may merge when they are converted.
        return unknown(ANY_SET, { notNull: true, length: bound(args.map(lengthBounds).map(deduplicated)) });
      }
      const type = setOf(commonElementType(args));
      return unknown(type, { notNull: true, length: bound(args.map((set) => lengthBounds(convert(set, type)))) });
    },
  };
}

function commonElementType(sets: readonly Value[]): Type {
  const typed = sets.filter((set) => elementTypeOf(set).kind !== 'dynamic' || lengthBounds(set).max > 0);
  const type = typed.length === 0 ? DYNAMIC : unify(typed.map(elementTypeOf));
  if (type) return type;
  throw new EvaluationError('The items of the sets have no type in common.', { fix: 'Give them all the same type.' });
}

function filterBy(items: readonly Value[], others: readonly Value[], present: boolean): Value[] {
  const keys = new Set(others.map(equalityKey));
  return items.filter((item) => keys.has(equalityKey(item)) === present);
}

/** A list if no argument is a set. */
function product(args: readonly Value[]): Value {
  args.forEach((_, argument) => requireFamily(args, argument, 'sequence', 'set'));
  const families = args.map(familyOf);
  const length = lengthOfProduct(args.map(lengthBounds));
  const lists = args.map((arg, argument) => toFactor(arg, argument, length.min === 0));
  const isList = families.every((family) => family === 'sequence');
  const element = tupleOf(
    lists.map((list, at) => (length.min > 0 || hasExactType(args[at]!) ? elementTypeOf(list) : DYNAMIC)),
  );
  const factors = lists.map(itemsOf);
  const exact = args.every(hasExactType);
  if (factors.every((factor) => factor !== undefined) && (exact || (isList && length.min > 0))) {
    checkItemCount(length.min * (args.length + 1));
    const rows =
      length.max === 0
        ? []
        : factors.reduce<Value[][]>(
            (heads, factor) => heads.flatMap((head) => factor.map((item) => [...head, item])),
            [[]],
          );
    const items = rows.map(tupleValue);
    if (!isList) return setValue(items, element);
    return items.length > 0 && items.every(isKnown) ? listValue(items) : listValue(items, element);
  }
  const type = isList ? listOf(element) : families.includes('set') ? setOf(element) : DYNAMIC;
  // In a set, equal rows merge. Sets have no equal items to make them from.
  const keepsAll = isList || families.every((family) => family === 'set');
  const row = tupleValue(lists.map(anyElementOf));
  return unknown(type, { notNull: true, length: keepsAll ? length : deduplicated(length), element: row });
}

/** The engine converts a tuple's items only as it uses them, so an empty product may hide a failure. */
function toFactor(collection: Value, argument: number, mayBeUnused: boolean): Value {
  if (typeOf(collection).kind === 'set') return collection;
  const list = recover(() => convert(collection, listOf(DYNAMIC)));
  if (!(list instanceof EvaluationError)) return list;
  throw mayBeUnused ? new Undecidable() : list.within('', { argument });
}
