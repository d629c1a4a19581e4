import { convert } from '../values/convert';
import { EvaluationError } from '../values/evaluation-error';
import type { Expr, Template } from '../syntax/node';
import { STRING } from '../values/type';
import type { StringValue, Unknown, Value } from '../values/value';
import { checkTextLength, excludesText, stringValue, unknown } from '../values';

type Part = StringValue | Unknown;

const MAX_PARTS = 2048;
/** Only these are safe: a longer text can form across two parts, and any other character by normalisation. */
const ONE_ASCII_CHARACTER = /^[^\u0080-\uffff]$/;
const FIRST_COMBINING_CHARACTER = 0x300;

/** An empty literal is not written, so it does not stop a lone part from being the engine's `tostring`. */
export function writtenParts({ parts }: Template): readonly Expr[] {
  return parts.filter((part) => part.kind !== 'literal' || part.value !== '');
}

/** The value of a template with these parts. */
export function concatenate(values: readonly Value[]): Value {
  if (values.length === 1) return convert(values[0]!, STRING);
  const given = values.map(toPart);
  checkTextLength(given.reduce((total, part) => total + (part.kind === 'string' ? part.value.length : 0), 0));
  if (given.every((part) => part.kind === 'string')) return given.reduce(append, stringValue(''));
  const parts: Part[] = [];
  for (const part of given.flatMap((part) => (part.kind === 'unknown' && part.parts) || part)) {
    const last = parts.at(-1);
    if (last?.kind === 'string' && part.kind === 'string') parts[parts.length - 1] = append(last, part);
    else if (part.kind === 'unknown' || part.value !== '') parts.push(part);
  }

  const excludes = [...new Set(given.flatMap((part) => (part.kind === 'unknown' && part.excludes) || []))].filter(
    (text) => ONE_ASCII_CHARACTER.test(text) && given.every((part) => excludesText(part, text)),
  );
  // Graphemes merge across parts, so their lengths do not add up.
  const occupied = given.some((part) => (part.kind === 'string' ? part.value !== '' : (part.length?.min ?? 0) > 0));
  return unknown(STRING, {
    notNull: true,
    length: { min: occupied ? 1 : 0, max: Infinity },
    excludes,
    parts: parts.length <= MAX_PARTS ? parts : undefined,
  });
}

function toPart(value: Value): Part {
  const part = convert(value, STRING);
  if (part.kind === 'string' || part.kind === 'unknown') return part;
  throw new EvaluationError('A value inside this string is null.', { fix: 'Give it a default with Fn.coalesce().' });
}

/** Both are normalised already. Reading the left one again would make a long chain of appends quadratic. */
function append(left: StringValue, right: StringValue): StringValue {
  if (left.value === '') return right;
  const value = left.value + right.value;
  checkTextLength(value.length);
  return right.value.charCodeAt(0) >= FIRST_COMBINING_CHARACTER ? stringValue(value) : { kind: 'string', value };
}
