import fc from 'fast-check';
import { ArithmeticError, Num, NumberLimitError } from '../../lib/expr/values/number';

const n = (text: string) => Num.parse(text)!;
const length = Num.fromInteger;

describe('reading and writing', () => {
  test.each([
    ['0.1', '0.1'],
    ['+1.50', '1.5'],
    ['.5', '0.5'],
    ['5.', '5'],
    ['007', '7'],
    ['-0', '-0'],
    ['-0.0e5', '-0'],
    ['1E3', '1000'],
    ['1e-7', '0.0000001'],
    ['3p2', '12'],
    ['inf', '+Inf'],
    ['-Inf', '-Inf'],
    ['123456789012345678901234567890', '123456789012345678901234567890'],
  ])('%s is written %s', (text, written) => expect(n(text).toString()).toBe(written));

  test.each(['', ' 1', '1 ', '.', '1e', '0x10', '1_000', 'NaN', 'Infinity', '--1', '1.2.3'])(
    '%j is no number',
    (text) => expect(Num.parse(text)).toBeUndefined(),
  );

  test('a JavaScript number is read as its shortest text, not as its bits', () => {
    expect(Num.fromNumber(0.1).compare(n('0.1'))).toBe(0);
    expect(Num.fromDouble(0.1).compare(n('0.1'))).toBe(1);
    expect(Num.fromNumber(1e23).toBigInt()).toBe(10n ** 23n);
  });

  test('every double survives the round trip', () => {
    const roundTrip = fc.property(fc.double({ noNaN: true }), (double) => {
      expect(Num.fromDouble(double).toNumber()).toBe(double);
      expect(Num.fromNumber(double).toNumber()).toBe(double + 0);
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 300 });
  });
});

describe('arithmetic', () => {
  test('decimals behave as the engine has them, not as doubles', () => {
    expect(n('0.1').add(n('0.2')).toString()).toBe('0.3');
    expect(n('0.1').multiply(n('30')).ceil().toString()).toBe('3');
  });

  test('a quotient has the precision of its more precise operand', () => {
    expect(length(1).divide(length(3)).toString()).toBe('0.33333333333333333334');
    expect(length(1).divide(n('3')).toString()).toMatch(/^0\.3{150}/);
  });

  test('integers stay exact past 2^53', () => {
    const largest = Num.fromNumber(Number.MAX_SAFE_INTEGER);
    expect(largest.add(n('2')).toBigInt()).toBe(2n ** 53n + 1n);
    expect(
      length(2n ** 63n + 1n)
        .multiply(length(3))
        .toBigInt(),
    ).toBe((2n ** 63n + 1n) * 3n);
  });

  test.each([
    ['7', '3', '1'],
    ['-7', '3', '-1'],
    ['7', '-3', '1'],
    ['-6', '3', '0'],
    ['5.5', '2', '1.5'],
    ['7', '0', '7'],
  ])('%s modulo %s is %s', (left, right, result) => expect(n(left).modulo(n(right)).toString()).toBe(result));

  test.each([
    ['2.5', '2', '3', 2n],
    ['-2.5', '-3', '-2', -2n],
    ['-0.5', '-1', '0', 0n],
    ['4', '4', '4', 4n],
  ])('%s lies between %s and %s', (text, floor, ceil, truncated) => {
    expect([n(text).floor().toString(), n(text).ceil().toString(), n(text).toBigInt()]).toEqual([
      floor,
      ceil,
      truncated,
    ]);
  });

  test('fractions that print alike are equal, though one is larger', () => {
    expect(Num.fromDouble(0.1).equals(n('0.1'))).toBe(true);
    expect(n('-0').equals(n('0'))).toBe(true);
    expect(Num.fromDouble(1e23).equals(n('1e23'))).toBe(false);
  });

  test('dividing by zero gives an infinity, which is no integer', () => {
    const infinity = n('-1').divide(n('0'));
    expect([infinity.toString(), infinity.isInteger(), infinity.compare(n('-1e400'))]).toEqual(['-Inf', false, -1]);
  });

  test.each([
    ['0', 'divide', '0'],
    ['inf', 'subtract', 'inf'],
    ['inf', 'multiply', '0'],
    ['inf', 'modulo', '2'],
  ] as const)('%s %s %s has no result', (left, operation, right) => {
    expect(() => n(left)[operation](n(right))).toThrow(ArithmeticError);
  });
});

describe('absurd sizes are refused', () => {
  test.each(['1e999999999', '1e-999999999', '1p99999999999999999999', '1e10001'])('%s', (text) => {
    expect(() => Num.parse(text)).toThrow(NumberLimitError);
  });

  test('a product that outgrows the limit', () => {
    expect(() => n('1e9000').multiply(n('1e9000'))).toThrow(NumberLimitError);
  });
});
