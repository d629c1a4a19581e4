import { toMemberName } from '../../address/names';
import { ANY, fromEngineType, NUMBER } from '../../codegen/infer/types';
import { inputMembersOf } from '../../codegen/modules/members';
import { error } from '../../diagnostics/diagnostic';
import { textIn, type Expr } from '../../expr/syntax/node';
import { spansIn } from '../../frontend/hcl/lower/bodies';
import { entriesOf } from '../../frontend/hcl/lower/settings';
import { reject } from '../../frontend/hcl/read/syntax';
import type { BlockRecord, ProviderRecord } from '../../program/program';
import { verbatimTriggersOf } from '../source/dependencies';
import { innerIdOf } from '../source/ids';
import { argumentsOf } from '../source/paths';
import { toggleIn } from '../source/reads';
import { printField, printTyped } from './arguments';
import { isRemoteStateClass } from './built-in';
import { nestedIn, parameterIn, parametersFor } from './callbacks';
import { keyText, listText, objectText, quoted } from './code';
import type { Context } from './context';
import { isAll, isWhen, perInstanceOf, projected } from './instances';
import { entryText, marked, membersText } from './marked';
import { dependenciesText, optionsText, providersText } from './options';

/** The expression that makes a resource, a data source or a module call. `late` are the inputs that are given afterwards. */
export function printBlock(context: Context, block: BlockRecord, late: readonly string[], isNested = false): string {
  const { repeat } = block;
  const id = context.ids.of(block);
  const needsName = context.module === context.source.root && (isNested || repeat !== undefined || id !== block.name);
  const logicalId = needsName ? block.name : undefined;
  if (!repeat) {
    const { made, after } = construction(context, block, id, logicalId, late);
    return [made, ...after(context.codeOf(block).text)].join(';\n');
  }
  const readers = perInstanceOf(block, context);
  const toggle = isWhen(block, context) ? toggleIn(repeat.source) : undefined;
  const { source } = repeat;
  const over = toggle
    ? context.print(toggle, { kind: 'bool' })
    : isAll(source)
      ? marked(context, () => projected(context, source, repeat, readers))
      : context.print(source, repeat.kind === 'count' ? NUMBER : undefined);
  const wishes = { key: repeat.kind === 'count' ? 'index' : 'key', value: 'value' };
  const { inner, key, value } = parametersFor(context, repeat, readers, wishes);
  const parameters = repeat.kind !== 'forEach' ? [key] : key || !value.startsWith('_') ? [value, key] : [];
  const { made, after } = construction({ ...inner, scope: 'scope' }, block, innerIdOf(block), logicalId, late);
  const name = parameterIn(nestedIn(inner), 'instance');
  const body =
    after(name).length > 0
      ? `const ${name} = ${[made, ...after(name)].join(';\n')};\nreturn ${name};`
      : `return ${made};`;
  const build = `(${['scope', ...parameters].filter(Boolean).join(', ')}) => {\n${body}\n}`;
  const args = [context.scope, quoted(id), over.text, build, ...(repeat.kind === 'when' ? ['{ enabled: true }'] : [])];
  return `${context.use(toggle ? 'when' : repeat.kind)}(${args.join(', ')})`;
}

/** Whether the construct is named again after it is made. */
export const isNamedAgain = (context: Pick<Context, 'source' | 'module'>, block: BlockRecord): boolean =>
  !block.repeat &&
  (verbatimTriggersOf(block, context.source.folders.syntaxOf(block), context.module) !== undefined ||
    (context.source.inlining.classOf(block) !== undefined && context.module.dependencies.has(block)));

function construction(
  outer: Context,
  block: BlockRecord,
  id: string,
  logicalId: string | undefined,
  late: readonly string[],
): { made: string; after: (name: string) => string[] } {
  const context = { ...outer, current: { statement: block } };
  const inlined = context.constructOf(block);
  const [name, ...args] = classAndArguments(context, block, late);
  const last = inlined ? providersText(context, block) : optionsText(context, block, logicalId);
  const given = [context.scope, quoted(id), ...args, last].filter((text) => text !== undefined);
  if (given.at(-1) === '{}') given.pop();
  const triggers = verbatimTriggersOf(block, context.source.folders.syntaxOf(block), context.module);
  const awaited = inlined ? dependenciesText(context, block) : [];
  return {
    made: `new ${name}(${given.join(', ')})`,
    after: (own) => [
      ...(awaited.length > 0 ? [`${own}.node.addDependency(${awaited.join(', ')})`] : []),
      ...(triggers
        ? [
            `${context.use('blockOf')}(${own})?.override('lifecycle.replace_triggered_by', ${listText(triggers.map(quoted)) ?? '[]'})`,
          ]
        : []),
    ],
  };
}

