import { deduplicated } from './bounds';
import { convertPrimitive, mismatch } from './convert-primitive';
import { EvaluationError, recover } from './evaluation-error';
import { DYNAMIC, hasDynamic, innerTypes, isCollectionType, isPrimitiveType, objectOf, sameType, STRING } from './type';
import { tupleOf, withoutOptional, type CollectionType, type Type } from './type';
import { elementTypeFor, mayConvert, unify } from './unify';
import type { Mapping, Sequence, Unknown, Value } from './value';
import { anyElementOf, entriesOf, factsOf, failureAbout, familyOf, familyOfType, hasExactType } from './index';
import { isMapping, isSequence, itemsOf, lengthBounds, listValue, mapValue, mayBeNull } from './index';
import { membersOf, nullValue, objectValue, setValue, tupleValue, typeOf, unknown } from './index';

export { unify };

type ObjectType = Extract<Type, { kind: 'object' }>;

/** Converts as the engine does. A `dynamic` in `type` accepts anything, and optional attributes get their defaults. */
export function convert(value: Value, type: Type): Value {
  if (type.kind === 'dynamic' || (sameType(typeOf(value), type) && hasExactType(value))) return value;
  if (value.kind === 'null') {
    if (!mayConvert(value.type, type)) throw mismatch(value, type);
    return nullValue(fillIn(value.type, withoutOptional(type)));
  }
  if (isPrimitiveType(type)) return convertPrimitive(value, type);
  const family = familyOf(value);
  const fits = family === undefined || (family !== 'primitive' && (family === 'mapping') === isMappingType(type));
  // Only an unknown with no type may be a bare null, which converts to anything.
  if (!fits && (typeOf(value).kind !== 'dynamic' || !mayBeNull(value))) throw mismatch(value, type);
  if (value.kind === 'unknown') return convertUnknown(value, type);
  if (!isSequence(value) && !isMapping(value)) throw mismatch(value, type);
  const result = convertMembers(value, type);
  // Members come first for the better message. An empty collection of the wrong type fails only here.
  if (hasExactType(value) && !mayConvert(value.type, type)) throw mismatch(value, type);
  return result;
}

/**
 * What still holds for a value after the engine has brought it to one type with others whose types are not known.
 * `1` may have become `"1"`, a tuple a set, and an object may have lost attributes.
 */
export function loosen(value: Value): Value {
  if (typeOf(value).kind === 'string') return value;
  if (value.kind === 'null') return unknown();
  const { notNull, family, spelled } = factsOf(value);
  if (value.kind === 'number' || value.kind === 'bool') return unknown(DYNAMIC, { notNull, family, spelled: value });
  if (family === 'primitive') return unknown(DYNAMIC, { notNull, family, spelled });
  if (family === 'mapping')
    return unknown(DYNAMIC, { notNull, family, length: { min: 0, max: lengthBounds(value).max } });
  return unknown(DYNAMIC, { notNull, length: family && deduplicated(lengthBounds(value)) });
}

/** `source` as a list, a set or a map, once its members are brought to one type with values of unknown types. */
export function collectLoosely(source: Sequence | Mapping, kind: CollectionType['kind']): Value {
  const members = membersOf(source);
  // A string unifies only with other primitives, and they all become strings.
  if (members.some((member) => typeOf(member).kind === 'string')) return convert(source, { kind, element: STRING });
  if (members.length === 0) return unknown({ kind, element: DYNAMIC }, factsOf(source));
  return collect(source, kind, members.map(loosen), DYNAMIC);
}

function convertMembers(value: Sequence | Mapping, type: Type): Value {
  if (isCollectionType(type)) return convertToCollection(value, type);
  if (type.kind === 'object' && isMapping(value)) return convertToObject(value, type);
  if (type.kind !== 'tuple' || value.kind !== 'tuple' || value.items.length !== type.elements.length) {
    throw mismatch(value, type);
  }
  return tupleValue(value.items.map((item, at) => convert(item, type.elements[at]!)));
}

