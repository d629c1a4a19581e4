import { toMemberName } from '../../address/names';
import { elementOf } from '../../codegen/infer/join';
import { isSequence, NUMBER, STRING, type StaticType } from '../../codegen/infer/types';
import { spansOf } from '../../expr/parse/spans';
import * as build from '../../expr/syntax/build';
import { textIn, type Expr, type Index, type ObjectExpr, type Reference, type Template } from '../../expr/syntax/node';
import { templatePieces } from '../../expr/syntax/print';
import { reject } from '../../frontend/hcl/read/syntax';
import { declarationOf, localOf } from '../../program/records';
import { isWrittenAlike } from '../source/literals';
import { printCall, rawCode } from './calls';
import { literalCode, memberText, plainCode, quoted, templateLiteral, tokenCode, type Code } from './code';
import { asToken, typeOf, type Context } from './context';
import { accessIn, attributeAt, attributeOf, blockIn, deeper, gather, instanceIn, ownerOf } from './instances';
import { printLoop } from './loops';
import { entryText, listOfItems, marked, membersText } from './marked';
import { printConditional, printOperation } from './operators';
import { fromProject } from './paths';

export function printExpression(this: Context, expr: Expr, wanted?: StaticType): Code {
  return marked(this, () => unmarked(this, expr, wanted), wanted);
}

function unmarked(context: Context, expr: Expr, wanted: StaticType | undefined): Code {
  const path = fromProject(context, expr);
  if (path) return tokenCode(`${context.use('projectPath')}(${context.print(path).text})`);
  const instance = instanceIn(context, expr);
  if (instance) return attributeOf(context, instance, '');
  switch (expr.kind) {
    case 'literal':
      return literalCode(expr.value);
    case 'template':
      return printTemplate(context, expr);
    case 'tuple':
      return listOfItems(context, expr, (item) => context.print(item, wanted && elementOf(wanted)));
    case 'object':
      return printObject(context, expr, (value) => context.print(value, wanted && elementOf(wanted)));
    case 'index':
      return printIndex(context, expr);
    case 'operation':
      return printOperation(context, expr);
    case 'conditional':
      return printConditional(context, expr);
    case 'call':
      return printCall(context, expr);
    case 'for':
      return printLoop(context, expr);
    case 'reference':
      return printReference(context, expr);
    case 'bound':
      return context.bindings.get(expr.binder)?.[expr.part] ?? undeclared(context, `each.${expr.part}`);
    case 'instances':
      return gather(context, ownerOf(expr), 'toList', (inner, one) => attributeOf(inner, one, ''));
    case 'invalid':
      return reject(context.site, expr.diagnostic.message, expr.diagnostic.fix);
    default:
      throw new Error(`HCL has no ${expr.kind} node.`);
  }
}

const undeclared = ({ site }: Context, name: string): never =>
  reject(
    site,
    `${name} is not declared, or cannot be used here.`,
    'Declare it, or change the name to one that is declared. The engine refuses this too.',
  );

function printReference(context: Context, expr: Reference): Code {
  const { target, attribute } = expr;
  const named = declarationOf(target) ?? localOf(target);
  if (named?.kind === 'variable' || named?.kind === 'local') {
    const { statement, name } = context.current ?? {};
    return statement === named && name ? tokenCode(name) : context.codeOf(named);
  }
  if (named) return attributeOf(context, { name: context.codeOf(named).text, block: named }, attribute);
  if (target.kind === 'self') return tokenCode(`${context.use('self')}<any>(${quoted(attribute)})`);
  if (target.kind !== 'environment') return undeclared(context, attribute);
  if (attribute.endsWith('.workspace')) return tokenCode(`${context.use('workspaceName')}()`);
  if (attribute === 'path.cwd') return tokenCode(`${context.use('Fn')}.abspath(${quoted(context.source.rootPath)})`);
  return attribute.endsWith('.applying')
    ? rawCode(context, expr, attribute, attribute)
    : undeclared(context, attribute);
}

