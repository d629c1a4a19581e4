import type { Type } from './value';

export type { Type };

export const STRING: Type = { kind: 'string' };
export const NUMBER: Type = { kind: 'number' };
export const BOOL: Type = { kind: 'bool' };
export const DYNAMIC: Type = { kind: 'dynamic' };

export const listOf = (element: Type): Type => ({ kind: 'list', element });
export const setOf = (element: Type): Type => ({ kind: 'set', element });
export const mapOf = (element: Type): Type => ({ kind: 'map', element });
export const tupleOf = (elements: readonly Type[]): Type => ({ kind: 'tuple', elements });
export const objectOf = (attributes: ReadonlyMap<string, Type>): Type => ({ kind: 'object', attributes });

export type CollectionType = Extract<Type, { element: Type }>;

export const isPrimitiveType = ({ kind }: Type): boolean => kind === 'string' || kind === 'number' || kind === 'bool';
export const isCollectionType = (type: Type): type is CollectionType => 'element' in type;

/** The types directly inside this one. */
export function innerTypes(type: Type): readonly Type[] {
  if (type.kind === 'tuple') return type.elements;
  if (type.kind === 'object') return [...type.attributes.values()];
  return isCollectionType(type) ? [type.element] : [];
}

interface TypeSummary {
  /** Equal for equal types. */
  readonly id: number;
  readonly hasDynamic: boolean;
  readonly hasOptional: boolean;
  /** Types at any depth, counting a shared one each time. */
  readonly size: number;
  readonly depth: number;
}

const summaries = new WeakMap<Type, TypeSummary>();
const summariesByOutline = new Map<string, TypeSummary>();

/** Types share their parts, so every question about a whole type is answered from this, once. */
export function summariseType(type: Type): TypeSummary {
  const remembered = summaries.get(type);
  if (remembered) return remembered;
  const names = type.kind === 'object' ? [...type.attributes.keys()].sort() : [];
  const inner = type.kind === 'object' ? names.map((name) => type.attributes.get(name)!) : innerTypes(type);
  const parts = inner.map(summariseType);
  const optional = type.kind === 'object' ? names.filter((name) => type.optional?.has(name)) : [];
  const outline = `${type.kind}${JSON.stringify([names, optional])}${parts.map((part) => part.id).join()}`;
  const summary = summariesByOutline.get(outline) ?? {
    id: summariesByOutline.size,
    hasDynamic: type.kind === 'dynamic' || parts.some((part) => part.hasDynamic),
    hasOptional: optional.length > 0 || parts.some((part) => part.hasOptional),
    size: parts.reduce((total, part) => total + part.size, 1),
    depth: 1 + parts.reduce((deepest, part) => Math.max(deepest, part.depth), 0),
  };
  summariesByOutline.set(outline, summary);
  summaries.set(type, summary);
  return summary;
}

export const hasDynamic = (type: Type): boolean => summariseType(type).hasDynamic;

export function sameType(left: Type, right: Type): boolean {
  return left === right || (left.kind === right.kind && summariseType(left).id === summariseType(right).id);
}

/** The type that a value has once it is converted to this declared type. */
export function withoutOptional(type: Type): Type {
  if (!summariseType(type).hasOptional) return type;
  if (isCollectionType(type)) return { kind: type.kind, element: withoutOptional(type.element) };
  if (type.kind !== 'object') return tupleOf(innerTypes(type).map(withoutOptional));
  return objectOf(new Map([...type.attributes].map(([name, inner]) => [name, withoutOptional(inner)])));
}
