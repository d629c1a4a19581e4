import { boolValue, nullValue, numberValue, stringValue } from '../values';
import { Undecidable } from '../values/evaluation-error';
import { Num } from '../values/number';
import type { Value } from '../values/value';
import { isBase64 } from './bytes';
import { formatTimestamp, hasOddOffset, parseTimestamp } from './timestamp';

export const CORE_TAG = 'tag:yaml.org,2002:';

const spellings = (words: string, value: Value): [string, Value][] =>
  words
    .split(' ')
    .flatMap((word) => [word, word.toUpperCase(), word.replace(/[a-z]/, (first) => first.toUpperCase())])
    .map((spelling) => [spelling, value]);
const KEYWORDS = new Map([
  ...spellings('y yes true on', boolValue(true)),
  ...spellings('n no false off', boolValue(false)),
  ...spellings(' ~ null', nullValue()),
  ...spellings('.inf +.inf', numberValue(Infinity)),
  ...spellings('-.inf', numberValue(-Infinity)),
]);
const NOT_A_NUMBER = /^\.(?:nan|NaN|NAN)$/;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const OCTAL_OR_HEX = /^0(?:o[0-7]+|x[\da-fA-F]+)$/;
const TIMESTAMPS = [
  /^(\d{4})-(\d\d?)-(\d\d?)[Tt](\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)$/,
  /^(\d{4})-(\d\d?)-(\d\d?)(?: +(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?)?$/,
];
const UINT64_LIMIT = 2n ** 64n;

/** The engine's value for an unquoted scalar with no tag. Undefined where the engine refuses it. */
export function resolvePlain(text: string): Value | undefined {
  if (NOT_A_NUMBER.test(text)) return undefined;
  if (OCTAL_OR_HEX.test(text))
    return BigInt(text) < UINT64_LIMIT ? numberValue(Num.fromInteger(BigInt(text))) : undefined;
  const number = (DECIMAL.test(text) || text.startsWith('.')) && Num.parse(text);
  return KEYWORDS.get(text) ?? (number ? numberValue(number) : (timestamp(text) ?? stringValue(text)));
}

/** The same for a scalar with a tag. */
export function resolveTagged(text: string, tag: string, isQuoted: boolean): Value | undefined {
  const name = tag.startsWith(CORE_TAG) ? tag.slice(CORE_TAG.length) : '';
  if (name === 'str') return stringValue(text);
  if (name === 'binary') return isBase64(text) ? stringValue(text) : undefined;
  if (!['null', 'bool', 'int', 'float', 'timestamp', 'merge'].includes(name)) return undefined;
  const value = isQuoted ? undefined : name === 'timestamp' ? timestamp(text) : resolvePlain(text);
  const wanted = name === 'int' || name === 'float' ? 'number' : name === 'timestamp' ? 'string' : name;
  // Where the tag and the text conflict, which of them the engine follows depends on the text's first character.
  if (value?.kind !== wanted) throw new Undecidable();
  return value;
}

function timestamp(text: string): Value | undefined {
  const time = TIMESTAMPS.map((pattern) => parseTimestamp(text, pattern)).find(Boolean);
  if (time && hasOddOffset(text)) throw new Undecidable();
  return time && stringValue(formatTimestamp(time));
}
