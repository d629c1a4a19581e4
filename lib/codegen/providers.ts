import { StructureKind } from 'ts-morph';
import { Declarations } from './declarations';
import { functionsFile } from './functions';
import { FUNCTION_PREFIX, KINDS, type Kind } from './kinds';
import { printFile } from './printer';
import { fieldsOf, writeOnlyPathsOf, type BlockJson, type ProviderJson } from './schema';
import { className, documentation, Namer, pascalCase } from './spelling';
import type { ProviderSetting } from './settings';

export interface GeneratedFile {
  /** Relative to the folder of generated code, with forward slashes. */
  readonly path: string;
  /** Of a class: its name, and its type as `types` in `cdk.json` has it. The provider's own class has no type. */
  readonly declares?: { readonly className: string; readonly type?: string; readonly block: BlockJson };
  readonly print: () => string;
}

/** One file for the provider, one for each type that is wanted, and one for the functions. Each imports only this package. */
export function providerFiles(
  setting: ProviderSetting,
  schema: ProviderJson,
  isWanted: (type: string) => boolean,
): GeneratedFile[] {
  const { name } = setting;
  const own = { className: providerClassName(name), block: schema.provider?.block ?? {} };
  const files: GeneratedFile[] = [
    { path: `${name}/provider.ts`, declares: own, print: () => providerClass(setting, own.block) },
  ];
  const topLevel = new Namer(['provider'], '-');
  for (const kind of KINDS) {
    const namer = kind.folder ? new Namer([], '-') : topLevel;
    for (const [type, { block }] of Object.entries(schema[kind.schemas] ?? {})) {
      const short = type.replace(/^[^_]+_(?=.)/, '');
      // Named before the filter, so that a file's name does not depend on what else is wanted.
      const path = `${name}/${kind.folder}${namer.take(short.replace(/[^A-Za-z0-9]/g, '-'))}.ts`;
      const wish = kind.classPrefix ? kind.classPrefix + pascalCase(short) : className(short, name);
      const owner = wish === own.className ? `${wish}Resource` : wish;
      const declares = { className: owner, type: kind.prefix + type, block };
      if (isWanted(declares.type))
        files.push({ path, declares, print: () => blockClass(setting, { type, owner, kind }, block) });
    }
  }
  const functions = Object.entries(schema.functions ?? {}).filter(([one]) => isWanted(FUNCTION_PREFIX + one));
  if (functions.length > 0) {
    // Named last, so that a resource of that name keeps its file.
    const path = `${name}/${topLevel.take('functions')}.ts`;
    files.push({ path, print: () => functionsFile(`{ ${requirementOf(setting)} }`, functions) });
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
  { type, owner, kind }: { type: string; owner: string; kind: Kind },
  block: BlockJson,
): string {
  const fields = fieldsOf(block);
  const declarations = new Declarations(owner);
  const args = declarations.argumentsOf(fields);
  // Nothing can refer to an action's arguments.
  const getAccessors = kind.base === 'Action' ? [] : declarations.gettersOf(fields);
  const nested = declarations.layoutOf(fields);
  const writeOnly = writeOnlyPathsOf(fields);
  const options = [
    `provider: { ${requirementOf(setting)} }`,
    ...(nested ? [`nested: ${nested}`] : []),
    ...(writeOnly.length > 0 ? [`writeOnly: ${JSON.stringify(writeOnly)}`] : []),
  ];
  return printFile([
    ...declarations.statements,
    {
      kind: StructureKind.Class,
      name: owner,
      isExported: true,
      extends: `stagecraft.${kind.base}<${args}>`,
      docs: documentation(block.description, `The ${kind.title} \`${type}\`.`, block.deprecated && '@deprecated'),
      getAccessors,
    },
    // A plain call works whichever kind of decorators the project has.
    `stagecraft.${kind.decorator}(${JSON.stringify(type)}, { ${options.join(', ')} })(${owner});`,
  ]);
}

function providerClass(setting: ProviderSetting, block: BlockJson): string {
  const owner = providerClassName(setting.name);
  const fields = fieldsOf(block);
  const declarations = new Declarations(owner);
  const args = declarations.argumentsOf(fields);
  const nested = declarations.layoutOf(fields);
  const given = `stagecraft.Convertible<${args}>`;
  const forEach = `stagecraft.ProviderForEach<${given}>`;
  const hasRequired = fields.some((field) => field.isRequired);
  // A required argument may come from the `forEach` instead.
  const config = hasRequired
    ? `((${given} & { readonly forEach?: undefined }) | (Partial<${given}> & { readonly forEach: ${forEach} }))`
    : `${given} & { readonly forEach?: ${forEach} }`;
  const parameters = [
    { name: 'scope', type: 'stagecraft.Construct' },
    { name: 'id', type: 'string' },
    {
      name: '{ alias, forEach, waitFor, ...config }',
      type: `${config} & Pick<stagecraft.ProviderProps, 'alias' | 'waitFor'>`,
      ...(!hasRequired && { initializer: '{}' }),
    },
  ];
  const statements = `super(scope, id, { ${requirementOf(setting)}, alias, forEach, waitFor, config${nested ? `, nested: ${nested}` : ''} });`;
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
