import { bitLength, fromDouble, toDouble } from '../values/binary-float';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import { Num } from '../values/number';
import { NUMBER } from '../values/type';
import type { Value } from '../values/value';
import { numberValue, unknown } from '../values';
import { numberAt } from './scalar-arguments';

// The engine computes these in doubles, and their last digits depend on its processor. A result is given only where
// no step rounds. Otherwise it is an unknown in a narrow range, which is usually enough for `floor` and `ceil`.

const DOUBLE_PRECISION = 53;
const TOLERANCE = 1e-10;
/** The engine's error grows with the exponent, and stays far below the tolerance up to here. */
const MAX_EXPONENT = 10_000;

export function power(args: readonly Value[]): Value {
  const [base, exponent] = [doubleAt(args, 0), doubleAt(args, 1)];
  const estimate = defined(base ** exponent, 'A negative number has no fractional power.');
  if (exponent === 0 || base === 1) return double(1);
  if (exponent === 1 || (base === 0 && Number.isInteger(exponent))) return double(estimate);
  if (!isOrdinary(estimate) || Math.abs(exponent) > MAX_EXPONENT) throw new Undecidable();
  if (exponent === 0.5) return double(Math.sqrt(base));
  if (!Number.isInteger(exponent)) return near(estimate);
  const float = fromDouble(base);
  const mantissa = float.mantissa ** BigInt(Math.abs(exponent));
  if (bitLength(mantissa) > DOUBLE_PRECISION) return near(estimate);
  const product = toDouble({ mantissa, exponent: float.exponent * Math.abs(exponent) });
  return double(exponent < 0 ? 1 / product : product);
}

export function logarithm(args: readonly Value[]): Value {
  const [number, base] = [doubleAt(args, 0), doubleAt(args, 1)];
  const estimate = defined(Math.log(number) / Math.log(base), 'This number has no logarithm to this base.');
  return estimate === 0 || !Number.isFinite(estimate) || number === base ? double(estimate) : near(estimate);
}

/** Far from overflow and underflow. */
const isOrdinary = (value: number): boolean => Math.abs(value) > 1e-300 && Math.abs(value) < 1e300;

function doubleAt(args: readonly Value[], position: number): number {
  const number = numberAt(args, position);
  if (number.sign() !== 0 && !isOrdinary(number.toNumber())) throw new Undecidable();
  return number.toNumber();
}

function defined(result: number, cause: string): number {
  if (Number.isNaN(result)) throw new EvaluationError(cause, { argument: 0 });
  return result;
}

const double = (value: number): Value => numberValue(Num.fromDouble(value));

function near(estimate: number): Value {
  const margin = Math.abs(estimate) * TOLERANCE;
  return unknown(NUMBER, { notNull: true, range: { min: estimate - margin, max: estimate + margin } });
}
