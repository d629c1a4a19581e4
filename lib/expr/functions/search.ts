import { missingKey } from '../eval/access';
import { isExact } from '../values/bounds';
import { convert, loosen, unify } from '../values/convert';
import { equals } from '../values/equality';
import { EvaluationError, recover, Undecidable } from '../values/evaluation-error';
import { verdict } from '../eval/operators';
import { BOOL, DYNAMIC, listOf, NUMBER, STRING } from '../values/type';
import type { Value } from '../values/value';
import { anyElementOf, describe, entriesOf, failureAbout, hasExactType, integerValue } from '../values';
import { itemsOf, join, joinAll, lengthBounds, mayBeNull, nullValue, typeOf, unknown } from '../values';
import { familyOf, isKnown } from '../values';
import { elementTypeOf, notNull, partial, partialOrNull, requireFamily, wholeNumberAt } from './collection-arguments';
import type { FunctionSpec } from './spec';

/** The functions that ask a question of a collection, or pick one value out. */
export const searchFunctions: Record<string, FunctionSpec> = {
  length: { parameters: [partial('value')], returns: NUMBER, evaluate: length },
  lookup: {
    parameters: [partial('map'), partial('key', STRING)],
    variadic: partialOrNull('default'),
    returns: DYNAMIC,
    nullable: true,
    evaluate: lookup,
  },
  element: {
    parameters: [partial('list'), partial('index', NUMBER)],
    returns: DYNAMIC,
    nullable: true,
    evaluate: element,
  },
  index: { parameters: [partial('list'), partial('value')], returns: NUMBER, evaluate: indexOf },
  contains: { parameters: [partial('list'), partial('value')], returns: BOOL, evaluate: contains },
  one: { parameters: [partial('list')], returns: DYNAMIC, nullable: true, evaluate: one },
  coalesce: { parameters: [], variadic: partialOrNull('value'), returns: DYNAMIC, evaluate: coalesce },
  coalescelist: { parameters: [], variadic: partialOrNull('list'), returns: DYNAMIC, evaluate: coalesceList },
  alltrue: { parameters: [partial('list', listOf(BOOL))], returns: BOOL, evaluate: ([list]) => quantify(list!, false) },
  anytrue: { parameters: [partial('list', listOf(BOOL))], returns: BOOL, evaluate: ([list]) => quantify(list!, true) },
};

function length([value]: readonly Value[]): Value {
  const { kind } = typeOf(value!);
  if (kind === 'number' || kind === 'bool') {
    const fix = 'Give a string or a collection.';
    throw new EvaluationError(`Expected a string or a collection, but got ${describe(value!)}.`, { argument: 0, fix });
  }
  const range = lengthBounds(value!);
  return isExact(range) ? integerValue(range.min) : unknown(NUMBER, { notNull: true, range });
}

function lookup(args: readonly Value[]): Value {
  if (args.length > 3)
    throw new EvaluationError(`It takes 2 or 3 arguments, but got ${args.length}.`, { fix: 'Pass one default.' });
  const map = requireFamily(args, 0, 'mapping');
  const [, key, given] = args as [Value, Value, Value?];
  const fallback = given && defaultFor(map, given);
  const entries = entriesOf(map);
  if (!entries || key.kind !== 'string') return fallback ? join(anyElementOf(map), fallback) : anyElementOf(map);
  const found = entries.get(key.value) ?? fallback;
  if (!found) throw missingKey(key, entries);
  return found;
}

/** A map's default takes the type of its values. An object's stays as it is. */
function defaultFor(map: Value, fallback: Value): Value {
  const { kind } = typeOf(map);
  if (kind === 'object') return fallback;
  // The default follows the map here, so even a string may become a number.
  if (!hasExactType(map)) return unknown(DYNAMIC, { notNull: !mayBeNull(fallback) });
  return convert(fallback, elementTypeOf(map));
}

function element(args: readonly Value[]): Value {
  const list = requireFamily(args, 0, 'sequence');
  const position = wholeNumberAt(args, 1);
  if (lengthBounds(list).max === 0) {
    throw new EvaluationError('The list is empty.', { argument: 0, fix: 'Check its length first, or use Fn.try().' });
  }
  const items = position === undefined ? undefined : itemsOf(list);
  return items ? items.at(Number(position! % BigInt(items.length)))! : anyElementOf(list);
}

