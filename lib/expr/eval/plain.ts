import { call, literal, object, operation, tuple } from '../syntax/build';
import { convert } from '../values/convert';
import { EvaluationError, recover } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import type { Expr } from '../syntax/node';
import { Num } from '../values/number';
import { identical } from '../values/order';
import { DYNAMIC, hasDynamic, innerTypes, isCollectionType, setOf, type Type } from '../values/type';
import type { Value } from '../values/value';
import { boolValue, isKnown, isMapping, membersOf, nullValue, numberValue, objectValue, stringValue } from '../values';
import { checkItemCount, tupleValue } from '../values';

export type Plain = string | number | bigint | boolean | null | Plain[] | { [key: string]: Plain };

/** An array becomes a tuple, a `Set` a set, and an object or a `Map` an object. Fields that are undefined are left out. */
export function fromPlain(plain: unknown): Value {
  return read(plain, 0, new Map());
}

/** `seen` has no value yet for an object that is being read. */
function read(plain: unknown, depth: number, seen: Map<object, Value | undefined>): Value {
  if (plain === null || plain === undefined) return nullValue();
  if (typeof plain === 'string') return stringValue(plain);
  if (typeof plain === 'boolean') return boolValue(plain);
  if (typeof plain === 'bigint' || (typeof plain === 'number' && !Number.isNaN(plain))) return numberValue(plain);
  if (typeof plain !== 'object') {
    const what = typeof plain === 'number' ? 'NaN' : `A ${typeof plain}`;
    throw new EvaluationError(`${what} is not a value that the engine can hold.`, { fix: 'Give plain data.' });
  }
  const earlier = seen.get(plain);
  if (earlier) return earlier;
  if (seen.has(plain) || depth >= LIMITS.nesting) {
    const problem = seen.has(plain) ? 'contains itself' : `is nested more than ${LIMITS.nesting} levels deep`;
    throw new EvaluationError(`A given value ${problem}.`, { fix: 'Give plain data.', limit: true });
  }
  seen.set(plain, undefined);
  const value = readCollection(plain, (member) => read(member, depth + 1, seen));
  seen.set(plain, value);
  return value;
}

function readCollection(plain: object, readMember: (member: unknown) => Value): Value {
  if (plain instanceof Set) return convert(readCollection([...plain], readMember), setOf(DYNAMIC));
  if (Array.isArray(plain)) {
    checkItemCount(plain.length);
    return tupleValue(Array.from(plain, readMember));
  }
  const entries: [unknown, unknown][] = plain instanceof Map ? [...plain] : Object.entries(plain);
  return objectValue(
    entries.filter(([, item]) => item !== undefined).map(([key, item]) => [String(key), readMember(item)]),
  );
}

/** Sets become arrays, and numbers the nearest JavaScript number. The value must be wholly known. */
export function toPlain(value: Value): Plain {
  switch (value.kind) {
    case 'string':
    case 'bool':
      return value.value;
    case 'number':
      return value.value.toNumber();
    case 'null':
      return null;
    case 'map':
    case 'object':
      return Object.fromEntries([...value.entries].map(([key, item]) => [key, toPlain(item)]));
    case 'unknown':
      throw new EvaluationError('This value is not known yet.', { fix: 'Supply the values that it is made from.' });
    default:
      return value.items.map(toPlain);
  }
}

/**
 * An expression with this value and this type, or undefined if there is none. A whole number is written as a literal,
 * although the engine divides two literals with more precision than two results of `length`.
 */
export function valueToExpr(value: Value): Expr | undefined {
  if (!isKnown(value)) return undefined;
  switch (value.kind) {
    case 'string':
    case 'bool':
      return literal(value.value);
    case 'number':
      return numberToExpr(value.value);
    case 'null':
      return nullToExpr(value.type);
    case 'unknown':
      return undefined;
    default: {
      const members = all(membersOf(value).map(valueToExpr));
      if (!members) return undefined;
      if (members.length === 0 && isCollectionType(value.type)) return emptyToExpr(value.type.kind, value.type.element);
      const written = isMapping(value) ? object([...value.entries.keys()], members) : tuple(members);
      return isCollectionType(value.type) ? call(`to${value.kind}`, [written]) : written;
    }
  }
}

function numberToExpr(number: Num): Expr | undefined {
  if (!number.isFinite()) return undefined;
  if (number.sign() === 0 && number.hasMinusSign()) return operation('negate', [literal(0)]);
  const nearest = number.toNumber();
  if (number.isInteger()) {
    const whole = Number.isSafeInteger(nearest) ? nearest : number.toBigInt();
    const written = numberValue(whole).value;
    return written.compare(number) === 0 && String(written) === String(number) ? literal(whole) : undefined;
  }
  const reread = recover(() => numberValue(Num.fromNumber(nearest)));
  return !(reread instanceof EvaluationError) && identical(reread, numberValue(number)) ? literal(nearest) : undefined;
}

function nullToExpr(type: Type): Expr | undefined {
  if (type.kind === 'dynamic') return literal(null);
  const converts = isCollectionType(type)
    ? type.element.kind === 'dynamic'
    : type.kind !== 'tuple' && type.kind !== 'object';
  if (converts) return call(`to${type.kind}`, [literal(null)]);
  const empty = emptyToExpr('list', type);
  return empty && call('one', [empty]);
}

/** The language has no syntax for types, so an empty collection is cut from one that holds a sample. */
export function emptyToExpr(kind: 'list' | 'set' | 'map', element: Type): Expr | undefined {
  if (element.kind === 'dynamic') return call(`to${kind}`, [kind === 'map' ? object([], []) : tuple([])]);
  const sample = hasDynamic(element) ? undefined : sampleOf(element);
  const list = sample && call('slice', [call('tolist', [tuple([sample])]), literal(0), literal(0)]);
  if (!list || kind === 'list') return list;
  return kind === 'set' ? call('toset', [list]) : call('zipmap', [tuple([]), list]);
}

function sampleOf(type: Type): Expr {
  const inner = innerTypes(type).map(sampleOf);
  if (type.kind === 'tuple') return tuple(inner);
  if (type.kind === 'object') return object([...type.attributes.keys()], inner);
  if (isCollectionType(type))
    return call(`to${type.kind}`, [type.kind === 'map' ? object(['key'], inner) : tuple(inner)]);
  return literal(type.kind === 'string' ? '' : type.kind === 'number' ? 0 : false);
}

const all = (exprs: (Expr | undefined)[]): Expr[] | undefined =>
  exprs.every((expr) => expr !== undefined) ? exprs : undefined;