function convertToCollection(value: Sequence | Mapping, { kind, element: wanted }: CollectionType): Value {
  const members = membersOf(value);
  if (wanted.kind === 'dynamic' && !hasExactType(value)) {
    if (isCollectionType(value.type)) return collect(value, kind, members, value.type.element);
    return members.length === 1 ? collect(value, kind, members, typeOf(members[0]!)) : collectLoosely(value, kind);
  }
  const element = elementTypeFor(value.type, wanted);
  if (!element) throw mixedTypes(value);
  const converted = members.map((member) => convert(member, element));
  const plain = withoutOptional(element);
  if (!hasDynamic(plain) || converted.length === 0) return collect(value, kind, converted, plain);
  if (!converted.every(hasExactType)) return collect(value, kind, converted.map(loosen), plain);

  // Each member has filled in the open parts of the type in its own way.
  const unifiesAgain =
    kind === 'map' ? isCollectionType(plain) || plain.kind === 'object' : kind === 'list' && value.kind === 'tuple';
  const common = unifiesAgain ? unify(converted.map(typeOf)) : DYNAMIC;
  if (!common) throw mixedTypes(value);
  const settled = converted.map((member) => convert(member, common));
  if (!settled.every(hasExactType)) return collect(value, kind, settled.map(loosen), plain);
  const types = settled.map(typeOf).filter((type) => type.kind !== 'dynamic');
  const [first = DYNAMIC] = types;
  if (!types.every((type) => sameType(type, first))) throw mixedTypes(value);
  return collect(
    value,
    kind,
    settled.map((member) => convert(member, first)),
    first,
  );
}

function collect(
  source: Sequence | Mapping,
  kind: CollectionType['kind'],
  members: readonly Value[],
  element: Type,
): Value {
  if (kind === 'list') return listValue(members, element);
  if (!isMapping(source)) return setValue(members, element);
  return mapValue(
    [...source.entries.keys()].map((key, at) => [key, members[at]!]),
    element,
  );
}

function convertToObject(value: Mapping, type: ObjectType): Value {
  return objectValue(
    [...type.attributes].map(([name, wanted]) => {
      const given = value.entries.get(name);
      const fallback = type.optional?.get(name);
      const present = given ?? fallback;
      if (!present) throw new EvaluationError(`The attribute ${JSON.stringify(name)} is missing.`, { fix: 'Add it.' });
      if (!fallback || fallback.kind === 'null' || !mayBeNull(present)) return [name, convert(present, wanted)];
      return [name, present.kind === 'null' ? convert(fallback, wanted) : unknown(wanted, { notNull: true })];
    }),
  );
}

function convertUnknown(value: Unknown, type: Type): Value {
  if (hasExactType(value) && !mayConvert(value.type, type)) throw mismatch(value, type);
  const { notNull, excludes } = value;
  if (notNull && value.type.kind === 'tuple') return convert(tupleValue(itemsOf(value)!), type);
  if (notNull && value.type.kind === 'object') return convert(objectValue(entriesOf(value)!), type);
  if (!isCollectionType(type)) return unknown(type, { notNull });

  const given = anyElementOf(value);
  const uniform = isCollectionType(value.type) || hasExactType(given);
  const converted = recover(() => convert(given, type.element));
  const element = converted instanceof EvaluationError ? undefined : converted;
  const unchanged = uniform && (type.element.kind === 'dynamic' || sameType(typeOf(given), type.element));
  const mayMerge = type.kind === 'set' && !(familyOf(value) === 'set' && unchanged);
  const keepsType = isCollectionType(value.type) && type.element.kind === 'dynamic';
  return unknown(keepsType ? { kind: type.kind, element: innerTypes(value.type)[0]! } : type, {
    notNull,
    excludes,
    length: mayMerge ? deduplicated(lengthBounds(value)) : lengthBounds(value),
    element: element && !unchanged && hasDynamic(type.element) ? loosen(element) : element,
  });
}

/** The type of a null of type `given` once converted: the open parts of `wanted` are taken from `given`. */
function fillIn(given: Type, wanted: Type): Type {
  if (wanted.kind === 'dynamic') return given;
  if (given.kind === 'dynamic' || !hasDynamic(wanted)) return wanted;
  const inner = innerTypes(given);
  if (isCollectionType(wanted)) return { kind: wanted.kind, element: fillIn(unify(inner) ?? DYNAMIC, wanted.element) };
  if (wanted.kind !== 'object') return tupleOf(innerTypes(wanted).map((type, at) => fillIn(inner[at]!, type)));
  const givenAt = (name: string): Type => (given.kind === 'object' ? given.attributes.get(name) : inner[0]) ?? DYNAMIC;
  return objectOf(new Map([...wanted.attributes].map(([name, type]) => [name, fillIn(givenAt(name), type)])));
}

const isMappingType = (type: Type): boolean => familyOfType(type) === 'mapping';

function mixedTypes(value: Value): EvaluationError {
  const fix = 'Give every item the same type, and objects the same fields.';
  return failureAbout(value, (shown) => `The items of ${shown} cannot be brought to one type.`, { fix });
}
