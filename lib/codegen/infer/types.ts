import type { Type } from '../../expr/values/type';

/**
 * What holds for a value whatever the module is given. Unlike in the engine's types, a `list` may be a tuple and a `map`
 * an object. Any value may be null, and a `set` may be `[]`. `never` is null itself, or an error.
 */
export type StaticType =
  | AnyType
  | ObjectType
  | { readonly kind: 'never' | 'string' | 'number' | 'bool' }
  | { readonly kind: 'list' | 'set' | 'map'; readonly element: StaticType }
  | { readonly kind: 'tuple'; readonly elements: readonly StaticType[]; readonly isDeclared?: boolean };

export interface AnyType {
  readonly kind: 'any';
  /** The sources of the providers whose schemas would say more. */
  readonly needs: readonly string[];
}

export interface ObjectType {
  readonly kind: 'object';
  readonly attributes: ReadonlyMap<string, AttributeType>;
  /** The resource or the module that it is an instance of. */
  readonly origin?: { readonly name: string; readonly description: string };
  /** From a schema, so another release of the provider may have more attributes. */
  readonly isOpen?: boolean;
  readonly notNull?: boolean;
}

export interface AttributeType {
  readonly type: StaticType;
  readonly isOptional?: boolean;
  readonly description?: string | undefined;
  readonly isSensitive?: boolean | undefined;
  readonly deprecated?: boolean | undefined;
}

export const ANY: StaticType = { kind: 'any', needs: [] };
export const NEVER: StaticType = { kind: 'never' };
export const STRING: StaticType = { kind: 'string' };
export const NUMBER: StaticType = { kind: 'number' };
export const BOOL: StaticType = { kind: 'bool' };

export const listOf = (element: StaticType): StaticType => ({ kind: 'list', element });
export const setOf = (element: StaticType): StaticType => ({ kind: 'set', element });
export const mapOf = (element: StaticType): StaticType => ({ kind: 'map', element });

export const isSequence = ({ kind }: StaticType): boolean => kind === 'list' || kind === 'tuple' || kind === 'set';
export const isPrimitive = ({ kind }: StaticType): boolean => kind === 'string' || kind === 'number' || kind === 'bool';

export function innerTypes(type: StaticType): readonly StaticType[] {
  if (type.kind === 'object') return [...type.attributes.values()].map((attribute) => attribute.type);
  if (type.kind === 'tuple') return type.elements;
  return 'element' in type ? [type.element] : [];
}

/** A caller may leave an optional attribute out, while the module itself always finds it. */
export function fromEngineType(type: Type, side: 'caller' | 'module' = 'module'): StaticType {
  const from = (inner: Type): StaticType => fromEngineType(inner, side);
  if ('element' in type) return { kind: type.kind, element: from(type.element) };
  if (type.kind === 'tuple') return { kind: 'tuple', elements: type.elements.map(from), isDeclared: true };
  if (type.kind !== 'object') return type.kind === 'dynamic' ? ANY : { kind: type.kind };
  const attributes = [...type.attributes].map(
    ([name, inner]) =>
      [name, { type: from(inner), isOptional: side === 'caller' && type.optional?.has(name) }] as const,
  );
  return { kind: 'object', attributes: new Map(attributes) };
}

/** The type itself, and each that is in it at any depth. */
export function partsOf(root: StaticType): StaticType[] {
  const parts = new Set([root]);
  for (const part of parts) for (const inner of innerTypes(part)) parts.add(inner);
  return [...parts];
}

/** The providers whose schemas would say more about some part of this type. */
export function providersNeededBy(root: StaticType): string[] {
  return [...new Set(partsOf(root).flatMap((part) => (part.kind === 'any' ? part.needs : [])))];
}
