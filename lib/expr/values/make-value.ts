import { EvaluationError } from './evaluation-error';
import { depthOf, familyOfType, isKnown, sizeOf, typeOf } from './inspect';
import { LIMITS } from './limits';
import { Num } from './number';
import { compareKeys } from './order';
import { DYNAMIC, listOf, mapOf, objectOf, summariseType, tupleOf, withoutOptional, type Type } from './type';
import type { BoolValue, Facts, Mapping, NullValue, NumberValue, Sequence, StringValue, Unknown, Value } from './value';

const TRUE: BoolValue = { kind: 'bool', value: true };
const FALSE: BoolValue = { kind: 'bool', value: false };
/** No character below U+0300 changes under NFC, alone or next to another. */
const MAY_NEED_NORMALISING = /[\u0300-\uffff]/;
/** An unknown's description can double at each step like a value. Past these it is forgotten, which is always safe. */
const DESCRIPTION = { size: 10_000, depth: 32 };

export const normalise = (text: string): string => (MAY_NEED_NORMALISING.test(text) ? text.normalize('NFC') : text);

export function stringValue(text: string): StringValue {
  checkTextLength(text.length);
  return { kind: 'string', value: normalise(text) };
}

/** A JavaScript number is read as the engine reads the same literal. */
export function numberValue(value: number | bigint | Num): NumberValue {
  if (typeof value === 'object') return { kind: 'number', value };
  return { kind: 'number', value: typeof value === 'number' ? Num.fromNumber(value) : Num.fromBigInt(value) };
}

/** An integer as the engine's `length` or a loop's index gives it. */
export function integerValue(value: number): NumberValue {
  return { kind: 'number', value: Num.fromInteger(value) };
}

export const boolValue = (value: boolean): BoolValue => (value ? TRUE : FALSE);
export const nullValue = (type: Type = DYNAMIC): NullValue => ({ kind: 'null', type });

export function tupleValue(items: readonly Value[]): Sequence {
  return { kind: 'tuple', items, ...measure(items), type: tupleOf(items.map(typeOf)) };
}

/** The items must already have one type. `element` is needed if there may be none. */
export function listValue(items: readonly Value[], element: Type = firstType(items)): Sequence {
  return { kind: 'list', items, ...measure(items), type: listOf(element) };
}

/** Of entries with one key, the last wins. */
export function objectValue(source: Iterable<readonly [string, Value]>): Mapping {
  const entries = sortedEntries(source);
  const attributes = new Map<string, Type>();
  for (const [key, value] of entries) attributes.set(key, typeOf(value));
  return { kind: 'object', entries, ...measure(entries.values()), type: objectOf(attributes) };
}

/** The values must already have one type. `element` is needed if there may be none. */
export function mapValue(source: Iterable<readonly [string, Value]>, element?: Type): Mapping {
  const entries = sortedEntries(source);
  const type = mapOf(element ?? firstType([...entries.values()]));
  return { kind: 'map', entries, ...measure(entries.values()), type };
}

/** Leaves out the facts that say nothing. */
export function unknown(declared: Type = DYNAMIC, facts: Facts = {}): Unknown {
  const { notNull, length, range, element, excludes, parts, spelled } = facts;
  const type = tooLarge(summariseType(declared)) ? DYNAMIC : withoutOptional(declared);
  const family = familyOfType(declared) ?? facts.family;
  const result: { -readonly [Field in keyof Unknown]: Unknown[Field] } = { kind: 'unknown', type };
  if (notNull) result.notNull = true;
  if (family && type.kind === 'dynamic') result.family = family;
  if (length && (length.min > 0 || length.max < Infinity)) result.length = length;
  if (range) result.range = range;
  if (element && !tooLarge({ size: sizeOf(element), depth: depthOf(element) })) result.element = element;
  if (excludes?.length) result.excludes = excludes;
  if (parts) result.parts = parts;
  if (spelled) result.spelled = spelled;
  return result;
}

/** Call before building a value of `count` items. */
export function checkItemCount(count: number): void {
  if (count <= LIMITS.items) return;
  throw new EvaluationError(`This value would hold more than ${LIMITS.items.toLocaleString('en')} items.`, {
    fix: 'Build it from smaller collections, and look for a loop that doubles it at each step.',
    limit: true,
  });
}

/** Call before building a string of `length` UTF-16 units. */
export function checkTextLength(length: number): void {
  if (length <= LIMITS.text) return;
  throw new EvaluationError(`This string would be longer than ${LIMITS.text.toLocaleString('en')} characters.`, {
    fix: 'Keep large text in a file, and look for a loop that doubles it at each step.',
    limit: true,
  });
}

function measure(items: Iterable<Value>): { known: boolean; size: number; depth: number } {
  let known = true;
  let size = 1;
  let depth = 0;
  for (const item of items) {
    // Long lists hold mostly these, and the general tests are several times slower.
    if (item.kind === 'number' || item.kind === 'string') {
      size++;
      continue;
    }
    known &&= isKnown(item);
    size += sizeOf(item);
    depth = Math.max(depth, depthOf(item));
  }
  checkItemCount(size - 1);
  if (depth < LIMITS.nesting) return { known, size, depth: depth + 1 };
  throw new EvaluationError(`This value is nested more than ${LIMITS.nesting} levels deep.`, {
    fix: 'Gather the items in one flat list instead of wrapping the last result at each step.',
    limit: true,
  });
}

function sortedEntries(source: Iterable<readonly [string, Value]>): Map<string, Value> {
  const entries = Array.from(source, ([key, value]) => [normalise(key), value] as const);
  return new Map(entries.sort(([left], [right]) => compareKeys(left, right)));
}

const firstType = ([first]: readonly Value[]): Type => (first ? typeOf(first) : DYNAMIC);
const tooLarge = ({ size, depth }: typeof DESCRIPTION): boolean => size > DESCRIPTION.size || depth > DESCRIPTION.depth;
