import chunk from 'lodash/chunk';
import flattenOnce from 'lodash/flatten';
import { ANY_LENGTH, deduplicated, lengthOfProduct, totalLength, upTo } from '../values/bounds';
import { convert, loosen, unify } from '../values/convert';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import { equalityKey } from '../values/order';
import { DYNAMIC, hasDynamic, innerTypes, listOf, NUMBER, sameType, STRING, type Type } from '../values/type';
import type { Bounds, Sequence, StringValue, Value } from '../values/value';
import { anyElementOf, anyElementOfAll, checkItemCount, compareKeys, factsOf, familyOf, hasExactType } from '../values';
import { isKnown, isSequence, itemsOf, joinAll, lengthBounds, listValue, mayBeNull, numberBounds } from '../values';
import { tupleValue, typeOf, unknown } from '../values';
import { elementTypeOf, listFrom, notNull, partial, requireFamily, sequenceFrom } from './collection-arguments';
import { unknownList, unknownSequence, unknownSequenceFrom, wholeNumberAt } from './collection-arguments';
import type { FunctionSpec } from './spec';

const ANY_LIST = listOf(DYNAMIC);
const STRINGS = listOf(STRING);

/** The functions that make a list from lists. */
export const listFunctions: Record<string, FunctionSpec> = {
  concat: { parameters: [partial('list')], variadic: partial('list'), returns: DYNAMIC, evaluate: concat },
  flatten: { parameters: [partial('list')], returns: DYNAMIC, evaluate: flatten },
  slice: {
    parameters: [partial('list'), partial('start', NUMBER), partial('end', NUMBER)],
    returns: DYNAMIC,
    evaluate: slice,
  },
  chunklist: {
    parameters: [partial('list', ANY_LIST), partial('size', NUMBER)],
    returns: listOf(ANY_LIST),
    evaluate: chunkList,
  },
  compact: { parameters: [partial('list', STRINGS)], returns: STRINGS, evaluate: ([list]) => compact(list!) },
  distinct: { parameters: [partial('list', ANY_LIST)], returns: ANY_LIST, evaluate: ([list]) => distinct(list!) },
  sort: { parameters: [partial('list', STRINGS)], returns: STRINGS, evaluate: ([list]) => sort(list!) },
  reverse: { parameters: [partial('list')], returns: DYNAMIC, evaluate: reverse },
  matchkeys: {
    parameters: ['values', 'keys', 'searchset'].map((name) => ({ name, type: ANY_LIST })),
    returns: ANY_LIST,
    evaluate: (args) => matchKeys(args as [Sequence, Sequence, Sequence]),
    shape: ([values]) => unknownList(elementTypeOf(values!), upTo(lengthBounds(values!)), anyElementOf(values!)),
  },
};

/** Lists that unify give a list. Anything else gives a tuple of the items as they are. */
function concat(args: readonly Value[]): Value {
  args.forEach((_, argument) => requireFamily(args, argument, 'sequence'));
  const length = totalLength(args.map(lengthBounds));
  checkItemCount(length.min);
  const types = args.map(typeOf);
  const anyTuple = types.some(({ kind }) => kind === 'tuple');
  if (args.length === 1 && args[0]!.kind !== 'unknown') return args[0]!;
  if (!anyTuple && !args.every(hasExactType)) {
    const element = anyElementOfAll(args);
    return unknownSequence(length, element && loosen(element));
  }
  const type = anyTuple ? undefined : unify(types);
  const lists = type ? args.map((list) => convert(list, type)) : args;
  const listType = type && commonType(lists, type);
  const items = lists.map(itemsOf);
  if (items.every((some) => some !== undefined)) {
    return listType ? listValue(flattenOnce(items), innerTypes(listType)[0]) : tupleValue(flattenOnce(items));
  }
  const element = anyElementOfAll(lists);
  return listType ? unknownList(innerTypes(listType)[0]!, length, element) : unknownSequence(length, element);
}

/** Where the unified type leaves a part open, each list has kept its own type for that part. */
function commonType(lists: readonly Value[], unified: Type): Type {
  if (!hasDynamic(unified)) return unified;
  const [first = unified, ...others] = lists.filter((list) => lengthBounds(list).max > 0).map(typeOf);
  if (!lists.every(isKnown) || !others.every((type) => sameType(type, first))) throw new Undecidable();
  return first;
}

function flatten(args: readonly Value[]): Value {
  const pieces: Piece[] = [];
  gatherItems(requireFamily(args, 0, 'sequence', 'set'), pieces);
  if (pieces.every(({ length }) => !length)) return tupleValue(pieces.map(({ leaf }) => leaf));
  const length = totalLength(pieces.map((piece) => piece.length ?? { min: 1, max: 1 }));
  return unknownSequence(length, joinAll(pieces.map(({ leaf }) => leaf)));
}

/** One leaf, or with `length` that many of which `leaf` holds. */
interface Piece {
  readonly leaf: Value;
  readonly length?: Bounds;
}

function gatherLeaves(value: Value, pieces: Piece[]): void {
  const family = familyOf(value);
  if (value.kind === 'null' || family === 'primitive' || family === 'mapping') pieces.push({ leaf: value });
  // An unknown of no known family may be a list of any length, and a null list stays as a leaf.
  else if (!family || mayBeNull(value)) pieces.push({ leaf: unknown(), length: ANY_LENGTH });
  else gatherItems(value, pieces);
}

