import { DYNAMIC, innerTypes, isCollectionType, isPrimitiveType, listOf, mapOf, objectOf, sameType } from './type';
import { summariseType, tupleOf, type Type } from './type';

type Kind = Type['kind'];

/**
 * The type that the engine brings values of these types to, as in a conditional or `tolist`. Undefined if there is
 * none. Here `dynamic` is the type of a bare null, not a wildcard.
 */
export function unify(given: readonly Type[]): Type | undefined {
  const types = [...new Map(given.map((type) => [summariseType(type).id, type])).values()];
  if (types.length < 2) return types[0];
  const typed = types.filter(({ kind }) => kind !== 'dynamic');
  const kinds = new Set(typed.map(({ kind }) => kind));
  if (kinds.size === 1 && !isPrimitiveType(typed[0]!)) return typed.length < types.length ? DYNAMIC : unifyAlike(types);
  if (kinds.has('object') && kinds.has('tuple')) return undefined;
  return unifyMixed(types, kinds, 'tuple', 'list') ?? unifyMixed(types, kinds, 'object', 'map') ?? choose(types);
}

/** Some value of type `from` converts to `to`. The engine refuses any other pair before it looks at the value. */
export function mayConvert(from: Type, to: Type): boolean {
  if (from.kind === 'dynamic' || to.kind === 'dynamic' || sameType(from, to)) return true;
  if (isPrimitiveType(from) || isPrimitiveType(to)) {
    return isPrimitiveType(from) && isPrimitiveType(to) && (from.kind === 'string' || to.kind === 'string');
  }
  if (isCollectionType(to)) {
    if ((to.kind === 'map') !== (from.kind === 'map' || from.kind === 'object')) return false;
    const element = elementTypeFor(from, to.element);
    return element !== undefined && innerTypes(from).every((inner) => mayConvert(inner, element));
  }
  if (to.kind === 'tuple') {
    if (from.kind !== 'tuple' || from.elements.length !== to.elements.length) return false;
    return from.elements.every((element, at) => mayConvert(element, to.elements[at]!));
  }
  if (to.kind !== 'object' || (from.kind !== 'object' && from.kind !== 'map')) return false;
  return [...to.attributes].every(([name, wanted]) => {
    const isOptional = to.optional?.has(name) ?? false;
    // A map may lack the key, and then the type of its items does not matter.
    if (from.kind !== 'object') return isOptional || mayConvert(from.element, wanted);
    const given = from.attributes.get(name);
    return given ? mayConvert(given, wanted) : isOptional;
  });
}

/** The type that the members of `from` take on in a collection of `wanted`, which may leave it open. */
export function elementTypeFor(from: Type, wanted: Type): Type | undefined {
  const members = innerTypes(from);
  if (wanted.kind !== 'dynamic' || members.length === 0) return wanted;
  const element = unify(members);
  const mixed = element?.kind === 'dynamic' && members.some(({ kind }) => kind !== 'dynamic');
  return mixed && from.kind === 'tuple' ? undefined : element;
}

/** Types of one kind unify member by member where their members match up, else as a list or a map. */
function unifyAlike(types: readonly Type[]): Type | undefined {
  const first = types[0]!;
  if (isCollectionType(first)) return pool(types, (element) => ({ kind: first.kind, element }));
  const size = innerTypes(first).length;
  const names = first.kind === 'object' ? [...first.attributes.keys()] : [];
  const rows = types.map((type) =>
    type.kind === 'object' ? names.flatMap((name) => type.attributes.get(name) ?? []) : innerTypes(type),
  );
  if (types.some((type, at) => innerTypes(type).length !== size || rows[at]!.length !== size)) {
    return pool(types, first.kind === 'object' ? mapOf : listOf);
  }
  const members = rows[0]!.map((_, column) => unify(rows.map((row) => row[column]!)));
  if (!members.every((member) => member !== undefined)) return undefined;
  return first.kind === 'object' ? objectOf(new Map(names.map((name, at) => [name, members[at]!]))) : tupleOf(members);
}

function pool(types: readonly Type[], collectionOf: (element: Type) => Type): Type | undefined {
  const element = unify(types.flatMap(innerTypes));
  const result = element && collectionOf(element);
  return result && types.every((type) => mayConvert(type, result)) ? result : undefined;
}

/** Tuples beside lists are first tried as lists, and objects beside maps as maps. */
function unifyMixed(types: readonly Type[], kinds: Set<Kind>, fixed: Kind, open: 'list' | 'map'): Type | undefined {
  if (kinds.size !== 2 || !kinds.has(fixed) || !kinds.has(open)) return undefined;
  const pooled = pool(
    types.filter(({ kind }) => kind === fixed),
    (element) => ({ kind: open, element }),
  );
  const result = pooled && unify(types.map((type) => (type.kind === fixed ? pooled : type)));
  return result?.kind === open ? result : undefined;
}

/** The most general of the types themselves that all the others convert to. */
function choose(types: readonly Type[]): Type | undefined {
  const waiting = new Set(types);
  const isNext = (type: Type): boolean => ![...waiting].some((other) => isMoreGeneral(other, type));
  for (let rank = types.filter(isNext); rank.length > 0; rank = [...waiting].filter(isNext)) {
    const chosen = rank.find((candidate) => types.every((type) => mayConvert(type, candidate)));
    if (chosen) return chosen;
    for (const type of rank) waiting.delete(type);
  }
  return undefined;
}

const LESS_GENERAL: Partial<Record<Kind, readonly Kind[]>> = {
  string: ['number', 'bool'],
  list: ['tuple', 'set'],
  tuple: ['set'],
  map: ['object'],
};

function isMoreGeneral(left: Type, right: Type): boolean {
  if (left.kind !== right.kind) return right.kind === 'dynamic' || !!LESS_GENERAL[left.kind]?.includes(right.kind);
  const ours = innerTypes(left);
  const theirs =
    left.kind === 'object' && right.kind === 'object'
      ? [...left.attributes.keys()].flatMap((name) => right.attributes.get(name) ?? [])
      : innerTypes(right);
  if (sameType(left, right) || ours.length !== theirs.length || ours.length !== innerTypes(right).length) return false;
  return (
    ours.some((type, at) => isMoreGeneral(type, theirs[at]!)) &&
    !ours.some((type, at) => isMoreGeneral(theirs[at]!, type))
  );
}