function printTemplate(context: Context, { parts }: Template): Code {
  const isEmpty = (part: Expr): boolean =>
    part.kind === 'call' && part.name === 'tostring' && textIn(part.args[0]) === '';
  const pieces = templatePieces(parts.filter((part) => !isEmpty(part))).map((piece) => {
    if (typeof piece === 'string') return piece;
    const code = context.print(piece, STRING);
    // JavaScript would write a plain list, a null or a very small number in a way of its own.
    const isText = code.value === undefined ? typeOf(context, piece).kind === 'string' : isWrittenAlike(code.value);
    return isText ? code : asToken(context, code);
  });
  return plainCode(templateLiteral(pieces));
}

/** `nameOf` renames a key that is written out. */
export function printObject(
  context: Context,
  expr: ObjectExpr,
  printValue: (value: Expr, key: string | undefined) => Code,
  nameOf = (key: string): string => key,
): Code {
  const isComputed = (key: string | Expr): boolean => typeof key !== 'string' && key.kind !== 'literal';
  const written = (key: string | Expr): string =>
    String(typeof key === 'string' ? key : key.kind === 'literal' && key.value);
  // JavaScript puts whole numbers first, which would change the winner if a computed key turned out to be one of them.
  if (expr.keys.some(isComputed) && expr.keys.some((key) => /^\d+$/.test(written(key)))) return printMap(context, expr);
  const members = new Map<string, Code>();
  const entries = expr.values.map((value, at) => (): string | undefined => {
    const key = expr.keys[at] ?? '';
    if (typeof key !== 'string') {
      const name = context.print(key.kind === 'template' ? key : build.template([key]));
      return `[${name.isToken ? `\`\${${name.text}}\`` : name.text}]: ${printValue(value, undefined).text}`;
    }
    // The last of two entries with one key wins.
    if (expr.keys.lastIndexOf(key) !== at) return undefined;
    const code = printValue(value, key);
    members.set(key, code);
    return entryText(nameOf(key), code);
  });
  const text = membersText(context, '{}', entries, spansOf(expr));
  return { text, isToken: false, members: expr.keys.every((key) => typeof key === 'string') ? members : undefined };
}

function printMap(context: Context, expr: ObjectExpr): Code {
  const entries = expr.values.map((value, at) => (): string => {
    const key = expr.keys[at] ?? '';
    return `[${typeof key === 'string' ? quoted(key) : context.print(build.template([key])).text}, ${context.print(value).text}]`;
  });
  return plainCode(`new Map<string, any>(${membersText(context, '[]', entries, spansOf(expr))})`);
}

function printIndex(context: Context, expr: Index): Code {
  const { collection, key } = expr;
  const name = textIn(key);
  const instance = name ? instanceIn(context, collection) : undefined;
  if (instance && name) return attributeOf(context, instance, name);
  const access = accessIn(expr);
  if (access) return attributeAt(context, access.block, access.key ?? build.literal(0), access.attribute);

  const type = typeOf(context, collection);
  const subject = context.print(collection, type);
  const member = name === undefined ? undefined : subject.members?.get(name);
  if (member && name !== undefined) return { ...member, text: memberText(subject.text, name) };
  const field = subject.block?.levels === 0 ? subject.block.fields.find((one) => one.name === name) : undefined;
  const isList =
    type.kind === 'any' || type.kind === 'never' ? typeOf(context, key).kind === 'number' : isSequence(type);
  const position = context.print(key, isList ? NUMBER : STRING);
  // To `at`, a plain negative number counts from the end, where the engine fails.
  const isFromEnd = typeof position.value === 'number' && position.value < 0;
  const given = field ? quoted(toMemberName(field.name)) : (isFromEnd ? asToken(context, position) : position).text;
  return tokenCode(
    `${asToken(context, subject).text}.${isList ? 'at' : 'get'}(${given})`,
    field ? blockIn(field) : deeper(subject.block, -1),
  );
}
