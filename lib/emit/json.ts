import type { Expr } from '../expr/syntax/node';
import { templatePieces, type Printer } from '../expr/syntax/print';
import { escapeBare } from '../expr/syntax/quote';
import type { Value } from '../expr/values/value';
import { isMapping, isSequence } from '../expr/values';

export type Json = string | number | boolean | null | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Below this, writing every use of a shared part out in full cannot make much of a difference. */
const LARGE = 1000;

/** Marks a string of digits that `stringify` writes as a number. No input can hold a lone surrogate. */
export const DIGITS_MARK = '\uD800';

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
  const isExact = value.value.isInteger()
    ? Number.isSafeInteger(nearest)
    : exact.replace(/^[-0.]+|\./g, '').length <= 15 || String(nearest) === exact;
  return isExact ? nearest : DIGITS_MARK + exact;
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
