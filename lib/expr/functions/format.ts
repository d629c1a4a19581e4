import { ANY_LENGTH, exactly, hull } from '../values/bounds';
import { convert } from '../values/convert';
import { EvaluationError, recover } from '../values/evaluation-error';
import { graphemesOf } from '../values/segment';
import { BOOL, DYNAMIC, isPrimitiveType, listOf, NUMBER, STRING, type Type } from '../values/type';
import type { Bounds, Value } from '../values/value';
import { checkItemCount, checkTextLength, failureAbout, familyOf, isKnown, isSequence, itemsOf } from '../values';
import { lengthBounds, listValue, mayBeNull, stringValue, unknown } from '../values';
import { formatFloat, formatInteger, type Layout } from './format-number';
import { encodeJson, quoteJson } from './json';
import { stringParameter } from './scalar-arguments';
import type { FunctionSpec } from './spec';
import { concatenateAll } from './split';

interface Verb extends Layout {
  readonly letter: string;
  /** The place in the call of the value that it formats. */
  readonly argument: number;
}

type Piece = string | Verb;

const PIECE = /([^%]+)|%(%)|%([0#+ -]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([vtbodxXeEfgGsq])/y;
const INTEGER_VERBS = 'bodxX';
const PLAIN: Layout = { flags: '', width: 0, precision: undefined };
const SOME_TEXT = unknown(STRING, { notNull: true });
const SIGNATURE = {
  parameters: [stringParameter('format')],
  variadic: { name: 'value', type: DYNAMIC, nullable: true },
};

export const formatFunctions: Record<string, FunctionSpec> = {
  format: { ...SIGNATURE, returns: STRING, evaluate: format, shape: format },
  formatlist: { ...SIGNATURE, returns: listOf(STRING), evaluate: formatEach, shape: formatEach },
};

function format(args: readonly Value[]): Value {
  const pieces = parseFormat(args);
  return pieces ? render(pieces, args) : SOME_TEXT;
}

function formatEach(given: readonly Value[]): Value {
  const args = withoutFatalNulls(given);
  const length = rowCount(args);
  if (length.max === 0) return listValue([], STRING);
  // With no rows the engine never reads the format, so nothing can be said to fail until there is one.
  if (length.min !== length.max) return unknown(listOf(STRING), { notNull: true, length, element: SOME_TEXT });
  checkItemCount(length.max);
  const pieces = parseFormat(args);
  const columns = args.map(columnOf);
  let total = 0;
  const rows = Array.from({ length: length.max }, (_, row) => {
    const text = pieces
      ? render(
          pieces,
          columns.map((column) => column(row)),
        )
      : SOME_TEXT;
    if (text.kind === 'string') checkTextLength((total += text.value.length));
    return text;
  });
  return listValue(rows, STRING);
}

/** Every verb but %v fails on a null, provided that there is a row to format. */
function withoutFatalNulls(args: readonly Value[]): readonly Value[] {
  const pieces = args.every(isKnown) ? undefined : recover(() => parseFormat(args));
  if (!Array.isArray(pieces)) return args;
  const mayBeEmpty = (value: Value): boolean => spreads(value) !== false && lengthBounds(value).min === 0;
  return args.map((value, argument) => {
    const strict = pieces.some(
      (piece) => typeof piece !== 'string' && piece.argument === argument && piece.letter !== 'v',
    );
    const hasRow = !args.some((other, position) => position !== argument && mayBeEmpty(other));
    return value.kind === 'unknown' && strict && hasRow ? { ...value, notNull: true } : value;
  });
}

/** A list gives an item to each row, and anything else, even a null list, is repeated in every row. */
function spreads(value: Value): boolean | 'maybe' {
  if (value.kind !== 'unknown') return isSequence(value);
  const family = familyOf(value);
  if (family === 'primitive' || family === 'mapping') return false;
  return family === undefined || mayBeNull(value) ? 'maybe' : true;
}

function rowCount(args: readonly Value[]): Bounds {
  if (!args.some((value) => spreads(value) === true)) {
    return args.filter(spreads).map(lengthBounds).reduce(hull, exactly(1));
  }
  return args.reduce((rows, value, argument) => {
    if (spreads(value) !== true) return rows;
    const { min, max } = lengthBounds(value);
    if (min <= rows.max && max >= rows.min) return { min: Math.max(min, rows.min), max: Math.min(max, rows.max) };
    throw new EvaluationError('The lists must all have the same length.', {
      argument,
      fix: 'Give lists of one length, or pair every item with every other with Fn.setproduct().',
    });
  }, ANY_LENGTH);
}

function columnOf(value: Value): (row: number) => Value {
  if (!spreads(value)) return () => value;
  const items = spreads(value) === true ? itemsOf(value) : undefined;
  return (row) => items?.[row] ?? unknown();
}

/** Undefined if the format is not known. */
function parseFormat(args: readonly Value[]): Piece[] | undefined {
  const [source] = args;
  if (source?.kind !== 'string') return undefined;
  const pieces: Piece[] = [];
  let argument = 0;
  let highest = 0;
  for (let offset = 0; offset < source.value.length; offset = PIECE.lastIndex) {
    PIECE.lastIndex = offset;
    const match = PIECE.exec(source.value);
    if (!match) {
      throw failureAbout(source, (shown) => `The "%" at character ${offset + 1} of ${shown} starts no verb.`, {
        argument: 0,
        fix: 'Use a verb such as %s, %d or %v, and write %% for a percent sign.',
      });
    }
    const [, text, percent, flags = '', width = '0', precision, position, letter] = match;
    if (letter === undefined) {
      pieces.push(text ?? percent!);
      continue;
    }
    argument = position === undefined ? argument + 1 : Number(position);
    highest = Math.max(highest, argument);
    pieces.push({
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      letter,
      argument,
    });
  }
  if (highest === args.length - 1) return pieces;
  throw new EvaluationError(
    `The format takes ${highest} value${highest === 1 ? '' : 's'}, but it is given ${args.length - 1}.`,
    {
      argument: highest < args.length ? highest + 1 : 0,
      fix: 'Give one value for each verb.',
    },
  );
}

function render(pieces: readonly Piece[], args: readonly Value[]): Value {
  let length = 0;
  const parts = pieces.map((piece) => {
    const part = typeof piece === 'string' ? piece : renderVerb(piece, args[piece.argument]!);
    if (typeof part === 'string') checkTextLength((length += part.length));
    return part;
  });
  if (parts.every((part) => typeof part === 'string')) return stringValue(parts.join(''));
  return concatenateAll(parts.map((part) => (typeof part === 'string' ? stringValue(part) : part)));
}

function renderVerb(verb: Verb, value: Value): string | Value {
  const { letter, flags, width, precision, argument } = verb;
  if (!isKnown(value)) return passesThrough(verb, value) ? convert(value, STRING) : SOME_TEXT;
  checkTextLength(Math.max(width, precision ?? 0));
  if (letter === 'v')
    return pad(flags.includes('#') ? encodeJson(value, argument) : defaultText(value, argument), verb);
  const operand = operandOf(verb, value);
  if (operand.kind === 'bool') return String(operand.value);
  if (operand.kind === 'string') {
    // The engine takes a precision of 0 for none.
    const text = precision ? graphemesOf(operand.value).slice(0, precision).join('') : operand.value;
    return pad(letter === 'q' ? quoteJson(text) : text, verb);
  }
  if (operand.kind !== 'number') throw unsuited(verb, value, 'a value that is not null');
  if (!INTEGER_VERBS.includes(letter)) return formatFloat(operand.value, letter, verb);
  if (!operand.value.isInteger()) throw unsuited(verb, value, 'a whole number');
  return formatInteger(operand.value.toBigInt(), letter, verb);
}

/** The verb writes the unknown just as a template would. */
function passesThrough({ letter, flags, width, precision }: Verb, value: Value): boolean {
  if (value.kind !== 'unknown' || width > 0) return false;
  if (letter === 'v') return value.type.kind === 'string' && !mayBeNull(value) && !flags.includes('#');
  return letter === 's' && !precision && (isPrimitiveType(value.type) || familyOf(value) === undefined);
}

function operandOf(verb: Verb, value: Value): Value {
  const [type, wanted] = operandType(verb.letter);
  const operand = recover(() => convert(value, type));
  if (operand instanceof EvaluationError) throw unsuited(verb, value, wanted);
  return operand;
}

function operandType(letter: string): [Type, string] {
  if (letter === 't') return [BOOL, 'a boolean'];
  return letter === 's' || letter === 'q' ? [STRING, 'a string'] : [NUMBER, 'a number'];
}

function defaultText(value: Value, argument: number): string {
  if (value.kind === 'string') return value.value;
  return value.kind === 'number' ? formatFloat(value.value, 'g', PLAIN) : encodeJson(value, argument);
}

function pad(text: string, { flags, width }: Layout): string {
  if (width === 0) return text;
  const padding = (flags.includes('0') ? '0' : ' ').repeat(Math.max(0, width - graphemesOf(text).length));
  return flags.includes('-') ? text + padding : padding + text;
}

function unsuited({ letter, argument }: Verb, value: Value, wanted: string): EvaluationError {
  return failureAbout(value, (shown) => `The verb %${letter} needs ${wanted}, but it is given ${shown}.`, {
    argument,
    fix: 'Convert the value, or use %v, which takes any.',
  });
}
