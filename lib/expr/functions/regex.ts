import type { RE2JS } from 're2js';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import { DYNAMIC, listOf, STRING, type Type } from '../values/type';
import type { Value } from '../values/value';
import { checkItemCount, checkTextLength, failureAbout, listValue, nullValue, objectValue } from '../values';
import { show, stringValue, tupleValue, typeOf, unknown } from '../values';
import { badArgument, stringParameter, textAt } from './scalar-arguments';
import type { FunctionSpec } from './spec';
import { isPlainSymbol, splitText, textExcludedFrom } from './split';

/** The whole match, then each group. A group that took no part is undefined. */
type Groups = readonly (string | undefined)[];

interface Match {
  readonly start: number;
  readonly end: number;
  readonly groups: Groups;
}

const PATTERN_AND_TEXT = [stringParameter('pattern'), stringParameter('text')];
const SYNTAX_FIX = 'Write it in RE2 syntax, which has no lookaround and no backreferences.';
const GROUP_REFERENCE = /\$(?:\$|\{([\p{L}\p{Nd}_]+)\}|([\p{L}\p{Nd}_]+))/gu;
const GROUP_NAME = /(?<=\(\?P?<)\w+(?=>)/g;
/** Which other names of Unicode classes exist depends on the Go that built the engine. */
const UNCOMMON_CLASS =
  /\\[pP]\{(?!\^?(?:[LMNPSZ]|L[lmotu]|M[cen]|N[dlo]|Latin|Greek|Cyrillic|Han|Hiragana|Katakana)\})/;
const READS_UNICODE_TABLES = /\\[pP]|\(\?[a-zA-Z]*i/;
/** Characters whose class and case are the same in every recent version of Unicode. */
const LONG_SETTLED = /^[\p{ASCII}\u0080-\u017f\u0370-\u04ff\u3040-\u30ff\u4e00-\u9fa5]*$/u;
const MAX_REMEMBERED_PATTERNS = 256;

const compiled = new Map<string, RE2JS>();

export const regexFunctions: Record<string, FunctionSpec> = {
  regex: {
    parameters: PATTERN_AND_TEXT,
    returns: DYNAMIC,
    evaluate: firstMatch,
    shape: (args) => (args[0]?.kind === 'string' ? anyMatch(capturingPattern(args)) : undefined),
  },
  regexall: {
    parameters: PATTERN_AND_TEXT,
    returns: listOf(DYNAMIC),
    evaluate(args) {
      const pattern = capturingPattern(args);
      const matches = allMatches(pattern, textAt(args, 1)).map(({ groups }) => matchValue(pattern, groups));
      return listValue(matches, matchType(pattern));
    },
    shape(args) {
      if (args[0]?.kind !== 'string') return undefined;
      const element = anyMatch(capturingPattern(args));
      return unknown(listOf(typeOf(element)), { notNull: true, element });
    },
  },
  replace: {
    parameters: ['text', 'search text', 'replacement'].map(stringParameter),
    returns: STRING,
    evaluate: (args) => stringValue(isPattern(textAt(args, 1)) ? replaceMatches(args) : replaceText(args)),
    shape: replacedShape,
  },
};

const isPattern = (search: string): boolean => search.length > 1 && search.startsWith('/') && search.endsWith('/');

function firstMatch(args: readonly Value[]): Value {
  const pattern = capturingPattern(args);
  const [match] = findMatches(pattern, textAt(args, 1), 1);
  if (match) return matchValue(pattern, match.groups);
  throw new EvaluationError(`The pattern ${show(args[0]!)} matches no part of ${show(args[1]!)}.`, {
    redacted: 'The pattern matches no part of the text.',
    fix: 'Use Fn.regexall(), which gives an empty list when nothing matches.',
    argument: 1,
  });
}

function replaceText(args: readonly Value[]): string {
  const [text, search, replacement] = [textAt(args, 0), textAt(args, 1), textAt(args, 2)];
  const pieces = search === '' ? ['', ...splitText(text, ''), ''] : splitText(text, search);
  checkTextLength(text.length + (pieces.length - 1) * (replacement.length - search.length));
  return pieces.join(replacement);
}

function replaceMatches(args: readonly Value[]): string {
  const [text, replacement] = [textAt(args, 0), textAt(args, 2)];
  const pattern = compile(textAt(args, 1).slice(1, -1), args, 1);
  const names = new Map(Object.entries(pattern.namedGroups()));
  let result = '';
  let copied = 0;
  for (const { start, end, groups } of allMatches(pattern, text)) {
    let length = result.length;
    result += text.slice(copied, start);
    result += replacement.replace(GROUP_REFERENCE, (_, braced?: string, bare?: string) => {
      const name = braced ?? bare;
      if (name === undefined) return '$';
      const group = groups[/^(0|[1-9]\d{0,7})$/.test(name) ? Number(name) : (names.get(name) ?? -1)] ?? '';
      checkTextLength((length += group.length));
      return group;
    });
    checkTextLength(result.length);
    copied = end;
  }
  return result + text.slice(copied);
}

/** A symbol that the replacement does not bring in is absent if it was before, or if it is what was replaced. */
function replacedShape([text, search, replacement]: readonly Value[]): Value | undefined {
  if (search?.kind !== 'string' || replacement?.kind !== 'string') return undefined;
  const symbols = [...textExcludedFrom(text!), search.value].filter(isPlainSymbol);
  return unknown(STRING, { notNull: true, excludes: symbols.filter((symbol) => !replacement.value.includes(symbol)) });
}

function matchValue(pattern: RE2JS, groups: readonly (string | undefined | Value)[]): Value {
  const values = groups.map((group) => (typeof group === 'string' ? stringValue(group) : (group ?? nullValue(STRING))));
  const names = Object.entries(pattern.namedGroups());
  if (names.length > 0) return objectValue(names.map(([name, position]) => [name, values[position]!]));
  return values.length === 1 ? values[0]! : tupleValue(values.slice(1));
}

function anyMatch(pattern: RE2JS): Value {
  const groups = Array.from({ length: pattern.groupCount() }, () => unknown(STRING));
  return matchValue(pattern, [unknown(STRING, { notNull: true }), ...groups]);
}

const matchType = (pattern: RE2JS): Type => typeOf(anyMatch(pattern));

function allMatches(pattern: RE2JS, text: string): Match[] {
  const matches = findMatches(pattern, text, LIMITS.items + 1);
  checkItemCount(matches.length);
  return matches;
}

/** Unlike JavaScript, the engine skips an empty match that touches the match before it. */
function findMatches(pattern: RE2JS, text: string, most: number): Match[] {
  const source = pattern.pattern();
  if (READS_UNICODE_TABLES.test(source) && !LONG_SETTLED.test(source + text)) throw new Undecidable();
  const found = (pattern.re2().findAllSubmatchIndex(text, most) as number[][] | null) ?? [];
  checkItemCount(found.length * pattern.groupCount());
  return found.map((offsets) => ({
    start: offsets[0]!,
    end: offsets[1]!,
    groups: Array.from({ length: pattern.groupCount() + 1 }, (_, group) => {
      const start = offsets[2 * group] ?? -1;
      return start < 0 ? undefined : text.slice(start, offsets[2 * group + 1]);
    }),
  }));
}

function capturingPattern(args: readonly Value[]): RE2JS {
  const pattern = compile(textAt(args, 0), args, 0);
  const named = Object.keys(pattern.namedGroups()).length;
  if (named === 0 || named === pattern.groupCount()) return pattern;
  const fix = 'Name every group, or write (?:...) for those that you do not need.';
  throw badArgument(args, 0, 'The pattern must not mix named and unnamed groups', fix);
}

function compile(source: string, args: readonly Value[], position: number): RE2JS {
  const remembered = compiled.get(source);
  if (remembered) return remembered;
  // The engine allows two groups with one name, and re2js does not.
  const names = source.match(GROUP_NAME) ?? [];
  if (new Set(names).size < names.length || UNCOMMON_CLASS.test(source)) throw new Undecidable();
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, to keep start-up fast
  const { RE2JS, RE2JSSyntaxException } = require('re2js') as typeof import('re2js');
  try {
    const pattern = RE2JS.compile(source);
    if (compiled.size === MAX_REMEMBERED_PATTERNS) compiled.clear();
    compiled.set(source, pattern);
    return pattern;
  } catch (failure) {
    if (!(failure instanceof RE2JSSyntaxException)) throw failure;
    const say = (shown: string): string => `The pattern is not valid (${failure.getDescription()}): it is ${shown}.`;
    throw failureAbout(args[position]!, say, { argument: position, fix: SYNTAX_FIX });
  }
}
