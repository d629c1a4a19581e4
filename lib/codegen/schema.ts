import { toProviderName } from '../address/names';

/** A type as `providers schema -json` writes it. */
export type TypeJson = string | readonly [kind: string, inner: unknown, optional?: readonly string[]];

interface Documented {
  readonly description?: string;
  readonly deprecated?: boolean;
}

interface AttributeJson extends Documented {
  readonly type?: TypeJson;
  readonly nested_type?: {
    readonly attributes?: Readonly<Record<string, AttributeJson>>;
    readonly nesting_mode: string;
  };
  readonly required?: boolean;
  readonly optional?: boolean;
  readonly sensitive?: boolean;
  readonly write_only?: boolean;
}

export interface BlockJson extends Documented {
  readonly attributes?: Readonly<Record<string, AttributeJson>>;
  readonly block_types?: Readonly<
    Record<
      string,
      {
        readonly block: BlockJson;
        readonly nesting_mode: string;
        readonly min_items?: number;
        readonly max_items?: number;
      }
    >
  >;
}

type Schemas = Readonly<Record<string, { readonly block: BlockJson }>>;

export interface ParameterJson {
  readonly name?: string;
  readonly description?: string;
  readonly type: TypeJson;
  readonly is_nullable?: boolean;
}

export interface FunctionJson {
  readonly summary?: string;
  readonly description?: string;
  readonly deprecation_message?: string;
  readonly parameters?: readonly ParameterJson[];
  readonly variadic_parameter?: ParameterJson;
  readonly return_type: TypeJson;
}

export interface ProviderJson {
  readonly provider?: { readonly block: BlockJson };
  readonly resource_schemas?: Schemas;
  readonly data_source_schemas?: Schemas;
  readonly ephemeral_resource_schemas?: Schemas;
  readonly action_schemas?: Schemas;
  readonly functions?: Readonly<Record<string, FunctionJson>>;
}

/** An argument, an attribute or both, whichever of the schema's three ways describes it. */
export interface Field extends Documented {
  readonly name: string;
  readonly isRequired: boolean;
  readonly isSettable: boolean;
  readonly isReadable: boolean;
  readonly isSensitive: boolean;
  readonly value: { readonly plain: TypeJson } | Nesting;
}

export interface Nesting {
  readonly collection: 'single' | 'list' | 'set' | 'map';
  readonly isBlock: boolean;
  /** A list of at most one block, which is given as the block itself. */
  readonly isAtMostOne: boolean;
  readonly fields: readonly Field[];
}

export function fieldsOf({ attributes = {}, block_types: blocks = {} }: BlockJson): Field[] {
  const nested = Object.entries(blocks).map(
    ([name, { block, nesting_mode: mode, min_items: least = 0, max_items: most }]): Field => {
      const value = { collection: collectionOf(mode), isBlock: true, isAtMostOne: most === 1, fields: fieldsOf(block) };
      const { description, deprecated } = block;
      return {
        name,
        description,
        deprecated,
        isRequired: least > 0,
        isSettable: true,
        isReadable: true,
        isSensitive: false,
        value,
      };
    },
  );
  return [...Object.entries(attributes).map(([name, attribute]) => fieldOf(name, attribute)), ...nested];
}

/** The dotted paths of the arguments that the engine does not store. */
export function writeOnlyPathsOf(fields: readonly Field[]): string[] {
  return fields.flatMap(({ name, isReadable, value }) => {
    if (!isReadable) return name;
    return 'plain' in value ? [] : writeOnlyPathsOf(value.fields).map((path) => `${name}.${path}`);
  });
}

function fieldOf(name: string, attribute: AttributeJson): Field {
  const {
    description,
    deprecated,
    required = false,
    optional = false,
    sensitive = false,
    type = 'dynamic',
    nested_type: nested,
  } = attribute;
  const isSettable = required || optional;
  const value = nested
    ? { collection: collectionOf(nested.nesting_mode), isBlock: false, isAtMostOne: false, fields: fieldsOf(nested) }
    : (objectsIn(type, isSettable) ?? { plain: type });
  return {
    name,
    description,
    deprecated,
    isRequired: required,
    isSettable,
    isReadable: !attribute.write_only,
    isSensitive: sensitive,
    value,
  };
}

/** An object type says nothing of which fields are needed, so each is optional. */
function objectsIn(type: TypeJson, isSettable: boolean): Nesting | undefined {
  if (typeof type === 'string') return undefined;
  const [kind, inner] = type;
  if (kind === 'object') {
    // A name with a capital would not map back, so all of this object stays as it is written.
    if (Object.keys(inner as object).some((name) => toProviderName(name) !== name)) return undefined;
    const fields = Object.entries(inner as Record<string, TypeJson>).map(([name, field]) =>
      fieldOf(name, { type: field, optional: isSettable }),
    );
    return { collection: 'single', isBlock: false, isAtMostOne: false, fields };
  }
  const item = kind === 'tuple' ? undefined : objectsIn(inner as TypeJson, isSettable);
  return item?.collection === 'single' ? { ...item, collection: collectionOf(kind) } : undefined;
}

function collectionOf(mode: string): Nesting['collection'] {
  return mode === 'list' || mode === 'set' || mode === 'map' ? mode : 'single';
}
