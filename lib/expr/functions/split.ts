import { LIMITS } from '../values/limits';
import { concatenate } from '../eval/template';
import { listOf, STRING } from '../values/type';
import type { StringValue, Unknown, Value } from '../values/value';
import { anyElementOf, checkItemCount, excludesText, itemsOf, listValue } from '../values';
import { stringValue, unknown } from '../values';
import { badArgument, textAt } from './scalar-arguments';

/** Unknown parts side by side, and the known text after them. */
interface Gap {
  readonly unknowns: Unknown[];
  following: string;
}

/** Normalising may merge or reorder other characters where two parts meet, but it never creates one of these. */
const ASCII = /^\p{ASCII}+$/u;
/** A combining mark in the next part can turn the last of these into another character, as "=" into "≠". */
const ENDS_IN_BASE_CHARACTER = /[A-Za-z<=>]$/;
const ONLY_MARKS = /^\p{M}*$/u;
const LONGEST_ANALYSED_SEPARATOR = 32;

/** One ASCII character that neither normalising nor a change of case can create. */
export const isPlainSymbol = (text: string): boolean => /^[^A-Za-z\P{ASCII}]$/u.test(text);

/** Texts that a partly unknown string certainly does not contain. */
export const textExcludedFrom = (text: Value): readonly string[] =>
  text.kind === 'unknown' ? (text.excludes ?? []) : [];

/** Never null, unlike a template of one part. */
export const concatenateAll = (parts: readonly Value[]): Value => concatenate([stringValue(''), ...parts]);

/** The empty separator splits into code points. */
export function splitText(text: string, separator: string): string[] {
  const pieces = text.split(separator === '' ? /(?:)/u : separator, LIMITS.items + 1);
  checkItemCount(pieces.length);
  return pieces;
}

export function split(args: readonly Value[]): Value {
  return listValue(splitText(textAt(args, 1), textAt(args, 0)).map(stringValue), STRING);
}

export function splitShape(args: readonly Value[]): Value {
  const [separatorValue, text] = args as [Value, Unknown];
  const separator = separatorValue.kind === 'string' ? separatorValue.value : '';
  const excludes = [...new Set([...textExcludedFrom(text), separator])].filter((excluded) => excluded !== '');
  const atLeast = (min: number): Value => {
    const element = unknown(STRING, { notNull: true, excludes });
    return unknown(listOf(STRING), { notNull: true, length: { min, max: Infinity }, element });
  };
  if (separator === '') return atLeast(0);
  if (excludesText(text, separator)) return listValue([concatenate([text])]);
  if (!ASCII.test(separator) || separator.length > LONGEST_ANALYSED_SEPARATOR) return atLeast(1);

  const { leading, gaps } = gapsOf(text.parts ?? [text]);
  let pieces = splitText(leading, separator);
  const items: Value[][] = pieces.map((piece) => [stringValue(piece)]);
  let doubtful = 0;
  let mayHaveMore = false;
  for (const gap of gaps) {
    const before = pieces.at(-1)!;
    if (ENDS_IN_BASE_CHARACTER.test(separator) && pieces.length > 1 && ONLY_MARKS.test(before)) doubtful++;
    mayHaveMore ||= mayTouch(separator, before, gap, gap === gaps.at(-1));
    pieces = splitText(gap.following, separator);
    items.at(-1)!.push(...gap.unknowns, stringValue(pieces[0]!));
    for (const piece of pieces.slice(1)) items.push([stringValue(piece)]);
  }
  if (mayHaveMore || doubtful > 0) return atLeast(items.length - doubtful);
  return listValue(
    items.map((parts) => concatenate(parts)),
    STRING,
  );
}

function gapsOf(parts: readonly (StringValue | Unknown)[]): { leading: string; gaps: Gap[] } {
  let leading = '';
  const gaps: Gap[] = [];
  for (const part of parts) {
    const gap = gaps.at(-1);
    if (part.kind === 'unknown') {
      if (gap?.following === '') gap.unknowns.push(part);
      else gaps.push({ unknowns: [part], following: '' });
    } else if (gap) gap.following += part.value;
    else leading += part.value;
  }
  return { leading, gaps };
}

/** Whether a separator could lie in the gap, reach into it from either side, or close over it if it is empty. */
function mayTouch(separator: string, before: string, { unknowns, following }: Gap, isLast: boolean): boolean {
  const absent = (text: string): boolean => unknowns.every((part) => excludesText(part, text));
  // A text that no part holds may still be spread over several.
  const mayHold = (text: string): boolean => !(unknowns.length === 1 ? absent(text) : Array.from(text).some(absent));
  for (let start = 0; start < separator.length; start++) {
    if (!before.endsWith(separator.slice(0, start))) continue;
    for (let end = Math.max(start, 1); end <= separator.length; end++) {
      const rest = separator.slice(end);
      const fits = following.startsWith(rest) || (!isLast && rest.startsWith(following));
      if (fits && (start === end || mayHold(separator.slice(start, end)))) return true;
    }
  }
  return false;
}

/** Copes with unknowns, so it is also the shape rule. */
export function joinLists(args: readonly Value[]): Value {
  const [separator, ...lists] = args as [Value, ...Value[]];
  const parts: Value[] = [];
  for (const [position, list] of lists.entries()) {
    const items = itemsOf(list);
    if (!items) return joinedShape(separator, lists);
    for (const item of items) {
      if (item.kind === 'null') {
        throw badArgument(args, position + 1, 'The list must hold no null', 'Drop the nulls with Fn.compact().');
      }
      parts.push(separator, item);
    }
  }
  return concatenateAll(parts.slice(1));
}

function joinedShape(separator: Value, lists: readonly Value[]): Value {
  const candidates = new Set(lists.flatMap((list) => [list, anyElementOf(list)].flatMap(textExcludedFrom)));
  const isAbsent = (symbol: string): boolean => [separator, ...lists].every((value) => excludesText(value, symbol));
  return unknown(STRING, { notNull: true, excludes: [...candidates].filter(isPlainSymbol).filter(isAbsent) });
}