function classAndArguments(context: Context, block: BlockRecord, late: readonly string[]): [string, ...string[]] {
  const args = argumentsOf(block, context.source.directory);
  const generated = context.constructOf(block) ?? context.source.catalogue.classOf(block);
  if (block.call && generated) return [context.useClass(generated), inputsText(context, block, late)];
  const { fields } = generated ?? {};
  if (generated && fields) return [context.useClass(generated), bodyText(context, block, args)];
  const plain = (nameOf: (name: string) => string): string =>
    argumentsText(context, block, args, (name, value) => entryText(nameOf(name), context.print(value)));
  if (block.type === 'terraform_data') return [context.use('TerraformData'), plain(toMemberName)];
  if (!isRemoteStateClass(block)) return [context.use('RawDataSource'), quoted(block.type), plain((name) => name)];
  const config = entriesOf(args.get('config')).map(([name, value]) => entryText(name, context.print(value)));
  const backend = objectText({ type: quoted(textIn(args.get('backend')) ?? ''), config: `{ ${config.join(', ')} }` });
  const [workspace, defaults] = ['workspace', 'defaults']
    .map((name) => args.get(name))
    .map((value) => value && context.print(value).text);
  return [`${context.use('RemoteState')}<any>`, objectText({ backend, workspace, defaults })];
}

/** The arguments of a resource, a data source or a provider. */
export function bodyText(context: Context, owner: BlockRecord | ProviderRecord, args: BlockRecord['args']): string {
  const { fields = new Map() } = context.source.catalogue.classOf(owner) ?? {};
  return argumentsText(context, owner, args, (name, value, inner) =>
    entryText(toMemberName(name), printField(inner, value, name, fields)),
  );
}

function inputsText(context: Context, block: BlockRecord, late: readonly string[]): string {
  const { module, unread } = block.call ?? {};
  if (!module) return reject({ source: unread?.source }, unread?.message ?? '', unread?.fix ?? '');
  const members = new Map(inputMembersOf(module).map((member) => [member.own, member]));
  const isInlined = context.constructOf(block) !== undefined;
  return argumentsText(context, block, block.args, (name, value, inner) => {
    const { member = name, block: variable } = members.get(name) ?? {};
    const fix =
      'Remove it, or rename it to one of the variables that the module declares. The engine refuses this too.';
    if (!variable) context.findings.push(error(inner.site, `${block.address} has no variable "${name}".`, fix));
    if (late.includes(name)) return variable?.default ? undefined : `${keyText(member)}: undefined as never`;
    const type = variable ? fromEngineType(variable.type, 'caller') : ANY;
    return entryText(member, isInlined ? inner.print(value, type) : printTyped(inner, value, type));
  });
}

function argumentsText(
  context: Context,
  owner: BlockRecord | ProviderRecord,
  args: BlockRecord['args'],
  print: (name: string, value: Expr, inner: Context) => string | undefined,
): string {
  const syntax = context.source.folders.syntaxOf(owner);
  const members = [...args].map(
    ([name, value]) =>
      () =>
        print(name, value, { ...context, site: syntax.attributes.get(name)?.site ?? syntax.site }),
  );
  const spans = spansIn(syntax, args.keys());
  // The comments of `count` and the other meta-arguments go above the whole statement.
  const [starts, ends] = [spans.members.map(({ start }) => start || Infinity), spans.members.map(({ end }) => end)];
  const before = [...syntax.attributes.values()]
    .map(({ site }) => site.end ?? 0)
    .filter((end) => end < Math.min(...starts));
  const lineEnd = (offset: number): number => context.comments.lineEnd(syntax.site.file, offset);
  const [start, end] = [
    Math.min(lineEnd(Math.max(spans.start, ...before)), ...starts),
    Math.min(lineEnd(Math.max(0, ...ends)), spans.end),
  ];
  return membersText(context, '{}', members, args.size > 0 ? { ...spans, start, end } : undefined);
}
