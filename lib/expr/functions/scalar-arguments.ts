import type { EvaluationError } from '../values/evaluation-error';
import type { Num } from '../values/number';
import { NUMBER, STRING } from '../values/type';
import type { NumberValue, StringValue, Value } from '../values/value';
import { failureAbout } from '../values';
import type { Parameter } from './spec';

const INT64_LIMIT = 2n ** 63n;

export const stringParameter = (name: string): Parameter => ({ name, type: STRING });
export const numberParameter = (name: string): Parameter => ({ name, type: NUMBER });

// A call converts each argument to its parameter's type, so these hold for any argument that is known.
export const textAt = (args: readonly Value[], position: number): string => (args[position] as StringValue).value;
export const numberAt = (args: readonly Value[], position: number): Num => (args[position] as NumberValue).value;

/** A failure that reads "`demand`, but it is `the argument`." */
export function badArgument(args: readonly Value[], position: number, demand: string, fix?: string): EvaluationError {
  return failureAbout(args[position]!, (shown) => `${demand}, but it is ${shown}.`, { argument: position, fix });
}

export function bigIntegerAt(args: readonly Value[], position: number, name: string): bigint {
  const number = numberAt(args, position);
  if (number.isInteger()) return number.toBigInt();
  throw badArgument(args, position, `The ${name} must be a whole number`, 'Round it with Fn.floor() or Fn.ceil().');
}

/** An argument that the engine reads into a machine integer. */
export function integerAt(args: readonly Value[], position: number, name: string): number {
  const integer = bigIntegerAt(args, position, name);
  if (integer >= -INT64_LIMIT && integer < INT64_LIMIT) return Number(integer);
  throw badArgument(args, position, `The ${name} must fit in 64 bits`);
}
