import type { Expr } from '../../expr/node';
import { templatePieces, type Printer } from '../../expr/print';
import { escapeBare } from '../../expr/quote';
import type { Value } from '../../expr/value';
import { isMapping, isSequence } from '../../expr/values';

export type Json = string | number | boolean | null | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Below this, writing every use of a shared part out in full cannot make much of a difference. */
const LARGE = 1000;

/** The engine scans a JSON string by graphemes, so one of these just before the closing quote would swallow it. */
const JOINS_WHAT_FOLLOWS =
  /[\u0600-\u0605\u06DD\u070F\u0890\u0891\u08E2\u0D4E\u{110BD}\u{110CD}\u{111C2}\u{111C3}\u{113D1}\u{1193F}\u{11941}\u{11A3A}\u{11A84}-\u{11A89}\u{11D46}\u{11F02}]/gu;

/** Marks a string of digits that `stringify` writes as a number. No input can hold a lone surrogate. */
const DIGITS_MARK = '\uD800';
const MARKED_DIGITS = /"\\ud800(-?[\d.e+]+)"/g;

/** An object for keys that users chose, among which `__proto__` is a key like any other. */
export const dictionary = (): JsonObject => Object.create(null) as JsonObject;

export const interpolate = (hcl: string): string => `\${${hcl}}`;

/** An expression as the value of an argument. Data stays JSON, which reads well and can stand for nested blocks. */
export function toJson(expr: Expr, printer: Printer): Json {
  if (expr.kind === 'literal') {
    const { value } = expr;
    if (typeof value === 'bigint') return interpolate(String(value));
    return typeof value === 'string' ? escapeBare(value) : value;
  }
  if (printer.isNamed(expr) || (expr.size > LARGE && printer.repeatsData(expr)))
    return interpolate(printer.print(expr));
  return writeOut(expr, printer) ?? interpolate(printer.print(expr));
}

/** The node's own form, even if it has a name. Undefined if it is not data or a template. */
export function writeOut(expr: Expr, printer: Printer): Json | undefined {
  if (expr.kind === 'tuple') return expr.items.map((item) => toJson(item, printer));
  if (expr.kind === 'object' && expr.keys.every((key) => typeof key === 'string')) {
    const json = dictionary();
    expr.values.forEach((value, at) => (json[escapeBare(expr.keys[at] as string)] = toJson(value, printer)));
    return json;
  }
  if (expr.kind !== 'template') return undefined;
  const pieces = templatePieces(expr.parts);
  if (pieces.length === 1 && typeof pieces[0] !== 'string') return undefined;
  return pieces
    .map((piece) => (typeof piece === 'string' ? escapeBare(piece) : interpolate(printer.print(piece))))
    .join('');
}

/** A value for where the engine reads no template, such as a variable's default. */
export function literalJson(value: Value): Json {
  if (isSequence(value)) return value.items.map(literalJson);
  if (isMapping(value)) {
    const json = dictionary();
    for (const [key, member] of value.entries) json[key] = literalJson(member);
    return json;
  }
  if (value.kind === 'string' || value.kind === 'bool') return value.value;
  if (value.kind !== 'number') return null;
  const [exact, nearest] = [value.value.toString(), value.value.toNumber()];
  return value.value.isInteger() && !Number.isSafeInteger(nearest) ? DIGITS_MARK + exact : nearest;
}

/** An object with no empty members, which the engine would reject. */
export function withoutEmpty(json: JsonObject): JsonObject {
  const isEmpty = (value: Json | undefined): boolean => {
    if (typeof value !== 'object' || value === null) return value === undefined;
    if (Array.isArray(value)) return value.length === 0;
    for (const _ in value) return false;
    return true;
  };
  return Object.fromEntries(Object.entries(json).filter(([, value]) => !isEmpty(value)));
}

export function stringify(document: JsonObject): string {
  const escapeUnits = (found: string): string =>
    found
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join('');
  const text = JSON.stringify(document, undefined, 2).replace(JOINS_WHAT_FOLLOWS, escapeUnits);
  return `${text.includes('"\\ud800') ? text.replace(MARKED_DIGITS, '$1') : text}\n`;
}
