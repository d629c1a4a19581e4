import { isDeepStrictEqual } from 'node:util';
import { isMapping, isSequence, membersOf, typeOf } from './inspect';
import type { Num } from './number';
import { sameType } from './type';
import type { Value } from './value';

/** The order of UTF-8 bytes, which differs from JavaScript's above U+D7FF. */
export function compareKeys(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  let at = 0;
  while (at < shared && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  return at === shared ? left.length - right.length : left.codePointAt(at)! - right.codePointAt(at)!;
}

/** The engine's `==` on wholly known values. A list never equals a tuple, but any two nulls are equal. */
export function sameValue(left: Value, right: Value): boolean {
  if (left.kind === 'null' && right.kind === 'null') return true;
  return sameType(typeOf(left), typeOf(right)) && alike(left, right, (x, y) => x.equals(y));
}

/** No expression can tell these wholly known values apart. */
export function identical(left: Value, right: Value): boolean {
  return sameType(typeOf(left), typeOf(right)) && alike(left, right, isDeepStrictEqual);
}

function alike(left: Value, right: Value, sameNumber: (left: Num, right: Num) => boolean): boolean {
  if (left.kind !== right.kind || left.kind === 'unknown') return false;
  if (left === right || left.kind === 'null') return true;
  if (left.kind === 'number' && right.kind === 'number') return sameNumber(left.value, right.value);
  if (isSequence(left) && isSequence(right)) {
    const { items } = right;
    return left.items.length === items.length && left.items.every((item, at) => alike(item, items[at]!, sameNumber));
  }
  if (isMapping(left) && isMapping(right)) {
    const { entries } = right;
    const matches = ([key, value]: [string, Value]): boolean =>
      entries.has(key) && alike(value, entries.get(key)!, sameNumber);
    return left.entries.size === entries.size && [...left.entries].every(matches);
  }
  return 'value' in left && 'value' in right && left.value === right.value;
}

/** Equal for wholly known values of one type exactly when `==` holds, so that they can be looked up in a `Map`. */
export function equalityKey(value: Value): string {
  return outline(value, (number) => (number.sign() === 0 ? '0' : integerOrText(number)), JSON.stringify);
}

const integerOrText = (number: Num): string => String(number.isInteger() ? number.toBigInt() : number);

/** The members of a set of these wholly known values of one type, in the engine's order. Undefined if that is in doubt. */
export function orderSet(items: readonly Value[]): Value[] | undefined {
  const members = new Map<string, { item: Value; rank: string }>();
  let inDoubt = false;
  const rankNumber = (number: Num): string => {
    inDoubt ||= number.isFinite() && number.sign() !== 0 && [0, Infinity].includes(Math.abs(number.toNumber()));
    return tenDigits(number);
  };
  for (const item of items) {
    const key = equalityKey(item);
    const rank = item.kind === 'string' ? item.value : outline(item, rankNumber, quoteAsGo);
    const earlier = members.get(key);
    // The engine files members by rank, so it keeps both 0 and -0 in one set.
    if (earlier) inDoubt ||= earlier.rank !== rank;
    else members.set(key, { item, rank });
  }
  const sorted = [...members.values()].sort((left, right) => {
    const [x, y] = [left.item, right.item];
    if (x.kind === 'null' || y.kind === 'null') return x.kind === 'null' ? 1 : -1;
    const order =
      x.kind === 'number' && y.kind === 'number' ? x.value.compare(y.value) : compareKeys(left.rank, right.rank);
    inDoubt ||= order === 0;
    return order;
  });
  return inDoubt ? undefined : sorted.map(({ item }) => item);
}

/** The engine orders members that are not primitives by text of this form. */
function outline(value: Value, number: (value: Num) => string, quote: (text: string) => string): string {
  const inner = (item: Value): string => `${outline(item, number, quote)};`;
  switch (value.kind) {
    case 'string':
      return quote(value.value);
    case 'number':
      return number(value.value);
    case 'bool':
      return value.value ? 'T' : 'F';
    case 'null':
      return '~';
    case 'unknown':
      return '?';
    case 'map':
      return `{${[...value.entries].map(([key, item]) => `${quote(key)}:${inner(item)}`).join('')}}`;
    case 'list':
    case 'set':
      return `[${value.items.map(inner).join('')}]`;
    case 'tuple':
    case 'object':
      return `<${membersOf(value).map(inner).join('')}>`;
  }
}

/** As C's `%.10g`. */
function tenDigits(number: Num): string {
  if (!number.isFinite() || number.sign() === 0) return number.toString();
  const nearest = number.toNumber();
  const [digits, power] = nearest.toExponential(9).split('e').map(Number) as [number, number];
  if (power >= -4 && power < 10) return String(Number(nearest.toPrecision(10)));
  return `${digits}e${power < 0 ? '-' : '+'}${String(Math.abs(power)).padStart(2, '0')}`;
}

const NEEDS_ESCAPE = /["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
const ESCAPED = '"\\\x07\b\f\n\r\t\v';
const ESCAPE_LETTERS = '"\\abfnrtv';

function quoteAsGo(text: string): string {
  const escape = (character: string): string => {
    const code = character.codePointAt(0)!;
    const [letter, width] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    return `\\${ESCAPE_LETTERS[ESCAPED.indexOf(character)] ?? letter + code.toString(16).padStart(width, '0')}`;
  };
  return `"${text.replace(NEEDS_ESCAPE, escape)}"`;
}
