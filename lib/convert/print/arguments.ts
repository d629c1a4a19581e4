import { toMemberName } from '../../address/names';
import { typeOfValue } from '../../codegen/infer/blocks';
import { attributeOf, elementOf } from '../../codegen/infer/join';
import type { StaticType } from '../../codegen/infer/types';
import type { Field, Nesting } from '../../codegen/schema';
import { error } from '../../diagnostics/diagnostic';
import { hasPlainKeys, type Expr } from '../../expr/syntax/node';
import { fieldsByName } from '../source/catalogue';
import { convertedLiteral } from '../source/literals';
import { literalCode, tokenCode, type Code } from './code';
import type { Context } from './context';
import { printObject } from './expressions';
import { printLoop } from './loops';
import { listOfItems, marked } from './marked';

/** A value for an argument of a known type. What is written out is converted as the engine would convert it. */
export function printTyped(context: Context, expr: Expr, type: StaticType): Code {
  const print = (): Code | undefined => {
    if (expr.kind === 'literal') return literalCode(convertedLiteral(expr.value, type));
    if (expr.kind === 'tuple')
      return listOfItems(context, expr, (item, at) => printTyped(context, item, attributeOf(type, String(at))));
    if (expr.kind !== 'object') return undefined;
    return printObject(context, expr, (value, key) =>
      printTyped(context, value, key === undefined ? elementOf(type) : attributeOf(type, key)),
    );
  };
  const isWritten = expr.kind === 'literal' || expr.kind === 'tuple' || expr.kind === 'object';
  return isWritten ? marked(context, () => print() as Code, type) : context.print(expr, type);
}

/** An argument or a nested block of a provider, whose fields are camelCase wherever they are written out. */
export function printField(context: Context, expr: Expr, name: string, fields: ReadonlyMap<string, Field>): Code {
  const field = fields.get(name);
  if (field?.isSettable)
    return 'plain' in field.value
      ? printTyped(context, expr, typeOfValue(field.value))
      : printNested(context, expr, field.value);
  const fix = 'Remove it, or give the root a provider version that has it. The engine refuses this too.';
  context.findings.push(error(context.site, `This block sets "${name}", and its provider has no such argument.`, fix));
  return context.print(expr);
}

function printNested(context: Context, expr: Expr, nesting: Nesting): Code {
  const { collection, isBlock, isAtMostOne } = nesting;
  const fields = fieldsByName(nesting.fields);
  const one = (inner: Context, item: Expr): Code =>
    hasPlainKeys(item)
      ? marked(inner, () =>
          printObject(inner, item, (value, key = '') => printField(inner, value, key, fields), toMemberName),
        )
      : inner.print(item);
  const several = (list: Expr): Code => {
    if (list.kind === 'for') return marked(context, () => printLoop(context, list, one));
    if (list.kind === 'tuple') return marked(context, () => listOfItems(context, list, (item) => one(context, item)));
    // Dynamic blocks, with any others of their type.
    if (list.kind !== 'call' || list.name !== 'concat' || list.spread) return context.print(list);
    const [only, second] = list.args;
    if (only?.kind === 'for' && !second) return several(only);
    return marked(context, () =>
      tokenCode(`${context.use('Fn')}.concat(${list.args.map((part) => several(part).text).join(', ')})`),
    );
  };
  if (collection === 'map')
    return expr.kind === 'object'
      ? marked(context, () => printObject(context, expr, (item) => one(context, item)))
      : context.print(expr);
  const [only, second] = expr.kind === 'tuple' ? expr.items : [];
  if (only?.kind === 'object' && !second && isBlock && (isAtMostOne || collection === 'single'))
    return one(context, only);
  return expr.kind === 'object' ? one(context, expr) : several(expr);
}
