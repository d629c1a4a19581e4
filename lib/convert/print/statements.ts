import { toMemberName } from '../../address/names';
import { fromEngineType, type StaticType } from '../../codegen/infer/types';
import { inputMembersOf, outputMembersOf } from '../../codegen/modules/members';
import type { ProviderSetting } from '../../codegen/settings';
import { hasDynamic } from '../../expr/values/type';
import type { CheckRecord, OutputRecord, ProviderRecord, VariableRecord } from '../../program/program';
import { innerIdOf } from '../source/ids';
import type { Statement } from '../source/order';
import { printTyped } from './arguments';
import { bodyText, printBlock } from './blocks';
import { mayReadSecret } from './built-in';
import { arrow, nestedIn, parameterIn, parametersFor } from './callbacks';
import {
  listText,
  literalCode,
  memberText,
  objectText,
  plainCode,
  quoted,
  tokenCode,
  typeText,
  type Code,
} from './code';
import { asToken, type Context } from './context';
import { withoutMarks } from './marks';
import { conditionsText, dependenciesText } from './options';

const textOf = (text: string | undefined): string | undefined =>
  text === undefined ? undefined : literalCode(text).text;

/** The expression that a statement evaluates, and declares a constant for if another reads it. */
export function printStatement(context: Context, statement: Statement, late: readonly string[]): Code {
  switch (statement.kind) {
    case 'variable':
      return printVariable(context, statement);
    case 'local': {
      const code = context.print(statement.value);
      // The compiler would wait for the items that are pushed to it.
      return /^\[\s*\]$/.test(withoutMarks(code.text).replace(/\/\/.*/g, ''))
        ? plainCode(`${code.text} as never[]`)
        : code;
    }
    case 'provider':
      return plainCode(printProvider(context, statement));
    case 'output':
      return plainCode(printOutput(context, statement));
    case 'input': {
      const { block, name } = statement;
      const value = block.args.get(name);
      const given = value && context.print(value).text;
      return plainCode(
        `${context.use('blockOf')}(${context.codeOf(block).text})?.set(${quoted(name)}, ${given ?? ''})`,
      );
    }
    case undefined:
      return plainCode(printCheck(context, statement));
    default:
      return plainCode(printBlock(context, statement, late));
  }
}

function printVariable(context: Context, variable: VariableRecord): Code {
  const { name, type, typeText: written, validations } = variable;
  const { attributes } = context.source.folders.syntaxOf(variable);
  const [declared, fallback] = [attributes.get('type')?.site, attributes.get('default')];
  // The comments in a type stay in its text.
  if (declared) context.comments.between(declared.file, declared.start, declared.end);
  const inner = nestedIn(context);
  const current = { statement: variable, name: parameterIn(inner, 'value') };
  const conditions = conditionsText({ ...inner, current }, validations);
  const wanted: StaticType = fromEngineType(type, 'caller');
  const props = {
    type: textOf(written?.replace(/^(list|map)$/, '$1(any)')),
    default: fallback && printTyped(context, fallback.expr, wanted).text,
    sensitive: variable.sensitive?.toString(),
    nullable: variable.nullable?.toString(),
    validations: conditions && `(${current.name}) => ${conditions}`,
  };
  // The compiler reads the type from its text, unless that is too long for it.
  const typed = (called: string, args: string): Code =>
    context.marks.around((cast) => {
      const generic = cast > 0 ? '<any>' : hasDynamic(type) ? `<${typeText(fromEngineType(type))}>` : '';
      return tokenCode(`${called}${generic}(${args})`);
    });
  if (context.module !== context.source.root) {
    const member = inputMembersOf(context.module).find(({ block }) => block === variable)?.member ?? name;
    return typed(context.use('parameter'), `${memberText('props', member)}, ${objectText(props)}`);
  }
  const id = context.ids.of(variable);
  const all = objectText({
    description: textOf(variable.description),
    ...props,
    ephemeral: variable.ephemeral?.toString(),
    deprecated: textOf(variable.deprecated),
    logicalId: id !== name && quoted(name),
  });
  return tokenCode(`${typed(`new ${context.use('Variable')}`, `${context.scope}, ${quoted(id)}, ${all}`).text}.value`);
}

