import { bitLength, exact, magnitude, product, quotient, round, type BinaryFloat } from './binary-float';

/** The unsigned number `0.digits × 10^point`. No digit at either end is a zero, so zero has none. */
export interface Decimal {
  readonly digits: string;
  readonly point: number;
}

export function exactDecimal({ mantissa, exponent }: BinaryFloat): Decimal {
  const integer = magnitude(exponent >= 0 ? mantissa << BigInt(exponent) : mantissa * 5n ** BigInt(-exponent));
  const digits = integer.toString();
  return trimmed(digits, digits.length + Math.min(0, exponent));
}

/** Cut at the first digit that tells the number from its neighbours at this precision, as the engine prints it. */
export function shortestDecimal(float: BinaryFloat, precision: number): Decimal {
  const decimal = exactDecimal(float);
  const shift = precision + 1 - bitLength(float.mantissa);
  const halfSteps = magnitude(float.mantissa) << BigInt(shift);
  const below = exactDecimal({ mantissa: halfSteps - 1n, exponent: float.exponent - shift }).digits;
  const above = exactDecimal({ mantissa: halfSteps + 1n, exponent: float.exponent - shift }).digits;
  const ownsTies = (halfSteps & 2n) === 0n;
  for (let count = 1; count <= decimal.digits.length; count++) {
    const [low, own, high] = [digitAt(below, count - 1), digitAt(decimal.digits, count - 1), digitAt(above, count - 1)];
    const mayGoDown = low !== own || (ownsTies && count === below.length);
    const mayGoUp = own !== high && (ownsTies || own + 1 < high || count < above.length);
    if (mayGoDown && mayGoUp) return roundDecimal(decimal, count);
    if (mayGoDown || mayGoUp) return cut(decimal, count, mayGoUp);
  }
  return decimal;
}

/** To `count` significant digits, ties to even. A negative count leaves only digits that no caller prints. */
export function roundDecimal(decimal: Decimal, count: number): Decimal {
  if (count < 0) return decimal;
  const next = digitAt(decimal.digits, count);
  const tie = next === 5 && count + 1 === decimal.digits.length;
  return cut(decimal, count, tie ? digitAt(decimal.digits, count - 1) % 2 === 1 : next >= 5);
}

/** Without an exponent. Digits past `places` are dropped, not rounded. */
export function fixedText({ digits, point }: Decimal, places = Math.max(0, digits.length - point)): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  if (places === 0) return whole;
  const fraction = point >= 0 ? digits.slice(point) : '0'.repeat(-point) + digits;
  return `${whole}.${fraction.slice(0, places).padEnd(places, '0')}`;
}

const GUARD_BITS = 64;
const LARGEST_64_BIT_POWER_OF_FIVE = 27;

/** `integer × 10^tens × 2^twos`, with the two roundings that the engine's parser makes. */
export function scaleDecimal(integer: bigint, tens: number, twos: number, precision: number): BinaryFloat {
  const scaled = exact(integer, tens + twos);
  if (tens === 0) return round(scaled, precision);
  const fives = powerOfFive(Math.abs(tens), precision + GUARD_BITS);
  return tens < 0 ? quotient(scaled, fives, precision) : product(scaled, fives, precision);
}

function powerOfFive(exponent: number, precision: number): BinaryFloat {
  const head = Math.min(exponent, LARGEST_64_BIT_POWER_OF_FIVE);
  let power = exact(5n ** BigInt(head));
  let square = exact(5n);
  for (let rest = exponent - head; rest > 0; rest >>= 1) {
    if (rest & 1) power = product(power, square, precision);
    square = product(square, square, precision + GUARD_BITS);
  }
  return power;
}

const digitAt = (digits: string, position: number): number => Number(digits[position] ?? 0);

function cut(decimal: Decimal, count: number, up: boolean): Decimal {
  if (count >= decimal.digits.length) return decimal;
  const kept = decimal.digits.slice(0, count);
  if (!up) return trimmed(kept, decimal.point);
  const raised = (BigInt(kept) + 1n).toString();
  return trimmed(raised, decimal.point + raised.length - kept.length);
}

function trimmed(digits: string, point: number): Decimal {
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return { digits: digits.slice(0, end), point: end === 0 ? 0 : point };
}
