import 'reflect-metadata';
import type { Naming, ProviderRequirement } from '../../program/program';

/** What a class, or a raw resource, says about its type. */
export interface BlockSpec {
  readonly kind: 'resource' | 'data';
  readonly type: string;
  readonly naming: Naming;
  readonly requires?: ProviderRequirement | undefined;
}

const SPEC = 'stagecraft:block';
const LEGACY_ATTRIBUTES = 'stagecraft:legacy-attributes';

/** A look-up walks the prototype chain, which is too slow to repeat for each of many thousand instances. */
const specs = new WeakMap<object, BlockSpec | undefined>();

export function defineSpec(type: object, spec: BlockSpec): void {
  Reflect.defineMetadata(SPEC, spec, type);
}

export function specOf(type: object): BlockSpec | undefined {
  if (!specs.has(type)) specs.set(type, Reflect.getMetadata(SPEC, type) as BlockSpec | undefined);
  return specs.get(type);
}

/** The attributes that `experimentalDecorators` defined on a prototype, its ancestors included. */
export function legacyAttributesOf(prototype: object): readonly string[] {
  return (Reflect.getMetadata(LEGACY_ATTRIBUTES, prototype) as string[] | undefined) ?? [];
}

export function addLegacyAttribute(prototype: object, name: string): void {
  Reflect.defineMetadata(LEGACY_ATTRIBUTES, [...legacyAttributesOf(prototype), name], prototype);
}
