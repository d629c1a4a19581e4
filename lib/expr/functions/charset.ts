import { failureAbout, stringValue } from '../values';
import { Undecidable } from '../values/evaluation-error';
import { STRING } from '../values/type';
import type { Value } from '../values/value';
import { base64At } from './bytes';
import { stringParameter, textAt } from './scalar-arguments';
import type { FunctionSpec } from './spec';

/**
 * The IANA names for which iconv-lite has the same table as the engine. Any other name is left to the engine.
 * iconv-lite stays below version 1, which has the tables of browsers and so reads latin1 as windows-1252.
 */
export const EXACT_CHARSETS: readonly string[] = [
  ...['utf-8', 'utf-16', 'utf-16le', 'utf-16be', 'us-ascii', 'latin1', 'iso-8859-1', 'iso-8859-9', 'koi8-r'],
  ...['ibm437', 'cp437', 'ibm850', 'cp850', 'ibm852', 'cp852', 'ibm866', 'cp866'],
  ...[1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258].map((page) => `windows-${page}`),
];
/** For these the two are known to agree only on printable ASCII, line breaks and tabs. */
export const ASCII_CHARSETS: readonly string[] = [
  ...['gbk', 'gb18030', 'big5', 'shift_jis', 'euc-jp', 'euc-kr', 'koi8-u'],
  ...[2, 3, 4, 5, 6, 7, 8, 10, 13, 14, 15, 16].map((part) => `iso-8859-${part}`),
];
const PLAIN_ASCII = /^[ -~\t\r\n]*$/;
const REPLACEMENT = '\ufffd';
const BYTE_ORDER_MARK = '\ufeff';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, to keep start-up fast
const iconv = (): typeof import('iconv-lite') => require('iconv-lite') as typeof import('iconv-lite');

export const charsetFunctions: Record<string, FunctionSpec> = {
  textencodebase64: { parameters: ['text', 'encoding'].map(stringParameter), returns: STRING, evaluate: encode },
  textdecodebase64: { parameters: ['source', 'encoding'].map(stringParameter), returns: STRING, evaluate: decode },
};

function encode(args: readonly Value[]): Value {
  const given = textAt(args, 0);
  const name = charsetAt(args, given);
  // With no byte order in the name, the engine writes big-endian and says so.
  const [text, charset] = name === 'utf-16' ? [BYTE_ORDER_MARK + given, 'utf-16be'] : [given, name];
  const bytes = iconv().encode(text, charset);
  // iconv-lite substitutes for a character that the charset lacks, and stores U+FFFD as an unassigned byte.
  const isLossy = toText(bytes, charset) !== text || (!charset.startsWith('utf') && text.includes(REPLACEMENT));
  if (!isLossy) return stringValue(bytes.toString('base64'));
  throw failureAbout(args[0]!, (shown) => `The encoding lacks a character of ${shown}.`, {
    argument: 0,
    fix: 'Use an encoding that has every character, such as UTF-8 or UTF-16LE.',
  });
}

function decode(args: readonly Value[]): Value {
  const bytes = base64At(args, 0);
  const name = charsetAt(args, bytes.toString('latin1'));
  const isLittleEndian = bytes[0] === 0xff && bytes[1] === 0xfe;
  const text =
    name === 'utf-16'
      ? toText(bytes, isLittleEndian ? 'utf-16le' : 'utf-16be').replace(/^\ufeff/, '')
      : toText(bytes, name);
  const isCutShort = name.startsWith('utf-16') && bytes.length % 2 === 1;
  if (!isCutShort && text.isWellFormed() && !text.includes(REPLACEMENT)) return stringValue(text);
  throw failureAbout(args[0]!, (shown) => `Decoding ${shown} gives bytes that are not text in this encoding.`, {
    argument: 0,
    fix: 'Name the encoding that the text was written in.',
  });
}

function charsetAt(args: readonly Value[], content: string): string {
  const name = textAt(args, 1).toLowerCase();
  if (EXACT_CHARSETS.includes(name) || (ASCII_CHARSETS.includes(name) && PLAIN_ASCII.test(content))) return name;
  throw new Undecidable();
}

const toText = (bytes: Buffer, charset: string): string => iconv().decode(bytes, charset, { stripBOM: false });
