/** The finite number `mantissa × 2^exponent`. The mantissa carries the sign, and is odd unless it is zero. */
export interface BinaryFloat {
  readonly mantissa: bigint;
  readonly exponent: number;
}

const ZERO: BinaryFloat = { mantissa: 0n, exponent: 0 };

export const magnitude = (integer: bigint): bigint => (integer < 0n ? -integer : integer);

export function bitLength(integer: bigint): number {
  const hex = magnitude(integer).toString(16);
  return (hex.length - 1) * 4 + 32 - Math.clz32(parseInt(hex.charAt(0), 16));
}

export function exact(mantissa: bigint, exponent = 0): BinaryFloat {
  if (mantissa === 0n) return ZERO;
  const trailingZeros = bitLength(mantissa & -mantissa) - 1;
  return { mantissa: mantissa >> BigInt(trailingZeros), exponent: exponent + trailingZeros };
}

/** To `precision` significant bits, ties to even. */
export function round(float: BinaryFloat, precision: number): BinaryFloat {
  const excess = bitLength(float.mantissa) - precision;
  if (excess <= 0) return float;
  const kept = float.mantissa >> BigInt(excess);
  const dropped = float.mantissa - (kept << BigInt(excess));
  const half = 1n << BigInt(excess - 1);
  const up = dropped > half || (dropped === half && (kept & 1n) === 1n);
  return exact(up ? kept + 1n : kept, float.exponent + excess);
}

export const negation = ({ mantissa, exponent }: BinaryFloat): BinaryFloat => ({ mantissa: -mantissa, exponent });

export function sum(left: BinaryFloat, right: BinaryFloat): BinaryFloat {
  const exponent = Math.min(left.exponent, right.exponent);
  const aligned = (float: BinaryFloat): bigint => float.mantissa << BigInt(float.exponent - exponent);
  return exact(aligned(left) + aligned(right), exponent);
}

export function product(left: BinaryFloat, right: BinaryFloat, precision: number): BinaryFloat {
  return round(exact(left.mantissa * right.mantissa, left.exponent + right.exponent), precision);
}

export function quotient(left: BinaryFloat, right: BinaryFloat, precision: number): BinaryFloat {
  const shift = Math.max(0, precision + 2 + bitLength(right.mantissa) - bitLength(left.mantissa));
  const dividend = magnitude(left.mantissa) << BigInt(shift);
  const divisor = magnitude(right.mantissa);
  // A last bit that stands for the remainder keeps an inexact quotient from looking like a tie.
  const bits = ((dividend / divisor) << 1n) | (dividend % divisor === 0n ? 0n : 1n);
  const negative = left.mantissa < 0n !== right.mantissa < 0n;
  return round(exact(negative ? -bits : bits, left.exponent - right.exponent - shift - 1), precision);
}

/** The greatest integer that is not above it. */
export const floorOf = ({ mantissa, exponent }: BinaryFloat): bigint => mantissa << BigInt(exponent);

/** Of a finite JavaScript number. */
export function fromDouble(double: number): BinaryFloat {
  let exponent = 0;
  let scaled = double;
  for (; !Number.isInteger(scaled); exponent--) scaled *= 2;
  return exact(BigInt(scaled), exponent);
}

const DOUBLE_PRECISION = 53;
const SMALLEST_DOUBLE_EXPONENT = -1074;

/** The nearest JavaScript number. */
export function toDouble(float: BinaryFloat): number {
  const bitsAboveUnderflow = bitLength(float.mantissa) + float.exponent - SMALLEST_DOUBLE_EXPONENT;
  const { mantissa, exponent } = round(float, Math.min(DOUBLE_PRECISION, bitsAboveUnderflow));
  // Parsing is exactly specified, and `2 ** exponent` is not.
  if (exponent >= 0) return Number(mantissa << BigInt(exponent));
  return Number(`${mantissa * 5n ** BigInt(-exponent)}e${exponent}`);
}
