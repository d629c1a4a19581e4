import { hasDynamic, type Type } from '../../expr/values/type';
import { ANY, fromEngineType, innerTypes, mapOf, NEVER } from './types';
import type { AttributeType, ObjectType, StaticType } from './types';

// Types share their parts, so a walk with no memory could take exponential time.
const joined = new WeakMap<StaticType, WeakMap<StaticType, StaticType>>();
const unifiedTypes = new WeakMap<StaticType, StaticType>();

/** The type of a value that is one of these, unconverted, as from `try`. */
export const join = (types: readonly StaticType[]): StaticType => (types.length > 0 ? types.reduce(joinTwo) : NEVER);

/** Any one item of a list or a set, or value of a map or an object. */
export const elementOf = (type: StaticType): StaticType => (type.kind === 'any' ? type : join(innerTypes(type)));

export function attributeOf(type: StaticType, name: string): StaticType {
  if (type.kind === 'object') return type.attributes.get(name)?.type ?? (type.isOpen ? ANY : NEVER);
  return (type.kind === 'tuple' ? type.elements[Number(name)] : undefined) ?? elementOf(type);
}

function joinTwo(left: StaticType, right: StaticType): StaticType {
  if (left === right) return left;
  const known = joined.get(left) ?? new WeakMap<StaticType, StaticType>();
  const result = known.get(right) ?? absorb(left, right) ?? absorb(right, left) ?? joinAlike(left, right);
  joined.set(left, known.set(right, result));
  return result;
}

function absorb(type: StaticType, other: StaticType): StaticType | undefined {
  if (other.kind === 'never') return type.kind === 'object' && type.notNull ? { ...type, notNull: false } : type;
  if (type.kind === 'set' && other.kind === 'tuple' && other.elements.length === 0) return type;
  if (type.kind !== 'any') return undefined;
  if (other.kind !== 'any' || type.needs.length === 0) return type;
  return other.needs.length === 0 ? other : { kind: 'any', needs: [...new Set([...type.needs, ...other.needs])] };
}

function joinAlike(left: StaticType, right: StaticType): StaticType {
  if (left.kind === 'object' && right.kind === 'object') return joinObjects(left, right);
  if (left.kind === 'tuple' && right.kind === 'tuple' && left.elements.length === right.elements.length)
    return { ...left, elements: left.elements.map((element, at) => joinTwo(element, right.elements[at] ?? ANY)) };
  const [kind, otherKind] = [left, right].map(({ kind }) =>
    kind === 'tuple' ? 'list' : kind === 'object' ? 'map' : kind,
  );
  if (kind !== otherKind) return ANY;
  if (kind !== 'list' && kind !== 'set' && kind !== 'map') return left;
  return { kind, element: join([...innerTypes(left), ...innerTypes(right)]) };
}

function joinObjects(left: ObjectType, right: ObjectType): ObjectType {
  const attributes = new Map<string, AttributeType>();
  for (const [name, attribute] of [...left.attributes, ...right.attributes]) {
    const sides = [left, right].map((side) => side.attributes.get(name));
    const type = join(sides.flatMap((side) => side?.type ?? []));
    attributes.set(name, { ...attribute, type, isOptional: sides.some((side) => !side || side.isOptional) });
  }
  return {
    kind: 'object',
    attributes,
    origin: left.origin?.name === right.origin?.name ? left.origin : undefined,
    isOpen: [left, right].some((side) => side.isOpen),
    notNull: left.notNull && right.notNull,
  };
}

/**
 * What is left of a joined type once the engine may have brought its values to one type, as a conditional does. Objects
 * with different attributes then become maps. Primitives that differ need nothing: `join` has made them `any`.
 */
export function unified(type: StaticType): StaticType {
  const result = unifiedTypes.get(type) ?? unify(type);
  unifiedTypes.set(type, result);
  return result;
}

function unify(type: StaticType): StaticType {
  if ('element' in type) return { kind: type.kind, element: unified(type.element) };
  if (type.kind === 'tuple') return { ...type, elements: type.elements.map(unified) };
  if (type.kind !== 'object') return type;
  if ([...type.attributes.values()].some(({ isOptional }) => isOptional)) return mapOf(unified(elementOf(type)));
  const attributes = [...type.attributes].map(([name, one]) => [name, { ...one, type: unified(one.type) }] as const);
  return { ...type, attributes: new Map(attributes) };
}

/** A value converted to a declared type. It keeps its own type only where the declaration says `any`. */
export function convertedTo(declared: Type, given: StaticType): StaticType {
  if (!hasDynamic(declared)) return fromEngineType(declared);
  if ('element' in declared)
    return { kind: declared.kind, element: unified(convertedTo(declared.element, elementOf(given))) };
  if (declared.kind === 'tuple') {
    const elements = declared.elements.map((element, at) => convertedTo(element, attributeOf(given, String(at))));
    return { kind: 'tuple', elements, isDeclared: true };
  }
  if (declared.kind !== 'object') return given;
  const attributes = [...declared.attributes].map(([name, inner]) => {
    const fallback = declared.optional?.get(name);
    const hasDefault = fallback !== undefined && fallback.kind !== 'null';
    return [name, { type: convertedTo(inner, hasDefault ? ANY : attributeOf(given, name)) }] as const;
  });
  return { kind: 'object', attributes: new Map(attributes) };
}
