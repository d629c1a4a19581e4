import 'reflect-metadata';
import type { BlockRecord, Naming, ProviderRequirement } from '../../program/program';

/** What a class, or a raw resource, says about its type. */
export interface BlockSpec {
  readonly kind: 'resource' | 'data';
  readonly mode?: BlockRecord['mode'];
  readonly type: string;
  readonly naming: Naming;
  readonly requires?: ProviderRequirement | undefined;
}

/** The four kinds of block that a provider declares, with the names that users know them by. */
export const SORTS = {
  resource: { base: 'Resource', decorator: 'resource' },
  data: { base: 'DataSource', decorator: 'dataSource' },
  ephemeral: { base: 'EphemeralResource', decorator: 'ephemeral' },
  action: { base: 'Action', decorator: 'action' },
} as const;

export type BlockSort = keyof typeof SORTS;

export const kindOf = (sort: BlockSort): Pick<BlockSpec, 'kind' | 'mode'> =>
  sort === 'resource' || sort === 'data' ? { kind: sort } : { kind: 'data', mode: sort };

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
