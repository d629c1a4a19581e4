import { EvaluationError } from '../values/evaluation-error';
import { formatOffset, formatZone, padded, wallClock, type Timestamp } from './timestamp';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
/** An escaped quote, quoted text with its closing quote if it has one, or a run of one letter. */
const PIECE = /''|'((?:[^']+|'')*)('?)|([A-Za-z])\3*/g;

/** As the engine's `formatdate`. */
export function formatDate(format: string, time: Timestamp): string {
  const fields = fieldsOf(time);
  return format.replace(PIECE, (piece, quoted: string | undefined, closing: string | undefined) => {
    if (piece === "''") return "'";
    if (quoted === undefined) return fields.get(piece) ?? refuseField(piece, fields);
    if (closing) return quoted.replaceAll("''", "'");
    // At the end of the format, the engine takes an escaped quote for the closing one as well.
    if (quoted.endsWith("''")) return quoted.replaceAll("''", "'");
    throw new EvaluationError('The format has a quote that is never closed.', {
      argument: 0,
      fix: "Close it, or write '' for the quote itself.",
    });
  });
}

function fieldsOf(time: Timestamp): Map<string, string> {
  const clock = wallClock(time);
  const [month, weekday] = [MONTHS[clock.getUTCMonth()]!, WEEKDAYS[clock.getUTCDay()]!];
  const hour = clock.getUTCHours();
  const fields = new Map(
    Object.entries({
      ...{ YYYY: padded(clock.getUTCFullYear(), 4), YY: padded(clock.getUTCFullYear() % 100) },
      ...{ MMMM: month, MMM: month.slice(0, 3), EEEE: weekday, EEE: weekday.slice(0, 3) },
      ...{ AA: hour < 12 ? 'AM' : 'PM', aa: hour < 12 ? 'am' : 'pm' },
      ...{ ZZZZZ: formatOffset(time, ':'), ZZZZ: formatOffset(time, ''), Z: formatZone(time) },
      ZZZ: time.offsetMinutes === 0 ? 'UTC' : formatOffset(time, ''),
    }),
  );
  const numbers = {
    ...{ M: clock.getUTCMonth() + 1, D: clock.getUTCDate() },
    ...{ h: hour, H: hour % 12 || 12, m: clock.getUTCMinutes(), s: clock.getUTCSeconds() },
  };
  for (const [letter, number] of Object.entries(numbers))
    fields.set(letter, String(number)).set(letter + letter, padded(number));
  return fields;
}

function refuseField(letters: string, fields: ReadonlyMap<string, string>): never {
  throw new EvaluationError(`The format has "${letters}", which is not a part of a date.`, {
    redacted: 'The format has letters that are not a part of a date.',
    argument: 0,
    fix: `Put literal letters between single quotes. The parts are ${[...fields.keys()].sort().join(', ')}.`,
  });
}
