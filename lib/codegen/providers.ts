import { StructureKind } from 'ts-morph';
import { Declarations } from './declarations';
import { printFile } from './printer';
import { fieldsOf, type BlockJson, type ProviderJson } from './schema';
import { className, documentation, Namer, pascalCase } from './spelling';
import type { ProviderSetting } from './settings';

export interface GeneratedFile {
  /** Relative to the folder of generated code, with forward slashes. */
  readonly path: string;
  readonly print: () => string;
}

/** One file for the provider, and one for each resource and data source that is wanted. Each imports only this package. */
export function providerFiles(
  setting: ProviderSetting,
  schema: ProviderJson,
  isWanted: (type: string) => boolean,
): GeneratedFile[] {
  const { name } = setting;
  const files: GeneratedFile[] = [
    { path: `${name}/provider.ts`, print: () => providerClass(setting, schema.provider?.block ?? {}) },
  ];
  for (const isData of [false, true]) {
    const namer = new Namer(isData ? [] : ['provider'], '-');
    for (const [type, { block }] of Object.entries(
      (isData ? schema.data_source_schemas : schema.resource_schemas) ?? {},
    )) {
      const short = type.replace(/^[^_]+_(?=.)/, '');
      // Named before the filter, so that a file's name does not depend on what else is wanted.
      const path = `${name}/${isData ? 'data/' : ''}${namer.take(short.replace(/[^A-Za-z0-9]/g, '-'))}.ts`;
      const own = isData ? `Data${pascalCase(short)}` : className(short, name);
      const owner = own === providerClassName(name) ? `${own}Resource` : own;
      if (isWanted(isData ? `data.${type}` : type))
        files.push({ path, print: () => blockClass(setting, { type, owner, isData }, block) });
    }
  }
  return files;
}

const providerClassName = (name: string): string => `${pascalCase(name)}Provider`;

const requirementOf = ({ name, source, version }: ProviderSetting): string =>
  Object.entries({ name, source, version })
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${JSON.stringify(value)}`))
    .join(', ');

function blockClass(
  setting: ProviderSetting,
  { type, owner, isData }: { type: string; owner: string; isData: boolean },
  block: BlockJson,
): string {
  const fields = fieldsOf(block);
  const declarations = new Declarations(owner);
  const args = declarations.argumentsOf(fields);
  const getAccessors = declarations.gettersOf(fields);
  const nested = declarations.layoutOf(fields);
  const options = `{ provider: { ${requirementOf(setting)} }${nested ? `, nested: ${nested}` : ''} }`;
  return printFile([
    ...declarations.statements,
    {
      kind: StructureKind.Class,
      name: owner,
      isExported: true,
      extends: `stagecraft.${isData ? 'DataSource' : 'Resource'}<${args}>`,
      docs: documentation(
        block.description,
        `The ${isData ? 'data source' : 'resource'} \`${type}\`.`,
        block.deprecated && '@deprecated',
      ),
      getAccessors,
    },
    // A plain call works whichever kind of decorators the project has.
    `stagecraft.${isData ? 'dataSource' : 'resource'}(${JSON.stringify(type)}, ${options})(${owner});`,
  ]);
}

function providerClass(setting: ProviderSetting, block: BlockJson): string {
  const owner = providerClassName(setting.name);
  const fields = fieldsOf(block);
  const declarations = new Declarations(owner);
  const args = declarations.argumentsOf(fields);
  const nested = declarations.layoutOf(fields);
  const parameters = [
    { name: 'scope', type: 'stagecraft.Construct' },
    { name: 'id', type: 'string' },
    {
      name: '{ alias, waitFor, ...config }',
      type: `stagecraft.Convertible<${args}> & Pick<stagecraft.ProviderProps, 'alias' | 'waitFor'>`,
      ...(!fields.some((field) => field.isRequired) && { initializer: '{}' }),
    },
  ];
  const statements = `super(scope, id, { ${requirementOf(setting)}, alias, waitFor, config${nested ? `, nested: ${nested}` : ''} });`;
  return printFile([
    ...declarations.statements,
    {
      kind: StructureKind.Class,
      name: owner,
      isExported: true,
      extends: 'stagecraft.Provider',
      docs: documentation(block.description),
      ctors: [{ parameters, statements }],
    },
  ]);
}
