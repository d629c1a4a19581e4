import { magnitude } from '../values/binary-float';
import { fixedText, roundDecimal, type Decimal } from '../values/decimal';
import type { Num } from '../values/number';

/** The flags, width and precision of one verb, such as `%-8.2f`. */
export interface Layout {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
}

const BASES: Record<string, readonly [radix: number, prefix: string]> = {
  b: [2, '0b'],
  o: [8, '0'],
  d: [10, ''],
  x: [16, '0x'],
  X: [16, '0x'],
};
const DEFAULT_PLACES = 6;
const SMALLEST_PLAIN_EXPONENT = -4;

/** For `%b`, `%o`, `%d`, `%x` and `%X`. */
export function formatInteger(integer: bigint, verb: string, { flags, width, precision }: Layout): string {
  if (integer === 0n && precision === 0) return '';
  const [radix, prefix] = BASES[verb]!;
  const lead = signOf(integer < 0n, flags) + (flags.includes('#') ? prefix : '');
  const zeroFilled = flags.includes('0') && !flags.includes('-') ? width - lead.length : 0;
  const text =
    lead +
    magnitude(integer)
      .toString(radix)
      .padStart(precision ?? zeroFilled, '0');
  return padWithSpaces(verb === 'X' ? text.toUpperCase() : text, flags, width);
}

/** For `%e`, `%E`, `%f`, `%g` and `%G`. */
export function formatFloat(number: Num, verb: string, { flags, width, precision }: Layout): string {
  const sign = signOf(number.hasMinusSign(), flags);
  if (!number.isFinite())
    return padWithSpaces(`${number.sign() > 0 && flags.includes(' ') ? ' ' : sign || '+'}Inf`, flags, width);
  const digits = unsignedText(number, verb.toLowerCase(), precision);
  const filled = flags.includes('0') ? digits.padStart(width - sign.length, '0') : digits;
  return padWithSpaces(sign + (verb === 'E' || verb === 'G' ? filled.toUpperCase() : filled), flags, width);
}

function unsignedText(number: Num, verb: string, precision: number | undefined): string {
  if (verb === 'g' && precision === undefined) return compactText(number.toDecimal('shortest'), DEFAULT_PLACES);
  const exact = number.toDecimal('exact');
  const places = precision ?? DEFAULT_PLACES;
  if (verb === 'f') return fixedText(roundDecimal(exact, exact.point + places), places);
  if (verb === 'e') return scientificText(roundDecimal(exact, 1 + places), places);
  return compactText(roundDecimal(exact, Math.max(1, places)), Math.max(1, places));
}

/** With no trailing zeros, and with an exponent only if it is small or reaches `threshold`. */
function compactText(decimal: Decimal, threshold: number): string {
  const exponent = decimal.point - 1;
  const plain = exponent >= SMALLEST_PLAIN_EXPONENT && exponent < threshold;
  return plain ? fixedText(decimal) : scientificText(decimal, decimal.digits.length - 1);
}

function scientificText({ digits, point }: Decimal, places: number): string {
  const exponent = digits === '' ? 0 : point - 1;
  const suffix = `e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
  return fixedText({ digits, point: 1 }, places) + suffix;
}

function signOf(negative: boolean, flags: string): string {
  return negative ? '-' : (['+', ' '].find((flag) => flags.includes(flag)) ?? '');
}

function padWithSpaces(text: string, flags: string, width: number): string {
  return flags.includes('-') ? text.padEnd(width) : text.padStart(width);
}
