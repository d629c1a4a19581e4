import { integerValue, stringValue } from '../values';
import { Undecidable } from '../values/evaluation-error';
import { NUMBER, STRING } from '../values/type';
import type { Value } from '../values/value';
import { parseDuration } from './duration';
import { formatDate } from './format-date';
import { badArgument, stringParameter, textAt } from './scalar-arguments';
import type { FunctionSpec } from './spec';
import { formatTimestamp, hasOddOffset, parseTimestamp, type Timestamp } from './timestamp';

const RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(?:\.(\d+))?(Z|[-+](?:[01]\d|2[0-3]):[0-5]\d)$/;
/** `timecmp` also takes an hour of one digit, and a comma before the fraction. */
const LAX_RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)T(\d\d?):(\d\d):(\d\d)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)$/;

export const timeFunctions: Record<string, FunctionSpec> = {
  formatdate: {
    parameters: ['format', 'time'].map(stringParameter),
    returns: STRING,
    evaluate: (args) => stringValue(formatDate(textAt(args, 0), timestampAt(args, 1, RFC_3339))),
  },
  timeadd: { parameters: ['time', 'duration'].map(stringParameter), returns: STRING, evaluate: add },
  timecmp: { parameters: ['first time', 'second time'].map(stringParameter), returns: NUMBER, evaluate: compare },
};

function add(args: readonly Value[]): Value {
  const time = timestampAt(args, 0, RFC_3339);
  const duration = parseDuration(textAt(args, 1));
  if (duration !== undefined)
    return stringValue(formatTimestamp({ ...time, nanoseconds: time.nanoseconds + duration }));
  const fix = 'The units are ns, us, ms, s, m and h. Write days as hours, and stay under 292 years.';
  throw badArgument(args, 1, 'The duration must be numbers with units, such as "1h30m"', fix);
}

function compare(args: readonly Value[]): Value {
  const difference = timestampAt(args, 0, LAX_RFC_3339).nanoseconds - timestampAt(args, 1, LAX_RFC_3339).nanoseconds;
  if (hasOddOffset(textAt(args, 0)) || hasOddOffset(textAt(args, 1))) throw new Undecidable();
  return integerValue(Math.sign(Number(difference)));
}

function timestampAt(args: readonly Value[], position: number, pattern: RegExp): Timestamp {
  const time = parseTimestamp(textAt(args, position), pattern);
  if (time) return time;
  throw badArgument(args, position, 'The time must be in RFC 3339 format, such as "2030-01-31T09:00:00Z"');
}
