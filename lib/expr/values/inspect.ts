import { ANY_LENGTH, ANY_NUMBER, around, exactly } from './bounds';
import { graphemesOf } from './segment';
import { BOOL, hasDynamic, NUMBER, STRING, type Type } from './type';
import type { Bounds, Family, Mapping, Sequence, Value } from './value';

export const isSequence = (value: Value): value is Sequence => 'items' in value;
export const isMapping = (value: Value): value is Mapping => 'entries' in value;

export function typeOf(value: Value): Type {
  if (value.kind === 'string') return STRING;
  if (value.kind === 'number') return NUMBER;
  return value.kind === 'bool' ? BOOL : value.type;
}

/** No unknown at any depth. */
export const isKnown = (value: Value): boolean => ('known' in value ? value.known : value.kind !== 'unknown');

export const mayBeNull = (value: Value): boolean => (value.kind === 'unknown' ? !value.notNull : value.kind === 'null');

/** The type is the one the engine will see: any `dynamic` in it belongs to a null or an empty collection. */
export function hasExactType(value: Value): boolean {
  if (isKnown(value) || !hasDynamic(typeOf(value))) return true;
  return (value.kind === 'tuple' || value.kind === 'object') && membersOf(value).every(hasExactType);
}

/** The items of a sequence or the values of a mapping. */
export function membersOf(value: Sequence | Mapping): readonly Value[] {
  return isSequence(value) ? value.items : [...value.entries.values()];
}

export function sizeOf(value: Value): number {
  if (value.kind === 'unknown') return 1 + (value.element ? sizeOf(value.element) : 0);
  return 'size' in value ? value.size : 1;
}

export function depthOf(value: Value): number {
  if (value.kind === 'unknown') return value.element ? 1 + depthOf(value.element) : 0;
  return 'depth' in value ? value.depth : 0;
}

const FAMILIES: Record<Type['kind'], Family | undefined> = {
  string: 'primitive',
  number: 'primitive',
  bool: 'primitive',
  list: 'sequence',
  tuple: 'sequence',
  set: 'set',
  map: 'mapping',
  object: 'mapping',
  dynamic: undefined,
};

export const familyOfType = (type: Type): Family | undefined => FAMILIES[type.kind];

/** For a null, the family of its type. */
export function familyOf(value: Value): Family | undefined {
  return familyOfType(typeOf(value)) ?? (value.kind === 'unknown' ? value.family : undefined);
}

/** Of a collection, or of a string in graphemes, if it is not null. */
export function lengthBounds(value: Value): Bounds {
  if (isSequence(value)) return exactly(value.items.length);
  if (isMapping(value)) return exactly(value.entries.size);
  if (value.kind === 'string') return exactly(graphemesOf(value.value).length);
  if (value.kind !== 'unknown') return ANY_LENGTH;
  if (value.type.kind === 'tuple') return exactly(value.type.elements.length);
  if (value.type.kind === 'object') return exactly(value.type.attributes.size);
  return value.length ?? ANY_LENGTH;
}

/** Of a number, if it is not null. Exact only for a safe integer. */
export function numberBounds(value: Value): Bounds {
  if (value.kind === 'unknown') return value.range ?? ANY_NUMBER;
  if (value.kind !== 'number') return ANY_NUMBER;
  const nearest = value.value.toNumber();
  return Number.isSafeInteger(nearest) && value.value.isInteger() ? exactly(nearest + 0) : around(nearest);
}

/** The string, or every string directly in the collection, certainly does not contain `text`. */
export function excludesText(value: Value, text: string): boolean {
  if (value.kind === 'string') return !value.value.includes(text);
  if (isSequence(value) || isMapping(value)) return membersOf(value).every((item) => excludesText(item, text));
  if (value.kind !== 'unknown') return value.kind === 'null';
  if (value.excludes?.some((excluded) => text.includes(excluded))) return true;
  return value.element !== undefined && excludesText(value.element, text);
}
