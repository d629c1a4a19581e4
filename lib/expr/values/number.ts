import { bitLength, exact, floorOf, fromDouble, negation, product, quotient, round, sum } from './binary-float';
import { toDouble, type BinaryFloat } from './binary-float';
import { exactDecimal, fixedText, scaleDecimal, shortestDecimal, type Decimal } from './decimal';

/** The engine's numbers are binary floats, and how many bits one has depends on where it came from. */
const PRECISION = { parsed: 512, integer: 64, double: 53 } as const;
const MAX_DIGITS = 10_000;
const MAX_BITS = Math.ceil(MAX_DIGITS * Math.log2(10));
const SHORT_INTEGER = /^[+-]?\d{1,15}$/;
const INFINITY = /^[+-]?[iI]nf$/;
const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+)|[pP]([+-]?\d+))?$/;

/** An operation with no result, such as 0 / 0. The engine fails on it too. */
export class ArithmeticError extends Error {}

/** A number that the engine could hold but synthesis refuses. It is no failure for `try` or `can` to catch. */
export class NumberLimitError extends Error {
  constructor() {
    super(`This number takes more than ${MAX_DIGITS} digits to write.`);
  }
}

/** A number of the engine's language, bit for bit. It may be infinite or a negative zero, but never NaN. */
export class Num {
  private constructor(
    /** A JavaScript number exactly when it is a safe integer, a zero or an infinity. */
    private readonly value: number | BinaryFloat,
    private readonly precision: number,
  ) {}

  /** What the engine reads from the shortest decimal text of `value`: a literal. */
  static fromNumber(value: number): Num {
    if (Number.isSafeInteger(value)) return new Num(value + 0, PRECISION.parsed);
    return Num.parse(String(value)) ?? Num.plain(value, PRECISION.parsed);
  }

  /** What the engine reads from the digits of `value`: a literal. */
  static fromBigInt(value: bigint): Num {
    return Num.rounded(exact(value), PRECISION.parsed);
  }

  /** An integer as `length`, `parseint` or a loop's index gives it. Dividing two of these keeps only 64 bits. */
  static fromInteger(value: number | bigint): Num {
    if (typeof value === 'number') return new Num(value + 0, PRECISION.integer);
    return Num.rounded(exact(value), Math.max(PRECISION.integer, bitLength(value)));
  }

  /** The result of a function that computes in doubles, such as `pow`. */
  static fromDouble(value: number): Num {
    if (value === 0 || !Number.isFinite(value)) return Num.plain(value, PRECISION.double);
    return Num.rounded(fromDouble(value), PRECISION.double);
  }

  /** As the engine's `tonumber`. Undefined for text that is no number. */
  static parse(text: string): Num | undefined {
    if (SHORT_INTEGER.test(text)) return new Num(Number(text), PRECISION.parsed);
    if (INFINITY.test(text)) return new Num(text.startsWith('-') ? -Infinity : Infinity, PRECISION.parsed);
    const match = DECIMAL.exec(text);
    if (!match) return undefined;
    const [, sign, whole = '', fraction = '', tens = '0', twos = '0'] = match;
    const reach = Math.max(text.length, Math.abs(Number(tens)), Math.abs(Number(twos)));
    if (reach > MAX_BITS) throw new NumberLimitError();
    const float = scaleDecimal(
      BigInt(whole + fraction),
      Number(tens) - fraction.length,
      Number(twos),
      PRECISION.parsed,
    );
    const unsigned = Num.rounded(float, PRECISION.parsed);
    return sign === '-' ? unsigned.negate() : unsigned;
  }

  private static plain(value: number, precision: number): Num {
    if (Number.isNaN(value)) throw new ArithmeticError('The result is not a number, as with 0 / 0.');
    return new Num(value, precision);
  }

  private static rounded(unrounded: BinaryFloat, precision: number): Num {
    const float = round(unrounded, precision);
    const wholeBits = bitLength(float.mantissa) + float.exponent;
    if (Math.abs(wholeBits) > MAX_BITS) throw new NumberLimitError();
    return new Num(float.exponent >= 0 && wholeBits <= PRECISION.double ? Number(floorOf(float)) : float, precision);
  }

  add(other: Num): Num {
    const precision = Math.max(this.precision, other.precision);
    if (typeof this.value === 'number' && typeof other.value === 'number') {
      const total = this.value + other.value;
      if (Number.isSafeInteger(total)) return new Num(total, precision);
    }
    if (!this.isFinite() || !other.isFinite()) return Num.plain(this.standIn() + other.standIn(), precision);
    return Num.rounded(sum(this.float(), other.float()), precision);
  }

  subtract(other: Num): Num {
    return this.add(other.negate());
  }

