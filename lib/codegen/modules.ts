import { StructureKind } from 'ts-morph';
import { EvaluationError, recover } from '../expr/values/evaluation-error';
import type { Expr } from '../expr/syntax/node';
import { parseType } from '../expr/values/parse-type';
import type { HclBlock } from '../frontend/hcl/files';
import { attributeOf, type HclModule } from '../frontend/hcl/module';
import { printFile } from './printer';
import { toTypeJson } from './schema';
import type { ModuleSetting } from './settings';
import { className, documentation, Namer, pascalCase, property, typeText } from './spelling';

/** Every object has these, so an argument that was left out would seem to be given. */
const INHERITED = Object.getOwnPropertyNames(Object.prototype);
const MEMBERS = [...INHERITED, 'node', 'with', 'attr', 'output'];
const RESULTS: readonly (readonly [RegExp, string])[] = [
  [/^(format|join|tostring|jsonencode|yamlencode|lower|upper|replace|cidrsubnet|cidrhost|base64encode)$/, 'string'],
  [/^(length|tonumber|sum|min|max)$/, 'number'],
  [/^(split|keys|compact|sort|formatlist|cidrsubnets)$/, 'string[]'],
  [/^(concat|values|flatten|distinct|tolist|slice)$/, 'any[]'],
];

/** A class whose arguments are the module's variables, and whose getters are its outputs. */
export function moduleFile({ name, source, version }: ModuleSetting, module: HclModule): string {
  const owner = className(name, 'module');
  const variables = named(module.all('variable'), INHERITED);
  const properties = variables.map(({ block, member }) => {
    const isOptional = attributeOf(block, 'default') !== undefined;
    const type = `stagecraft.Input<${variableType(block)}${isOptional ? ' | null' : ''}>`;
    return { name: property(member), type, hasQuestionToken: isOptional, isReadonly: true, docs: docsOf(block) };
  });
  const getAccessors = named(module.all('output'), MEMBERS).map(({ block, own, member }) => ({
    name: property(member),
    returnType: `stagecraft.Token<${typeOfValue(attributeOf(block, 'value')?.expr(), module)}>`,
    docs: docsOf(block),
    statements: `return this.output(${JSON.stringify(own)}${isSensitive(block) ? ', { sensitive: true }' : ''});`,
  }));
  const inputs = variables
    .map(({ own, member }) => `[${JSON.stringify(own)}]: args[${JSON.stringify(member)}]`)
    .join(', ');
  const parameters = [
    { name: 'scope', type: 'stagecraft.Construct' },
    { name: 'id', type: 'string' },
    {
      name: variables.length > 0 ? 'args' : '_args',
      type: `${owner}Args`,
      ...(properties.every((one) => one.hasQuestionToken) && { initializer: '{}' }),
    },
    { name: 'options', type: 'stagecraft.ModuleOptions', hasQuestionToken: true },
  ];
  const statements = `super(scope, id, { ${JSON.stringify({ source, version }).slice(1, -1)}, inputs: { ${inputs} } }, options);`;
  return printFile([
    { kind: StructureKind.Interface, name: `${owner}Args`, isExported: true, properties },
    {
      kind: StructureKind.Class,
      name: owner,
      isExported: true,
      extends: 'stagecraft.Module',
      ctors: [{ parameters, statements }],
      getAccessors,
    },
  ]);
}

/** A module's names follow no rule, so the class keeps each one beside its camelCase. */
function named(
  blocks: readonly HclBlock[],
  members: readonly string[],
): { block: HclBlock; own: string; member: string }[] {
  const namer = new Namer();
  return blocks.map((block) => {
    const [own = ''] = block.labels;
    const camelCase = pascalCase(own).replace(/^./, (letter) => letter.toLowerCase()) || own;
    return { block, own, member: namer.take(members.includes(camelCase) ? `${camelCase}Attribute` : camelCase) };
  });
}

const isSensitive = (block: HclBlock): boolean => attributeOf(block, 'sensitive')?.literal() === 'true';
const docsOf = (block: HclBlock): string[] =>
  documentation(attributeOf(block, 'description')?.literal(), isSensitive(block) && 'Sensitive.');

function variableType(block: HclBlock | undefined): string {
  const type = recover(() => parseType(attributeOf(block, 'type')?.text ?? 'any'));
  return type instanceof EvaluationError ? 'unknown' : typeText(toTypeJson(type));
}

/** An output declares no type, so it has one only where the form of its value shows it. */
function typeOfValue(value: Expr | undefined, module: HclModule): string {
  switch (value?.kind) {
    case 'literal':
      return value.value === null ? 'any' : typeof value.value;
    case 'template':
      return 'string';
    case 'for':
      return value.key
        ? `Record<string, ${value.grouped ? 'any[]' : typeOfValue(value.value, module)}>`
        : `${typeOfValue(value.value, module)}[]`;
    case 'tuple':
      return 'any[]';
    case 'call':
      return RESULTS.find(([names]) => names.test(value.name))?.[1] ?? 'any';
    case 'index': {
      const name = value.key.kind === 'literal' ? String(value.key.value) : '';
      const isVariable = value.collection.kind === 'reference' && value.collection.attribute === 'var';
      if (isVariable) return variableType(module.find(`var.${name}`)).replace(/^unknown$/, 'any');
      return name === 'id' || name === 'arn' ? 'string' : 'any';
    }
    default:
      return 'any';
  }
}
