import { asEvaluationError, type EvaluationError } from './evaluation-error';
import { Num } from './number';
import { identical } from './order';
import { STRING, type Type } from './type';
import { mayConvert } from './unify';
import type { Unknown, Value } from './value';
import { boolValue, describe, describeType, failureAbout, familyOf, numberBounds, numberValue } from './index';
import { stringValue, unknown } from './index';

const BOOLS = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

/** `value` is not null, and `type` is a primitive type other than its own. */
export function convertPrimitive(value: Value, type: Type): Value {
  if (value.kind === 'unknown') return convertUnknown(value, type);
  if (type.kind === 'string' && (value.kind === 'number' || value.kind === 'bool'))
    return stringValue(String(value.value));
  if (value.kind === 'string' && type.kind === 'bool' && BOOLS.has(value.value))
    return boolValue(BOOLS.get(value.value)!);
  const number = value.kind === 'string' && type.kind === 'number' ? parseNumber(value.value) : undefined;
  if (!number) throw mismatch(value, type);
  return numberValue(number);
}

export function mismatch(value: Value, type: Type): EvaluationError {
  const fix = `Give ${describeType(type)} here.`;
  const typed = value.kind === 'null' ? ` in place of ${describe(unknown(value.type))}` : '';
  return failureAbout(value, (shown) => `Expected ${describeType(type)}, but got ${shown}${typed}.`, { fix });
}

function convertUnknown(value: Unknown, type: Type): Value {
  const { notNull, spelled, length, range, excludes, parts } = value;
  const isCollection = (familyOf(value) ?? 'primitive') !== 'primitive';
  if (!mayConvert(value.type, type) || (isCollection && notNull)) throw mismatch(value, type);
  if (spelled && notNull && (type.kind === 'string' || type.kind === spelled.kind)) {
    const text = convertPrimitive(spelled, STRING);
    if (type.kind === 'string') return text;
    // Read back from its text, a number may have gained precision.
    const reread = convertPrimitive(text, type);
    return identical(reread, spelled) ? spelled : unknown(type, { notNull, range: numberBounds(spelled) });
  }
  if (type.kind !== 'string') return unknown(type, { notNull, range: type.kind === 'number' ? range : undefined });
  if (value.type.kind === 'dynamic') return unknown(type, { notNull, length, excludes, parts });
  return unknown(type, { notNull, length: { min: 1, max: Infinity } });
}

function parseNumber(text: string): Num | undefined {
  try {
    return Num.parse(text);
  } catch (failure) {
    throw asEvaluationError(failure);
  }
}