function gatherItems(list: Value, pieces: Piece[]): void {
  const items = itemsOf(list);
  for (const item of items ?? []) gatherLeaves(item, pieces);
  checkItemCount(pieces.length);
  if (items) return;
  const inner: Piece[] = [];
  gatherLeaves(anyElementOf(list), inner);
  const each = totalLength(inner.map((piece) => piece.length ?? { min: 1, max: 1 }));
  pieces.push({ leaf: joinAll(inner.map(({ leaf }) => leaf)), length: lengthOfProduct([lengthBounds(list), each]) });
}

function slice(args: readonly Value[]): Value {
  const list = requireFamily(args, 0, 'sequence');
  const { max: size } = lengthBounds(list);
  const [start, end] = [1, 2].map((argument) => {
    wholeNumberAt(args, argument);
    const { min, max } = numberBounds(args[argument]!);
    if (max >= 0 && min <= size) return { min: Math.max(0, Math.ceil(min)), max: Math.min(size, Math.floor(max)) };
    const fix = 'Keep it between 0 and the length, as in Fn.min(n, list.length).';
    throw new EvaluationError(max < 0 ? 'It is negative.' : 'It is past the end of the list.', { argument, fix });
  }) as [Bounds, Bounds];
  if (start.min > end.max)
    throw new EvaluationError('It is after the end index.', { argument: 1, fix: 'Swap the two.' });
  const items = start.min === start.max && end.min === end.max ? itemsOf(list) : undefined;
  if (items) return sequenceFrom(list, items.slice(start.min, end.min));
  const length = { min: Math.max(0, end.min - start.max), max: end.max - start.min };
  return unknownSequenceFrom(list, length, anyElementOf(list));
}

function chunkList(args: readonly Value[]): Value {
  const list = args[0]!;
  const size = wholeNumberAt(args, 1);
  if (size !== undefined && size < 0n)
    throw new EvaluationError('It is negative.', { argument: 1, fix: 'Give 1 or more.' });
  const { min, max } = lengthBounds(list);
  const items = size === undefined || max === 0 ? undefined : itemsOf(list);
  if (items) return listValue(chunk(items, Number(size) || items.length).map((some) => listFrom(list, some)));
  if (max === 0 && hasExactType(list)) return listValue([], typeOf(list));
  // A size of zero puts everything in one chunk.
  const chunks = (length: number): number => (size ? Math.ceil(length / Number(size)) : Math.min(length, 1));
  const each = unknownList(elementTypeOf(list), { min: 1, max: size ? Number(size) : Infinity }, anyElementOf(list));
  return unknownList(typeOf(list), { min: chunks(min), max: size === undefined ? max : chunks(max) }, each);
}

function compact(list: Value): Value {
  const survives = (item: Value): boolean => !mayBeNull(item) && lengthBounds(item).min > 0;
  const items = itemsOf(list)?.filter((item) => item.kind === 'unknown' || survives(item));
  if (items?.every(survives)) return listValue(items, STRING);
  const element = items ? joinAll(items) : anyElementOf(list);
  const whole = lengthBounds(list);
  const length = items
    ? { min: items.filter(survives).length, max: items.length }
    : survives(element)
      ? whole
      : upTo(whole);
  return unknownList(STRING, length, notNull(element));
}

function distinct(list: Value): Value {
  const length = lengthBounds(list);
  if (length.max < 2) return list;
  if (!isSequence(list)) return unknown(typeOf(list), { ...factsOf(list), length: deduplicated(length) });
  const known = list.items.filter(isKnown);
  const firsts = new Map<string, Value>();
  for (const item of known) {
    const key = equalityKey(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  if (list.known) return listFrom(list, [...firsts.values()]);
  const left = { min: Math.max(1, firsts.size), max: firsts.size + length.max - known.length };
  return unknown(list.type, { ...factsOf(list), length: left });
}

function sort(list: Value): Value {
  if (isSequence(list) && list.items.some(({ kind }) => kind === 'null')) {
    throw new EvaluationError('The list holds a null.', { argument: 0, fix: 'Drop the nulls with Fn.compact().' });
  }
  if (!isSequence(list) || !list.known) return unknownList(STRING, lengthBounds(list), notNull(anyElementOf(list)));
  return listValue(
    (list.items as StringValue[]).toSorted((x, y) => compareKeys(x.value, y.value)),
    STRING,
  );
}

function reverse(args: readonly Value[]): Value {
  const list = requireFamily(args, 0, 'sequence', 'set');
  const items = itemsOf(list);
  return items
    ? sequenceFrom(list, items.toReversed())
    : unknownSequenceFrom(list, lengthBounds(list), anyElementOf(list));
}

function matchKeys([values, keys, searchSet]: [Sequence, Sequence, Sequence]): Value {
  const type = unify([keys.type, searchSet.type]);
  if (!type) {
    throw new EvaluationError('The keys and the search set have no type in common.', {
      fix: 'Give both the same type.',
    });
  }
  if (values.items.length !== keys.items.length) {
    throw new EvaluationError('The values and the keys differ in length.', { fix: 'Give one key for each value.' });
  }
  const [ours, wanted] = [keys, searchSet].map((list) => itemsOf(convert(list, type))!.map(equalityKey));
  const search = new Set(wanted);
  return listFrom(
    values,
    values.items.filter((_, at) => search.has(ours![at]!)),
  );
}
