import path from 'node:path';
import groupBy from 'lodash/groupBy';
import { StructureKind } from 'ts-morph';
import { Namer } from '../../codegen/spelling';
import type { FileSite } from '../../diagnostics/site';
import { byPlace, components, type Order, type Statement } from '../source/order';
import { namedIn } from '../source/reads';
import type { Project } from './context';
import { SourceFile, type ClassNames } from './file';
import { capitalised, identifierOf, Identifiers } from './identifiers';
import { ModulePrinter } from './module';
import { settingsReadBy, settingsText, stackPropsText } from './stack-settings';

export const STACK_FILE = 'stack';
export const MOVES_FILE = 'moves';
const PARTS_FOLDER = 'resources';

/** The statements of one `.tf` file, or of several that read each other. They become one function. */
interface Part {
  readonly sources: readonly string[];
  readonly statements: readonly Statement[];
}

const fileOf = ({ site }: Statement): string => (site as FileSite).file;

/** Each after those that it reads. */
function partsOf({ statements, reads }: Order): Part[] {
  const byFile = groupBy(statements, fileOf);
  const next = (file: string): string[] => [
    ...new Set(byFile[file]?.flatMap((one) => reads.get(one) ?? []).map(fileOf)),
  ];
  return components(Object.keys(byFile).sort(), next).map((sources) => ({
    sources: sources.sort(),
    statements: components(
      statements.filter((one) => sources.includes(fileOf(one))).sort(byPlace),
      (one) => reads.get(one) ?? [],
    ).flat(),
  }));
}

export interface StackOptions {
  readonly className: string;
  readonly identifiers: Identifiers;
  readonly classNames: ClassNames;
  readonly hasMoves: boolean;
}

/** The stack's own file and those of its parts, by their names. */
export function printStack(
  project: Project,
  { className, identifiers, classNames, hasMoves }: StackOptions,
): Map<string, string> {
  const { source } = project;
  const readBySettings = namedIn(settingsReadBy(source));
  const printer = new ModulePrinter(project, source.root, false, readBySettings);
  const { order, comments } = printer;
  const stack = new SourceFile(STACK_FILE, classNames);
  const texts = new Map<string, string>();
  const folder = source.folders.at(source.directory);
  const header = folder
    .blocksOf('terraform')
    .map(({ site }) => comments.around(site))
    .join('');
  const fileNames = new Namer([], '-');
  const inConstructor = new Identifiers(identifiers);
  const all = partsOf(order);
  const parts = (all.length > 1 ? all : []).map((part) => {
    const stems = part.sources.map((file) => path.basename(file).replace(/\.(tf|tofu)(\.json)?$/, ''));
    const stem = stems.find((one) => one === 'main') ?? stems[0] ?? '';
    const title = capitalised(identifierOf(stem));
    return {
      ...part,
      file: new SourceFile(`${PARTS_FOLDER}/${fileNames.take(stem.replace(/[^\p{L}\p{N}_-]/gu, '-'))}`, classNames),
      holder: inConstructor.take(identifierOf(stem), identifierOf(`${stem}_part`)),
      add: identifiers.take(`add${title}`),
      type: identifiers.take(`${title}Part`),
    };
  });
  const homeOf = (statement: Statement): (typeof parts)[number] | undefined =>
    parts.find(({ sources }) => sources.includes(fileOf(statement)));
  const readsOf = ({ statements }: Part): Statement[] => statements.flatMap((one) => order.reads.get(one) ?? []);

  const calls = parts.map((part) => {
    const { file, holder, add, type } = part;
    const needed = parts.filter((other) => other !== part && readsOf(part).some((one) => homeOf(one) === other));
    const own = new Identifiers(identifiers);
    for (const other of needed) own.take(other.holder);
    printer.name(part.statements, own);
    const wanted = new Set([...parts.filter((other) => other !== part).flatMap(readsOf), ...readBySettings]);
    const given = part.statements.filter((one) => wanted.has(one)).map((one) => printer.nameOf(one));
    const holderOf = (statement: Statement): string | undefined =>
      homeOf(statement) === part ? undefined : homeOf(statement)?.holder;
    const body = printer.print(part.statements, { file, scope: 'stack', identifiers: own, holderOf });
    const parameters = [
      { name: 'stack', type: file.use('Stack', true) },
      ...needed.map((other) => ({ name: other.holder, type: file.useFrom(other.file.name, other.type, true) })),
    ];
    const finish = (): void => {
      const rest = part.sources.map((one) => comments.between(one)).join('');
      const statements = `${body}${rest}${given.length > 0 ? `return { ${given.join(', ')} };` : ''}`;
      const alias = given.length > 0 ? [`export type ${type} = ReturnType<typeof ${add}>;`] : [];
      texts.set(
        file.name,
        file.print([...alias, { kind: StructureKind.Function, name: add, isExported: true, parameters, statements }]),
      );
    };
    const call = `${stack.useFrom(file.name, add)}(${['this', ...needed.map((other) => other.holder)].join(', ')});\n`;
    return { text: given.length > 0 ? `const ${holder} = ${call}` : call, finish };
  });

  if (parts.length === 0) printer.name(order.statements, inConstructor);
  const place = {
    file: stack,
    scope: 'this',
    identifiers: inConstructor,
    holderOf: (statement: Statement) => homeOf(statement)?.holder,
  };
  const body =
    parts.length > 0 ? `${calls.map(({ text }) => text).join('')}\n` : printer.print(order.statements, place);
  const settings = settingsText(printer.contextAt(place, { source: undefined }));
  for (const { finish } of calls) finish();
  const statements = [
    `${header}super(scope, id, ${stackPropsText(source)});\n\n`,
    body,
    settings,
    hasMoves
      ? `new ${stack.use('Moved')}(this, '${printer.ids.take('moved_from_modules')}', ${stack.useFrom(MOVES_FILE, 'movesFromModules')});\n`
      : '',
    ...[...folder.files.keys()].map((file) => comments.between(file)),
  ].join('');
  const parameters = [
    { name: 'scope', type: stack.use('Construct', true) },
    { name: 'id', type: 'string' },
  ];
  const declaration = {
    name: className,
    isExported: true,
    extends: stack.use('Stack'),
    ctors: [{ parameters, statements }],
  };
  return texts.set(STACK_FILE, stack.print([{ kind: StructureKind.Class, ...declaration }]));
}