  /** Alone among the operations, a product gains the bits that it needs, up to those of a literal. */
  multiply(other: Num): Num {
    const precision = Math.max(this.precision, other.precision);
    if (typeof this.value === 'number' && typeof other.value === 'number') {
      const result = this.value * other.value;
      if (Number.isSafeInteger(result)) return new Num(result, precision);
    }
    if (this.isExtreme() || other.isExtreme()) return Num.plain(this.standIn() * other.standIn(), precision);
    const float = product(this.float(), other.float(), PRECISION.parsed);
    return Num.rounded(float, Math.max(precision, bitLength(float.mantissa)));
  }

  divide(other: Num): Num {
    const precision = Math.max(this.precision, other.precision);
    if (this.isExtreme() || other.isExtreme()) return Num.plain(this.standIn() / other.standIn(), precision);
    if (typeof this.value === 'number' && typeof other.value === 'number' && this.value % other.value === 0) {
      return new Num(this.value / other.value, precision);
    }
    return Num.rounded(quotient(this.float(), other.float(), precision), precision);
  }

  /** Has the sign and the precision of the dividend. `x % 0` is `x`. */
  modulo(other: Num): Num {
    if (other.value === 0) return this;
    if (!this.isFinite() || !other.isFinite()) throw new ArithmeticError('An infinite number has no remainder.');
    if (typeof this.value === 'number' && typeof other.value === 'number') {
      return new Num(this.value - other.value * (Math.trunc(this.value / other.value) + 0), this.precision);
    }
    if (this.value === 0) return other.sign() < 0 ? this.abs() : this;
    const times = round(exact(this.divide(other).toBigInt()), this.precision);
    return Num.rounded(sum(this.float(), negation(product(other.float(), times, this.precision))), this.precision);
  }

  negate(): Num {
    return new Num(typeof this.value === 'number' ? -this.value : negation(this.value), this.precision);
  }

  abs(): Num {
    return this.hasMinusSign() ? this.negate() : this;
  }

  floor(): Num {
    if (typeof this.value === 'number') return this.value === 0 ? this.abs() : this;
    return Num.rounded(exact(floorOf(this.value)), this.precision);
  }

  ceil(): Num {
    if (typeof this.value === 'number') return this.floor();
    return Num.rounded(exact(-floorOf(negation(this.value))), this.precision);
  }

  /** The exact order, as `<` and `>` see it. The engine's `a <= b` is `a.compare(b) < 0 || a.equals(b)`. */
  compare(other: Num): -1 | 0 | 1 {
    if ((typeof this.value === 'number' && typeof other.value === 'number') || !this.isFinite() || !other.isFinite()) {
      return order(this.standIn(), other.standIn());
    }
    return order(sum(this.float(), negation(other.float())).mantissa, 0n);
  }

  /** As `==`: fractions are equal when they print alike, whatever their bits. */
  equals(other: Num): boolean {
    if (typeof this.value === 'number' || typeof other.value === 'number') return this.value === other.value;
    return this.isInteger() || other.isInteger() ? this.compare(other) === 0 : this.toString() === other.toString();
  }

  sign(): -1 | 0 | 1 {
    return order(this.standIn(), 0);
  }

  /** True for a negative zero too. */
  hasMinusSign(): boolean {
    return this.sign() < 0 || Object.is(this.value, -0);
  }

  isFinite(): boolean {
    return typeof this.value !== 'number' || Number.isFinite(this.value);
  }

  isInteger(): boolean {
    return typeof this.value === 'number' ? Number.isFinite(this.value) : this.value.exponent >= 0;
  }

  /** The nearest JavaScript number. */
  toNumber(): number {
    return typeof this.value === 'number' ? this.value : toDouble(this.value);
  }

  /** Rounds toward zero. The number must be finite. */
  toBigInt(): bigint {
    if (typeof this.value === 'number') return BigInt(this.value);
    return this.sign() < 0 ? -floorOf(negation(this.value)) : floorOf(this.value);
  }

  /** The digits of a finite number, without its sign: all of them, or the fewest that identify it. */
  toDecimal(digits: 'exact' | 'shortest'): Decimal {
    if (digits === 'exact' || typeof this.value === 'number') return exactDecimal(this.float());
    return shortestDecimal(this.value, this.precision);
  }

  /** As the engine's `tostring`: never with an exponent. */
  toString(): string {
    const sign = this.hasMinusSign() ? '-' : '';
    if (!this.isFinite()) return `${sign || '+'}Inf`;
    return (
      sign + (typeof this.value === 'number' ? String(Math.abs(this.value)) : fixedText(this.toDecimal('shortest')))
    );
  }

  private float(): BinaryFloat {
    return typeof this.value === 'number' ? exact(BigInt(this.value)) : this.value;
  }

  private isExtreme(): boolean {
    return this.value === 0 || !this.isFinite();
  }

  /** Beside a zero or an infinity only the sign of another number matters, and JavaScript has the same rules. */
  private standIn(): number {
    return typeof this.value === 'number' ? this.value : order(this.value.mantissa, 0n);
  }
}

function order<T extends number | bigint>(left: T, right: T): -1 | 0 | 1 {
  if (left < right) return -1;
  return left > right ? 1 : 0;
}
