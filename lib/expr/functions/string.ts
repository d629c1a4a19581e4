import { lowerCase, titleCase, upperCase } from '../values/letter-case';
import { graphemesOf } from '../values/segment';
import { BOOL, listOf, STRING } from '../values/type';
import type { Value } from '../values/value';
import { boolValue, checkTextLength, excludesText, stringValue, unknown } from '../values';
import { badArgument, integerAt, numberParameter, stringParameter, textAt } from './scalar-arguments';
import type { FunctionSpec } from './spec';
import { isPlainSymbol, joinLists, split, splitShape, splitText, textExcludedFrom } from './split';

const TEXT = stringParameter('text');
const SEPARATOR = stringParameter('separator');
const LIST = { name: 'list', type: listOf(STRING) };
/** Unlike JavaScript's, this has U+0085 and lacks U+FEFF. */
const WHITE_SPACE = /\p{White_Space}/u;

export const stringFunctions: Record<string, FunctionSpec> = {
  upper: rewriting(upperCase),
  lower: rewriting(lowerCase),
  title: rewriting(titleCase),
  strrev: rewriting((text) => graphemesOf(text).reverse().join('')),
  chomp: cutting((text) => trimEnd(text, (character) => character === '\n' || character === '\r')),
  trimspace: cutting((text) => trim(text, (character) => WHITE_SPACE.test(character))),
  trim: cutting((text, cutset) => trim(text, (character) => cutset.includes(character)), 'characters to remove'),
  trimprefix: cutting((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text), 'prefix'),
  trimsuffix: cutting(
    (text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text),
    'suffix',
  ),
  startswith: searching((text, prefix) => text.startsWith(prefix), 'prefix'),
  endswith: searching((text, suffix) => text.endsWith(suffix), 'suffix'),
  strcontains: searching((text, part) => text.includes(part), 'search text'),
  substr: {
    parameters: [TEXT, numberParameter('offset'), numberParameter('length')],
    returns: STRING,
    evaluate: substring,
    shape: substringShape,
  },
  indent: { parameters: [numberParameter('number of spaces'), TEXT], returns: STRING, evaluate: indent },
  split: { parameters: [SEPARATOR, TEXT], returns: listOf(STRING), evaluate: split, shape: splitShape },
  join: { parameters: [SEPARATOR, LIST], variadic: LIST, returns: STRING, evaluate: joinLists, shape: joinLists },
};

/** A function that changes only letters or their order. */
function rewriting(rewrite: (text: string) => string): FunctionSpec {
  return {
    parameters: [TEXT],
    returns: STRING,
    evaluate: (args) => stringValue(rewrite(textAt(args, 0))),
    shape: ([text]) => unknown(STRING, { notNull: true, excludes: textExcludedFrom(text!).filter(isPlainSymbol) }),
  };
}

/** A function whose result is a stretch of its first argument. */
function cutting(cut: (text: string, operand: string) => string, operand?: string): FunctionSpec {
  return {
    parameters: operand ? [TEXT, stringParameter(operand)] : [TEXT],
    returns: STRING,
    evaluate: (args) => stringValue(cut(textAt(args, 0), operand ? textAt(args, 1) : '')),
    shape: substringShape,
  };
}

function searching(finds: (text: string, part: string) => boolean, part: string): FunctionSpec {
  return {
    parameters: [TEXT, stringParameter(part)],
    returns: BOOL,
    evaluate: (args) => boolValue(finds(textAt(args, 0), textAt(args, 1))),
    shape: ([text, sought]) =>
      sought?.kind === 'string' && excludesText(text!, sought.value) ? boolValue(false) : undefined,
  };
}

function substringShape([text]: readonly Value[]): Value {
  return unknown(STRING, { notNull: true, excludes: textExcludedFrom(text!) });
}

function substring(args: readonly Value[]): Value {
  const offset = integerAt(args, 1, 'offset');
  const length = integerAt(args, 2, 'length');
  const rest = graphemesOf(textAt(args, 0)).slice(offset);
  // After a negative offset the engine reads a length of 0 as "to the end".
  const toTheEnd = length < 0 || (length === 0 && offset < 0);
  return stringValue((toTheEnd ? rest : rest.slice(0, length)).join(''));
}

function indent(args: readonly Value[]): Value {
  const spaces = integerAt(args, 0, 'number of spaces');
  if (spaces < 0) throw badArgument(args, 0, 'The number of spaces must not be negative');
  const lines = splitText(textAt(args, 1), '\n');
  checkTextLength(textAt(args, 1).length + spaces * Math.max(1, lines.length - 1));
  return stringValue(lines.join(`\n${' '.repeat(spaces)}`));
}

function trim(text: string, unwanted: (character: string) => boolean): string {
  let start = 0;
  for (const character of text) {
    if (!unwanted(character)) break;
    start += character.length;
  }
  return trimEnd(text.slice(start), unwanted);
}

function trimEnd(text: string, unwanted: (character: string) => boolean): string {
  let end = text.length;
  while (end > 0) {
    const start = (text.codePointAt(end - 2) ?? 0) > 0xffff ? end - 2 : end - 1;
    if (!unwanted(text.slice(start, end))) break;
    end = start;
  }
  return text.slice(0, end);
}
