import { hull, isExact } from './bounds';
import { excludesText, familyOf, isKnown, isMapping, isSequence, lengthBounds } from './inspect';
import { mayBeNull, membersOf, numberBounds, typeOf } from './inspect';
import { listValue, mapValue, objectValue, tupleValue, unknown } from './make-value';
import { identical } from './order';
import { DYNAMIC, innerTypes, isCollectionType, sameType, type Type } from './type';
import type { Facts, Mapping, Unknown, Value } from './value';

/** An unknown collection of exact length is spelled out item by item only up to this length. */
const MAX_SPELLED_OUT = 10_000;

/** What holds for both values. */
export function join(left: Value, right: Value): Value {
  if (left === right || (isKnown(left) && identical(left, right))) return left;
  const type = joinTypes(typeOf(left), typeOf(right));
  if (left.kind === 'null') return unknown(type, { ...factsOf(right), notNull: false });
  if (right.kind === 'null') return unknown(type, { ...factsOf(left), notNull: false });
  return joinMembers(left, right) ?? unknown(type, commonFacts(left, right));
}

export const joinAll = (values: readonly Value[]): Value => (values.length === 0 ? unknown() : values.reduce(join));

const anyElements = new WeakMap<Value, Value>();

/** What holds for every item of a collection. */
export function anyElementOf(collection: Value): Value {
  let element = anyElements.get(collection);
  if (!element) anyElements.set(collection, (element = describeElement(collection)));
  return element;
}

/** The items of a list, a tuple or a set, where their number is known. An unknown is taken not to be null. */
export function itemsOf(value: Value): readonly Value[] | undefined {
  if (isSequence(value)) return value.items;
  if (value.kind !== 'unknown') return undefined;
  if (value.type.kind === 'tuple') return value.type.elements.map((type) => memberOfType(value, type));
  const family = familyOf(value);
  const length = lengthBounds(value);
  if ((family !== 'sequence' && family !== 'set') || !isExact(length) || length.max > MAX_SPELLED_OUT) return undefined;
  return new Array<Value>(length.max).fill(anyElementOf(value));
}

/** The entries of a map or an object, where their keys are known. An unknown is taken not to be null. */
export function entriesOf(value: Value): ReadonlyMap<string, Value> | undefined {
  if (isMapping(value)) return value.entries;
  if (value.kind !== 'unknown' || value.type.kind !== 'object') return undefined;
  return objectValue([...value.type.attributes].map(([name, type]) => [name, memberOfType(value, type)])).entries;
}

/** What an unknown can say of this value. */
export function factsOf(value: Value): Facts {
  if (value.kind === 'null') return {};
  const family = familyOf(value);
  if (value.kind === 'unknown') {
    const { notNull, range, element, excludes, parts, spelled } = value;
    return { notNull, family, length: lengthBounds(value), range, element, excludes, parts, spelled };
  }
  if (value.kind === 'number') return { notNull: true, family, range: numberBounds(value) };
  const element = family === 'primitive' || lengthBounds(value).max === 0 ? undefined : anyElementOf(value);
  return { notNull: true, family, length: lengthBounds(value), element };
}

function describeElement(collection: Value): Value {
  const type = typeOf(collection);
  if ((isSequence(collection) || isMapping(collection)) && lengthBounds(collection).max > 0) {
    return joinAll(membersOf(collection));
  }
  const [first = DYNAMIC, ...others] = innerTypes(type);
  const elementType = others.reduce(joinTypes, first);
  return collection.kind === 'unknown' ? memberOfType(collection, elementType) : unknown(elementType);
}

function memberOfType({ element, excludes }: Unknown, type: Type): Value {
  if (element && element.kind !== 'unknown') return element;
  const known = element?.type.kind === 'dynamic' ? undefined : element?.type;
  // The claim is about strings: a number in the collection may still be spelled with the text.
  const inherited = type.kind === 'string' || type.kind === 'dynamic' ? (excludes ?? []) : [];
  const texts = [...new Set([...inherited, ...(element?.excludes ?? [])])];
  return unknown(known ?? type, { ...(element && factsOf(element)), excludes: texts });
}

function joinTypes(left: Type, right: Type): Type {
  if (sameType(left, right)) return left;
  if (left.kind !== right.kind || !isCollectionType(left) || !isCollectionType(right)) return DYNAMIC;
  return { kind: left.kind, element: joinTypes(left.element, right.element) };
}

/** Two collections with the same indexes or keys keep them. */
function joinMembers(left: Value, right: Value): Value | undefined {
  if (left.kind !== right.kind || left.kind === 'set') return undefined;
  const type = typeOf(left);
  const element = isCollectionType(type) ? type.element : undefined;
  if (element && !sameType(type, typeOf(right))) return undefined;
  if (isSequence(left) && isSequence(right) && left.items.length === right.items.length) {
    const items = left.items.map((item, position) => join(item, right.items[position]!));
    return element ? listValue(items, element) : tupleValue(items);
  }
  if (!isMapping(left) || !isMapping(right) || !sameKeys(left, right)) return undefined;
  const entries = [...left.entries].map(([key, value]) => [key, join(value, right.entries.get(key)!)] as const);
  return element ? mapValue(entries, element) : objectValue(entries);
}

function sameKeys(left: Mapping, right: Mapping): boolean {
  return left.entries.size === right.entries.size && [...left.entries.keys()].every((key) => right.entries.has(key));
}

function commonFacts(left: Value, right: Value): Facts {
  const family = familyOf(left) === familyOf(right) ? familyOf(left) : undefined;
  const numbers = typeOf(left).kind === 'number' && typeOf(right).kind === 'number';
  const excludes = [...new Set([...excludedBy(left), ...excludedBy(right)])].filter(
    (text) => excludesText(left, text) && excludesText(right, text),
  );
  return {
    notNull: !mayBeNull(left) && !mayBeNull(right),
    family,
    length: hull(lengthBounds(left), lengthBounds(right)),
    range: numbers ? hull(numberBounds(left), numberBounds(right)) : undefined,
    element: isCollection(left) && isCollection(right) ? anyElementOfAll([left, right]) : undefined,
    excludes,
  };
}

/** What holds for every item of each of the collections, or undefined if all are empty. */
export function anyElementOfAll(collections: readonly Value[]): Value | undefined {
  const occupied = collections.filter((collection) => lengthBounds(collection).max > 0);
  return occupied.length === 0 ? undefined : joinAll(occupied.map(anyElementOf));
}

const excludedBy = (value: Value): readonly string[] => (value.kind === 'unknown' ? (value.excludes ?? []) : []);
const isCollection = (value: Value): boolean => (familyOf(value) ?? 'primitive') !== 'primitive';