function indexOf(args: readonly Value[]): Value {
  const list = requireFamily(args, 0, 'sequence');
  const wanted = args[1]!;
  const matches = itemsOf(list)?.map((item) => equals(item, wanted));
  const first = matches ? matches.findIndex((match) => match !== false) : 0;
  const last = matches?.includes(true) ? matches.indexOf(true) : lengthBounds(list).max - 1;
  if (first < 0 || last < 0) {
    const fix = 'Check with Fn.contains() first.';
    throw failureAbout(wanted, (shown) => `The list does not hold ${shown}.`, { argument: 1, fix });
  }
  return first === last ? integerValue(first) : unknown(NUMBER, { notNull: true, range: { min: first, max: last } });
}

function contains(args: readonly Value[]): Value {
  const list = requireFamily(args, 0, 'sequence', 'set');
  const wanted = args[1]!;
  const matches = itemsOf(list)?.map((item) => equals(item, wanted));
  if (!matches) return verdict(equals(anyElementOf(list), wanted) === false ? false : undefined);
  return verdict(matches.includes(true) || (matches.includes(undefined) ? undefined : false));
}

function one(args: readonly Value[]): Value {
  const list = requireFamily(args, 0, 'sequence', 'set');
  const { min, max } = lengthBounds(list);
  if (min > 1) throw new EvaluationError('There is more than one item.', { argument: 0, fix: 'Pick one with at().' });
  if (min === 1) return anyElementOf(list);
  const none = hasExactType(list) ? nullValue(elementTypeOf(list)) : unknown();
  return max === 0 ? none : join(none, anyElementOf(list));
}

function coalesce(args: readonly Value[]): Value {
  const candidates: Value[] = [];
  const exact = args.every(hasExactType);
  for (const [at, value] of toOneType(args).entries()) {
    if (value.kind === 'null' || (value.kind === 'string' && value.value === '')) continue;
    candidates.push(notNull(value));
    const mayBeText = value.kind === 'unknown' && ['string', 'dynamic'].includes(value.type.kind) && !value.spelled;
    // The engine passes over a collection that it fails to convert.
    const converts = familyOf(value) === 'primitive' || (exact && (isKnown(value) || value === args[at]));
    if (converts && !mayBeNull(value) && !(mayBeText && lengthBounds(value).min === 0)) break;
  }
  if (candidates.length > 0) return joinAll(candidates);
  throw new EvaluationError('Every argument is null or an empty string.', {
    fix: 'End with a default that is neither.',
  });
}

function toOneType(args: readonly Value[]): readonly Value[] {
  const strings = args.filter((arg) => typeOf(arg).kind === 'string').length;
  if (!args.every(hasExactType)) {
    if (strings > 0 && args.length - strings < 2) return args.map((arg) => convert(arg, STRING));
    // With a collection and a bare null among the others, the engine does not skip an empty string.
    const isEmpty = (arg: Value): boolean => arg.kind === 'string' && arg.value === '';
    return args.map((arg) => (arg.kind === 'null' ? arg : isEmpty(arg) ? unknown(STRING) : loosen(arg)));
  }
  const type = args.length === 0 ? DYNAMIC : unify(args.map(typeOf));
  if (!type)
    throw new EvaluationError('The arguments have no type in common.', { fix: 'Give them all the same type.' });
  const converted = recover(() => args.map((arg) => convert(arg, type)));
  if (converted instanceof EvaluationError || (type.kind === 'dynamic' && strings > 0)) throw new Undecidable();
  return converted;
}

function coalesceList(args: readonly Value[]): Value {
  args.forEach((arg, argument) => {
    requireFamily(args, argument, 'sequence');
    if (arg.kind !== 'null' || arg.type.kind !== 'dynamic') return;
    throw new EvaluationError('Expected a list, but got null.', { argument, fix: 'Give a list, even an empty one.' });
  });
  const candidates: Value[] = [];
  for (const list of args) {
    const { min, max } = lengthBounds(list);
    if (list.kind === 'null' || max === 0) continue;
    const length = { min: Math.max(min, 1), max };
    candidates.push(list.kind === 'unknown' ? { ...list, notNull: true, family: 'sequence', length } : list);
    if (min > 0 && !mayBeNull(list)) break;
  }
  if (candidates.length > 0) return joinAll(candidates);
  throw new EvaluationError('Every list is empty.', { fix: 'End with a default that has an item.' });
}

/** One item that is `decisive` settles the answer. A null counts as false. */
function quantify(list: Value, decisive: boolean): Value {
  const truths = itemsOf(list)?.map((item) =>
    item.kind === 'unknown' ? undefined : item.kind === 'bool' && item.value,
  );
  if (truths?.includes(decisive)) return verdict(decisive);
  return verdict(!truths || truths.includes(undefined) ? undefined : !decisive);
}
