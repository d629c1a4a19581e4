import { StructureKind } from 'ts-morph';
import { fromEngineType } from '../../codegen/infer/types';
import { inputMembersOf, outputMembersOf } from '../../codegen/modules/members';
import { wrappedDocumentation } from '../../codegen/modules/type-names';
import { property } from '../../codegen/spelling';
import type { Module } from '../../program/program';
import { typeText } from './code';
import type { Project } from './context';
import type { SourceFile } from './file';
import { Identifiers } from './identifiers';
import { ModulePrinter } from './module';

export interface ConstructClass {
  readonly name: string;
  readonly file: string;
  /** Lowered by itself, so that it suits every call. */
  readonly module: Module;
  readonly takesProviders: boolean;
}

/** A local module as a class: its variables are the props, and its outputs the fields. */
export function printConstructClass(
  project: Project,
  own: ConstructClass,
  file: SourceFile,
  outer: Identifiers,
): string {
  const { name, module, takesProviders } = own;
  const printer = new ModulePrinter(project, module, takesProviders);
  const identifiers = new Identifiers(outer);
  printer.name(printer.order.statements, identifiers);
  const body = printer.print(printer.order.statements, { file, scope: 'this', identifiers });
  const files = [...project.source.folders.at(module.directory ?? '').files.keys()];
  const properties = inputMembersOf(module).map(({ block, member }) => ({
    name: property(member),
    type: `${file.use('Input', true)}<${typeText(fromEngineType(block.type, 'caller'), 'unknown')}${block.default ? ' | null' : ''}>`,
    hasQuestionToken: block.default !== undefined,
    isReadonly: true,
    docs: wrappedDocumentation(block.description, block.deprecated && '@deprecated'),
  }));
  const parameters = [
    { name: 'scope', type: file.use('Construct') },
    { name: 'id', type: 'string' },
    {
      name: properties.length > 0 ? 'props' : '_props',
      type: `${file.use('Convertible', true)}<${name}Props>`,
      ...(properties.every(({ hasQuestionToken }) => hasQuestionToken) && { initializer: '{}' }),
    },
    ...(takesProviders
      ? [{ name: 'providers', type: `Record<string, ${file.use('Provider', true)}>`, initializer: '{}' }]
      : []),
  ];
  return file.print([
    { kind: StructureKind.Interface, name: `${name}Props`, isExported: true, properties },
    {
      kind: StructureKind.Class,
      name,
      isExported: true,
      extends: 'Construct',
      properties: outputMembersOf(module).map(({ block, member }) => ({
        name: property(member),
        isReadonly: true,
        docs: wrappedDocumentation(block.description, block.deprecated && '@deprecated'),
      })),
      ctors: [
        {
          parameters,
          statements: `super(scope, id);\n\n${body}${files.map((one) => printer.comments.between(one)).join('')}`,
        },
      ],
    },
  ]);
}
