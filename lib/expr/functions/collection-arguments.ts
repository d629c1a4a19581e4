import { EvaluationError } from '../values/evaluation-error';
import { DYNAMIC, innerTypes, isCollectionType, listOf, type Type } from '../values/type';
import type { Bounds, Family, Value } from '../values/value';
import { describe, failureAbout, familyOf, hasExactType, isKnown, joinAll, listValue, tupleValue } from '../values';
import { typeOf, unknown } from '../values';
import type { Parameter } from './spec';

const NOUNS: Record<Family, string> = { primitive: 'a string', sequence: 'a list', set: 'a set', mapping: 'a map' };

/** A parameter whose function copes with unknowns itself. */
export const partial = (name: string, type: Type = DYNAMIC): Parameter => ({ name, type, acceptsUnknown: true });
export const partialOrNull = (name: string): Parameter => ({ ...partial(name), nullable: true });

export function requireFamily(args: readonly Value[], argument: number, ...families: Family[]): Value {
  const value = args[argument]!;
  const family = familyOf(value);
  if (family === undefined || families.includes(family)) return value;
  const wanted = families.map((name) => NOUNS[name]).join(' or ');
  const fix = family === 'set' && families.includes('sequence') ? 'Use Fn.tolist() first.' : `Give ${wanted}.`;
  throw new EvaluationError(`Expected ${wanted}, but got ${describe(value)}.`, { argument, fix });
}

/** Undefined if it is not known. */
export function wholeNumberAt(args: readonly Value[], argument: number): bigint | undefined {
  const value = args[argument]!;
  if (value.kind !== 'number') return undefined;
  const whole = value.value.isInteger() ? value.value.toBigInt() : undefined;
  if (whole !== undefined && BigInt.asIntN(64, whole) === whole) return whole;
  const fix = 'Round it with Fn.floor() or Fn.ceil().';
  throw failureAbout(value, (shown) => `Expected a whole number of at most 64 bits, but got ${shown}.`, {
    argument,
    fix,
  });
}

/** Of a list, a set or a map; else dynamic. */
export function elementTypeOf(collection: Value): Type {
  const type = typeOf(collection);
  return isCollectionType(type) ? innerTypes(type)[0]! : DYNAMIC;
}

/** A list of items taken from the list, set or map `source`. */
export function listFrom(source: Value, items: readonly Value[]): Value {
  const element = elementTypeOf(source);
  if (hasExactType(source) || !items.every(isKnown)) return listValue(items, element);
  return items.length > 0 ? listValue(items) : unknownList(element, { min: 0, max: 0 }, undefined);
}

/** Items taken from `source`, as a tuple if that is one and as a list otherwise. */
export function sequenceFrom(source: Value, items: readonly Value[]): Value {
  const { kind } = typeOf(source);
  if (kind === 'dynamic') return unknownSequence({ min: items.length, max: items.length }, joinAll(items));
  return kind === 'tuple' ? tupleValue(items) : listFrom(source, items);
}

/** As `sequenceFrom`, where the items cannot be listed. */
export function unknownSequenceFrom(source: Value, length: Bounds, element: Value): Value {
  return isCollectionType(typeOf(source))
    ? unknownList(elementTypeOf(source), length, element)
    : unknownSequence(length, element);
}

export function unknownList(type: Type, length: Bounds, element: Value | undefined): Value {
  return unknown(listOf(type), { notNull: true, length, element });
}

/** A list or a tuple. */
export function unknownSequence(length: Bounds, element: Value | undefined): Value {
  return unknown(DYNAMIC, { notNull: true, family: 'sequence', length, element });
}

/** An unknown that is taken not to be null. */
export const notNull = (value: Value): Value => (value.kind === 'unknown' ? { ...value, notNull: true } : value);
