import { listOf, type StaticType } from '../../codegen/infer/types';
import type { Expr, For, Instances } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import { bodyOf, isBound, readsPart } from '../source/reads';
import { arrow, parameterIn, parametersFor } from './callbacks';
import { objectText, tokenCode, type Code } from './code';
import { receiver, typeOf, type Context } from './context';
import { deeper, gather, isAll, isWhen, itemNameOf, ownerOf, projected } from './instances';
import { marked } from './marked';

/** Prints the value of each pass. A dynamic block has a way of its own. */
export type PrintValue = (inner: Context, value: Expr) => Code;

const BOOL: StaticType = { kind: 'bool' };
const STRING: StaticType = { kind: 'string' };

/** A `for` or a splat, as the method that a person would use where that does the very same, and else as `.for()`. */
export function printLoop(
  context: Context,
  expr: For,
  printValue: PrintValue = (inner, value) => inner.print(value),
): Code {
  const { loop, key, value, condition, grouped } = expr;
  const body = bodyOf(expr);
  const readsKey = readsPart(body, loop, 'key');
  const { collection } = loop;
  const inValues =
    collection.kind === 'call' && collection.name === 'values' && !readsKey ? collection.args[0] : undefined;
  const all = [collection, inValues].find(isAll);
  const direct = all && overInstances(context, expr, all, printValue);
  if (direct) return direct;

  const type = typeOf(context, all ?? collection);
  const kind = type.kind === 'tuple' ? 'list' : type.kind === 'object' ? 'map' : type.kind;
  const asList = type.kind === 'tuple' ? listOf({ kind: 'any', needs: [] }) : type;
  const isSplatOfMap = loop.isSplat && kind === 'map' && !(all && inValues);
  const subject =
    all && !isSplatOfMap
      ? marked(context, () => projected(context, all, loop, body))
      : receiver(context, collection, asList);
  const wishes = { key: loop.names?.key ?? (kind === 'list' ? 'index' : 'key'), value: loop.names?.value ?? 'item' };
  const callback = (parts: readonly Expr[], print: (inner: Context) => string): string => {
    const { inner, ...names } = parametersFor(context, loop, parts, wishes, deeper(subject.block, -1));
    return arrow([names.value, names.key], print(inner));
  };
  const ofValue = (): string => callback([value], (inner) => printValue(inner, value).text);
  const of = (part: Expr, wanted: StaticType): string => callback([part], (inner) => inner.print(part, wanted).text);
  const isItself = isBound(value, loop, 'value');

  if (loop.isSplat && (!all || isSplatOfMap)) return tokenCode(`${subject.text}.splat(${isItself ? '' : ofValue()})`);
  if (kind === 'map' && isBound(key, loop, 'key') && !grouped && (!condition || isItself))
    return tokenCode(
      condition ? `${subject.text}.filterEntries(${of(condition, BOOL)})` : `${subject.text}.mapValues(${ofValue()})`,
    );
  // `.filter()` gives a set for a set and counts its result anew, and the other methods count the items of a set.
  const fitsMethods = readsKey ? kind === 'list' && !condition : kind !== 'set' || !condition;
  if (fitsMethods && (!grouped || isItself)) {
    const items = `${subject.text}${kind === 'map' ? '.values()' : ''}${condition ? `.filter(${of(condition, BOOL)})` : ''}`;
    if (!key) return tokenCode(isItself && condition ? items : `${items}.map(${ofValue()})`);
    if (isItself) return tokenCode(`${items}.${grouped ? 'groupBy' : 'keyBy'}(${of(key, STRING)})`);
    return tokenCode(`${items}.toMap(${of(key, STRING)}, ${ofValue()})`);
  }
  const pass = callback(body, (inner) =>
    objectText({
      key: key && inner.print(key, STRING).text,
      value: printValue(inner, value).text,
      if: condition && inner.print(condition, BOOL).text,
      grouped: grouped && 'true',
    }),
  );
  return tokenCode(`${subject.text}.for(${pass})`);
}

/** A loop that takes one value from each instance is the repeat's own `map`, whose callback has the typed construct. */
function overInstances(context: Context, expr: For, all: Instances, printValue: PrintValue): Code | undefined {
  const { loop, key, value, condition, grouped } = expr;
  const block = ownerOf(all);
  const isKeyed = all.repeat.kind === 'forEach';
  const readsKey = readsPart([value], loop, 'key');
  const keepsKeys = !key || (isKeyed && !grouped && isBound(key, loop, 'key'));
  // A repeat's `map` cannot be called inside its own callback, and a splat of a map takes the whole map as one item.
  const isNested = postOrder([value], () => true).some(
    (node) => node.kind === 'instances' && node.repeat === all.repeat,
  );
  if (condition || !keepsKeys || isNested || (readsKey && isWhen(block, context))) return undefined;
  if (isKeyed && loop.isSplat && loop.collection === all) return undefined;
  const picked = gather(
    context,
    block,
    'toList',
    (inner, instance) => {
      const name = readsKey ? parameterIn(inner, loop.names?.key ?? 'key') : undefined;
      const binding = { instance, key: name === undefined ? undefined : tokenCode(name) };
      return { ...printValue({ ...inner, bindings: new Map(inner.bindings).set(loop, binding) }, value), key: name };
    },
    loop.names?.value ?? itemNameOf(block),
  );
  return isKeyed && !key ? tokenCode(`${picked.text}.values()`) : picked;
}
