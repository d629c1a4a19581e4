/** The kinds of block that a provider declares. `prefix` is what `types` in `cdk.json` puts before a type. */
export const KINDS = [
  {
    title: 'resource',
    schemas: 'resource_schemas',
    prefix: '',
    folder: '',
    classPrefix: '',
    base: 'Resource',
    decorator: 'resource',
  },
  {
    title: 'data source',
    schemas: 'data_source_schemas',
    prefix: 'data.',
    folder: 'data/',
    classPrefix: 'Data',
    base: 'DataSource',
    decorator: 'dataSource',
  },
  {
    title: 'ephemeral resource',
    schemas: 'ephemeral_resource_schemas',
    prefix: 'ephemeral.',
    folder: 'ephemeral/',
    classPrefix: 'Ephemeral',
    base: 'EphemeralResource',
    decorator: 'ephemeral',
  },
  {
    title: 'action',
    schemas: 'action_schemas',
    prefix: 'action.',
    folder: 'actions/',
    classPrefix: 'Action',
    base: 'Action',
    decorator: 'action',
  },
] as const;

export type Kind = (typeof KINDS)[number];

export const FUNCTION_PREFIX = 'function.';