function printOutput(context: Context, output: OutputRecord): string {
  const { name, sensitive } = output;
  const value = context.print(output.value);
  if (context.module !== context.source.root) {
    const member = outputMembersOf(context.module).find(({ block }) => block === output)?.member ?? name;
    const text = sensitive ? `${context.use('Fn')}.sensitive(${value.text})` : asToken(context, value).text;
    return `${memberText('this', member)} = ${text}`;
  }
  const id = context.ids.of(output);
  const props = objectText({
    description: textOf(output.description),
    value: value.text,
    // Left alone, it would become sensitive, which a plan would show.
    sensitive: (sensitive ?? (mayReadSecret(output.value, context.source) ? false : undefined))?.toString(),
    deprecated: textOf(output.deprecated),
    preconditions: conditionsText(context, output.preconditions),
    dependsOn: listText(dependenciesText(context, output)),
    logicalId: id !== name && quoted(name),
  });
  return `new ${context.use('Output')}(${context.scope}, ${quoted(id)}, ${props})`;
}

/** A provider with no arguments, so that the stack requires it. */
export function bareProvider(
  context: Context,
  id: string,
  { name, source, version }: ProviderSetting,
  alias?: string,
): string {
  const isUsual = source.toLowerCase().split('/').at(-1) === name;
  const props = {
    name: !isUsual && quoted(name),
    source: quoted(source),
    version: textOf(version),
    alias: textOf(alias),
  };
  return `new ${context.use('Provider')}(${context.scope}, ${quoted(id)}, ${objectText(props)})`;
}

function printProvider(context: Context, provider: ProviderRecord): string {
  const { alias, each, args } = provider;
  const { catalogue } = context.source;
  const [setting, generated, id] = [
    catalogue.providerOf(provider),
    catalogue.classOf(provider),
    context.ids.of(provider),
  ];
  if (!setting || !generated) return `new ${context.use('Provider')}(${context.scope}, ${quoted(id)})`;
  if (args.size === 0 && !each) return bareProvider(context, id, setting, alias);
  const made = (props: string): string =>
    `new ${context.useClass(generated)}(${context.scope}, ${quoted(id)}, ${props})`;
  if (!each) {
    const body = bodyText(context, provider, args);
    return made(
      alias === undefined ? body : body.replace(/^\{\n?/, (opening) => `${opening}alias: ${quoted(alias)}, `),
    );
  }
  const over = context.print(each.collection).text;
  const { inner, key = '__', value } = parametersFor(context, each, [...args.values()], { key: 'key', value: 'value' });
  const config = arrow([key, value], bodyText(inner, provider, args));
  return made(objectText({ alias: textOf(alias), forEach: objectText({ over, config }) }));
}

function printCheck(context: Context, check: CheckRecord): string {
  const { name, data, asserts } = check;
  const id = context.ids.of(check);
  const logicalId = context.module === context.source.root && id !== name && quoted(name);
  const start = `new ${context.use('Check')}(${context.scope}, ${quoted(id)}`;
  if (!data) return `${start}, ${objectText({ asserts: conditionsText(context, asserts), logicalId })})`;
  const inner = nestedIn(context);
  const own = plainCode(parameterIn(inner, toMemberName(data.name === 'this' ? innerIdOf(data) : data.name)));
  const codeOf = (statement: Statement): Code => (statement === data ? own : context.codeOf(statement));
  const made = printBlock({ ...inner, codeOf, scope: 'scope' }, data, [], true);
  const props = objectText({ asserts: conditionsText({ ...inner, codeOf }, asserts), logicalId });
  return `${start}, (scope) => {\nconst ${own.text} = ${made};\nreturn ${props};\n})`;
}
