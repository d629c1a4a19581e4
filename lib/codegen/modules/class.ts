import { StructureKind } from 'ts-morph';
import type { Module, OutputRecord, VariableRecord } from '../../program/program';
import { ANY, fromEngineType, partsOf, type StaticType } from '../infer/types';
import { printFile } from '../printer';
import type { ModuleSetting } from '../settings';
import { className, documentation, property } from '../spelling';
import { inputMembersOf, outputMembersOf } from './members';
import { TypeNames, wrappedDocumentation } from './type-names';

/**
 * A class whose arguments are the module's variables, and whose getters are its outputs.
 * The getters tell synthesis no type, since the engine may install another version of the module.
 */
export function moduleFile(
  { name, source, version }: ModuleSetting,
  module: Module,
  outputTypes: ReadonlyMap<OutputRecord, StaticType>,
): string {
  const owner = className(name, 'module');
  const types = new TypeNames(owner);
  const variables = inputMembersOf(module);
  const properties = variables.map(({ block, member }) => {
    const isOptional = block.default !== undefined;
    const declared = types.ofInput(block.name, fromEngineType(block.type, 'caller'));
    const type = `stagecraft.Input<${declared}${isOptional ? ' | null' : ''}>`;
    return { name: property(member), type, hasQuestionToken: isOptional, isReadonly: true, docs: docsOf(block) };
  });
  const getAccessors = outputMembersOf(module).map(({ block, own, member }) => {
    const type = outputTypes.get(block) ?? ANY;
    const isMarked = partsOf(type).some(({ kind }) => kind === 'number' || kind === 'bool');
    const read = `this.output(${JSON.stringify(own)}${block.sensitive ? ', { sensitive: true }' : ''})`;
    return {
      name: property(member),
      returnType: `stagecraft.Token<${types.ofOutput(own, type)}>${isMarked ? ' & stagecraft.ModuleOutput' : ''}`,
      docs: docsOf(block),
      statements: `return ${read}${isMarked ? ' as never' : ''};`,
    };
  });
  const inputs = variables.map(({ own, member }) => `    [${JSON.stringify(own)}]: args[${JSON.stringify(member)}],`);
  const parameters = [
    { name: 'scope', type: 'stagecraft.Construct' },
    { name: 'id', type: 'string' },
    {
      name: variables.length > 0 ? 'args' : '_args',
      type: `stagecraft.Convertible<${owner}Args>`,
      ...(properties.every((one) => one.hasQuestionToken) && { initializer: '{}' }),
    },
    { name: 'options', type: 'stagecraft.ModuleOptions', hasQuestionToken: true },
  ];
  const statements = [
    'super(scope, id, {',
    `  source: ${JSON.stringify(source)},`,
    ...(version === undefined ? [] : [`  version: ${JSON.stringify(version)},`]),
    ...['  inputs: {', ...inputs, '  },'],
    '}, options);',
  ].join('\n');
  return printFile([
    ...types.statements,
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

const docsOf = (block: VariableRecord | OutputRecord): string[] =>
  wrappedDocumentation(
    block.description,
    block.sensitive && 'Sensitive.',
    ...documentation(block.deprecated).map((text) => `@deprecated ${text}`),
  );
