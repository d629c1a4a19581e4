import { ANY, fromEngineType, type StaticType } from '../../codegen/infer/types';
import { warning } from '../../diagnostics/diagnostic';
import { FUNCTIONS } from '../../expr/functions/table';
import * as build from '../../expr/syntax/build';
import { isNull, textIn, type Call, type Expr } from '../../expr/syntax/node';
import { Fn } from '../../frontend/constructs/tokens/fn';
import { takesPath } from '../../frontend/constructs/tokens/project-path';
import { requirementFor } from '../../frontend/hcl/requirements';
import { FROM_ROOT } from '../source/paths';
import { readsPart } from '../source/reads';
import { objectText, quoted, tokenCode, type Code } from './code';
import { typeOf, type Context, type Instance } from './context';
import { accessIn, attributeOf, deeper, gather, isAll, isWhen, ownerOf } from './instances';
import { printPath } from './paths';

type Kind = StaticType['kind'];
const [TEXT, NUMBER, LIST, MAP]: (readonly Kind[])[] = [['string'], ['number'], ['list'], ['map', 'object']];
const ITEMS: Kind[] = ['list', 'set'];

/** The methods that are the very function: the kinds of subject that have one, and which argument that is. */
const METHODS = new Map<string, readonly [method: string, kinds: readonly Kind[] | undefined, subject?: 1]>(
  Object.entries({
    ...{ upper: ['toUpperCase', TEXT], lower: ['toLowerCase', TEXT], trimspace: ['trim', TEXT] },
    ...{ startswith: ['startsWith', TEXT], endswith: ['endsWith', TEXT], tonumber: ['toNumber', TEXT] },
    ...{ split: ['split', TEXT, 1], join: ['join', ITEMS, 1], sort: ['sort', ITEMS], toset: ['toSet', ITEMS] },
    ...{ floor: ['floor', NUMBER], ceil: ['ceil', NUMBER], abs: ['abs', NUMBER] },
    ...{ distinct: ['distinct', LIST], reverse: ['reverse', LIST], keys: ['keys', MAP], values: ['values', MAP] },
    length: ['length', ['string', 'tuple', 'map', 'object', ...ITEMS]],
  } as const),
);
/** Only the user knows what these give. */
const UNTYPED = new Set(['jsondecode', 'yamldecode']);
/** How many collections each takes from around a nested block. */
const UNWRAPS: Readonly<Record<string, number | undefined>> = { tolist: 0, one: -1, element: -1 };

export function printCall(context: Context, expr: Call): Code {
  const { name, args, spread } = expr;
  const [first] = args;
  if (name === FROM_ROOT && first) return printPath(context, first, 'argument');
  const special = spread ? undefined : ofInstances(context, expr);
  if (special) return special;

  const spec = FUNCTIONS.get(name);
  const printed = args.map((arg, at) => {
    if (spread && at === args.length - 1)
      return tokenCode(`${context.use('spread')}(${context.print(arg, { kind: 'list', element: ANY }).text})`);
    if (at === 0 && takesPath(name)) return printPath(context, arg, 'function');
    const declared = (spec?.parameters[at] ?? spec?.variadic)?.type;
    return context.print(
      arg,
      declared && declared.kind !== 'dynamic' ? fromEngineType(declared) : typeOf(context, arg),
    );
  });
  const texts = printed.map(({ text }) => text);
  const [, provider, own = ''] = name.split('::');
  if (provider) return providerCall(context, provider, [quoted(own), ...texts]);
  if (!Object.hasOwn(Fn, name)) {
    const substitutions = spread ? [] : texts.map((text) => `\${${text}}`);
    return rawCode(context, expr, `${name}(${substitutions.join(', ')})`, `the function ${name}()`);
  }
  const items = first?.kind === 'tuple' ? first.items.map(textIn) : [];
  const isPlainSet = items.length > 0 && !items.includes(undefined) && new Set(items).size === items.length;
  if (name === 'toset' && isPlainSet && !printed[0]?.isToken)
    return { text: `new Set(${texts.join()})`, isToken: false };

  const [method, kinds, position = 0] = METHODS.get(name) ?? [];
  const subject = args[position];
  const takesAll = !spread && args.length === (name === 'join' ? 2 : spec?.parameters.length);
  if (subject && printed[position]?.isToken && kinds?.includes(typeOf(context, subject).kind) && takesAll) {
    const rest = method === 'length' ? '' : `(${texts.filter((_, at) => at !== position).join(', ')})`;
    return tokenCode(`${texts[position] ?? ''}.${method ?? ''}${rest}`);
  }
  const unwraps = Object.hasOwn(UNWRAPS, name) ? UNWRAPS[name] : undefined;
  return tokenCode(
    `${context.use('Fn')}.${name}${UNTYPED.has(name) ? '<any>' : ''}(${texts.join(', ')})`,
    unwraps === undefined ? undefined : deeper(printed[0]?.block, unwraps),
  );
}

/** `text` is HCL, with no backtick in it. */
export function rawCode(context: Context, { site = context.site }: Expr, text: string, what: string): Code {
  const fix = 'Nothing needs to be done. Tests will see a placeholder in its place.';
  context.findings.push(warning(site, `This is converted with raw, because ${what} has no TypeScript form.`, fix));
  return tokenCode(`${context.use('raw')}<any>\`${text}\``);
}

function providerCall(context: Context, name: string, args: readonly string[]): Code {
  const { source } = requirementFor(name, context.source.folders.at(context.module.directory ?? '').requirements);
  const provider = source.endsWith(`/${name}`)
    ? quoted(source)
    : objectText({ name: quoted(name), source: quoted(source) });
  return tokenCode(`${context.use('providerFunction')}<any>(${[provider, ...args].join(', ')})`);
}

/** The usual ways to count the instances of a block, and to read one that may not exist. */
function ofInstances(context: Context, { name, args }: Call): Code | undefined {
  const [first, fallback] = args;
  if (name === 'length' && isAll(first)) return tokenCode(`${context.codeOf(ownerOf(first)).text}.length`);
  if (name === 'keys' && isAll(first))
    return tokenCode(`${context.codeOf(ownerOf(first)).text}.map(() => true).keys()`);
  const optional = (block: Instance['block'], attribute: string): Code | undefined =>
    isWhen(block, context)
      ? gather(context, block, 'map', (inner, instance) => attributeOf(inner, instance, attribute))
      : undefined;
  if (name === 'one' && first?.kind === 'for' && isAll(first.loop.collection) && !first.condition && !first.key) {
    const { value, loop } = first;
    const isStep = value.kind === 'index' && value.collection.kind === 'bound' && value.key.kind === 'literal';
    const attribute = isStep && readsPart([value.collection], loop, 'value') ? value.key.value : undefined;
    return typeof attribute === 'string' ? optional(ownerOf(first.loop.collection), attribute) : undefined;
  }
  const access = name === 'try' && args.length === 2 ? accessIn(first) : undefined;
  const { key = build.literal(0) } = access ?? {};
  // `orElse` computes its fallback whether it is needed or not, so that must be one which cannot fail.
  const cannotFail = fallback?.kind === 'literal' || (fallback?.kind === 'tuple' && fallback.items.length === 0);
  if (!access?.attribute || key.kind !== 'literal' || key.value !== 0 || !cannotFail) return undefined;
  const value = optional(access.block, access.attribute);
  return value && (isNull(fallback) ? value : tokenCode(`${value.text}.orElse(${context.print(fallback).text})`));
}
