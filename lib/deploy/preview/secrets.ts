import { EngineFailure, type EngineRoot } from '../../engine/root';
import type { ArgumentPreview } from '../../manifest/assembly';
import type { WaitingBlock } from './waiting';
import { HIDDEN } from '../../diagnostics/hidden';

/** A block, a nested block or an attribute of `providers schema -json`. */
export interface Schema {
  readonly sensitive?: boolean;
  readonly write_only?: boolean;
  readonly attributes?: Schemas;
  readonly block_types?: Schemas;
  readonly block?: Schema;
  readonly nested_type?: Schema;
  readonly nesting_mode?: string;
}
type Schemas = Readonly<Record<string, Schema>>;

interface ProviderSchemas {
  readonly provider_schemas?: Record<string, { resource_schemas?: Schemas; data_source_schemas?: Schemas }>;
}

const TERRAFORM_DATA: Schema = { block: { attributes: { input: {}, triggers_replace: {} } } };

/** Hides what the providers call secret. Their schemas are slow to get, so it asks only if it must. */
export async function withoutSchemaSecrets(blocks: readonly WaitingBlock[], root: EngineRoot): Promise<WaitingBlock[]> {
  const isBuiltIn = ({ address }: WaitingBlock): boolean => address.startsWith('terraform_data.');
  const needsSchemas = blocks.some((block) => !isBuiltIn(block) && block.arguments?.length);
  const providers = Object.values((needsSchemas ? await readSchemas(root) : {}).provider_schemas ?? {});
  return blocks.map((block) => {
    const [first = '', second = ''] = block.address.split('.');
    const found = providers.flatMap(
      (one) => (first === 'data' ? one.data_source_schemas?.[second] : one.resource_schemas?.[first]) ?? [],
    );
    // Two providers with one type between them leave no way to tell whose schema applies.
    const schema = isBuiltIn(block) ? TERRAFORM_DATA : found.length === 1 ? found[0] : undefined;
    return { ...block, arguments: block.arguments?.map((argument) => maskArgument(argument, schema)) };
  });
}

async function readSchemas(root: EngineRoot): Promise<ProviderSchemas> {
  try {
    const text = await root.succeed(['providers', 'schema', '-json']);
    return JSON.parse(text.slice(text.indexOf('{"'))) as ProviderSchemas;
  } catch (thrown) {
    if (thrown instanceof EngineFailure || thrown instanceof SyntaxError) return {};
    throw thrown;
  }
}

export function maskArgument(argument: ArgumentPreview, owner: Schema | undefined): ArgumentPreview {
  const { name, reads, value, hidden } = argument;
  if (hidden) return argument;
  const schema = owner && fieldsOf(owner).get(name);
  if (!schema) return { name, reads, hidden: 'unchecked' };
  const shown = masked(value, schema);
  return shown === HIDDEN ? { name, reads, hidden: 'sensitive' } : { name, reads, value: shown };
}

function fieldsOf(schema: Schema): Map<string, Schema> {
  const { attributes, block_types: blocks } = schema.block ?? schema.nested_type ?? {};
  return new Map(Object.entries({ ...attributes, ...blocks }));
}

const isSecret = (schema: Schema): boolean => schema.sensitive === true || schema.write_only === true;
const holdsSecret = (schema: Schema): boolean => isSecret(schema) || [...fieldsOf(schema).values()].some(holdsSecret);

function masked(value: unknown, schema: Schema | undefined, isItem = false): unknown {
  if (schema && !holdsSecret(schema)) return value;
  // A placeholder that stands for a whole block may quote the literals in it.
  if (!schema || isSecret(schema) || typeof value !== 'object' || value === null) return HIDDEN;
  if (Array.isArray(value)) return value.map((item) => masked(item, schema, true));
  const isMap = !isItem && (schema.nested_type ?? schema).nesting_mode === 'map';
  const fields = fieldsOf(schema);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, masked(item, isMap ? schema : fields.get(key), isMap)]),
  );
}
