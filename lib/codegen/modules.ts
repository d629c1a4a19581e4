import { StructureKind } from 'ts-morph';
import type { Expr } from '../expr/syntax/node';
import type { Module, OutputRecord, VariableRecord } from '../program/program';
import { declarationOf } from '../program/records';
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
export function moduleFile({ name, source, version }: ModuleSetting, module: Module): string {
  const owner = className(name, 'module');
  const variables = named(module.variables, INHERITED);
  const properties = variables.map(({ block, member }) => {
    const isOptional = block.default !== undefined;
    const type = `stagecraft.Input<${variableType(block)}${isOptional ? ' | null' : ''}>`;
    return { name: property(member), type, hasQuestionToken: isOptional, isReadonly: true, docs: docsOf(block) };
  });
  const getAccessors = named(module.outputs, MEMBERS).map(({ block, own, member }) => ({
    name: property(member),
    returnType: `stagecraft.Token<${typeOfValue(block.value)}>`,
    docs: docsOf(block),
    statements: `return this.output(${JSON.stringify(own)}${block.sensitive ? ', { sensitive: true }' : ''});`,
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
function named<Block extends VariableRecord | OutputRecord>(
  blocks: readonly Block[],
  members: readonly string[],
): { block: Block; own: string; member: string }[] {
  const namer = new Namer();
  return blocks.map((block) => {
    const own = block.name;
    const camelCase = pascalCase(own).replace(/^./, (letter) => letter.toLowerCase()) || own;
    return { block, own, member: namer.take(members.includes(camelCase) ? `${camelCase}Attribute` : camelCase) };
  });
}

const docsOf = (block: VariableRecord | OutputRecord): string[] =>
  documentation(block.description, block.sensitive && 'Sensitive.');

const variableType = ({ type }: VariableRecord): string => typeText(toTypeJson(type));

/** An output declares no type, so it has one only where the form of its value shows it. */
function typeOfValue(value: Expr | undefined): string {
  switch (value?.kind) {
    case 'literal':
      return value.value === null ? 'any' : typeof value.value;
    case 'template':
      return 'string';
    case 'for':
      return value.key
        ? `Record<string, ${value.grouped ? 'any[]' : typeOfValue(value.value)}>`
        : `${typeOfValue(value.value)}[]`;
    case 'tuple':
      return 'any[]';
    case 'call':
      return RESULTS.find(([names]) => names.test(value.name))?.[1] ?? 'any';
    case 'reference': {
      const declared = declarationOf(value.target);
      return declared?.kind === 'variable' ? variableType(declared).replace(/^unknown$/, 'any') : 'any';
    }
    case 'index': {
      const name = value.key.kind === 'literal' ? String(value.key.value) : '';
      return name === 'id' || name === 'arn' ? 'string' : 'any';
    }
    default:
      return 'any';
  }
}
