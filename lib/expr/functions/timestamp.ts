/** An instant, and the offset from UTC in which it is written. */
export interface Timestamp {
  /** Since 1970. */
  readonly nanoseconds: bigint;
  readonly offsetMinutes: number;
}

const SECOND = 1_000_000_000n;

/**
 * Reads text with a pattern whose groups are the year, month, day, hour, minute, second, fraction and offset. Those
 * after the day may be absent. Undefined if the text does not match, or the calendar has no such time.
 */
export function parseTimestamp(text: string, pattern: RegExp): Timestamp | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match
    .slice(1, 7)
    .map((digits: string | undefined) => Number(digits ?? 0));
  const [fraction = '', offset = 'Z'] = match.slice(7);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  if (date.getUTCMonth() !== month - 1 || hour > 23 || minute > 59 || second > 59) return undefined;
  const offsetMinutes = (offset.startsWith('-') ? -1 : 1) * (Number(offset.slice(1, 3)) * 60 + Number(offset.slice(4)));
  const seconds = date.setUTCHours(hour, minute - offsetMinutes, second) / 1000;
  return { nanoseconds: BigInt(seconds) * SECOND + BigInt(fraction.slice(0, 9).padEnd(9, '0')), offsetMinutes };
}

/** Whether the engine takes an offset such as +24:60 depends on the Go that built it. */
export const hasOddOffset = (text: string): boolean => /[-+](?:(?:2[4-9]|[3-9]\d):\d\d|\d\d:[6-9]\d)$/.test(text);

/** A date whose UTC fields are what a clock at the timestamp's offset shows, in whole seconds. */
export function wallClock({ nanoseconds, offsetMinutes }: Timestamp): Date {
  const seconds = nanoseconds / SECOND - (nanoseconds % SECOND < 0n ? 1n : 0n);
  return new Date((Number(seconds) + offsetMinutes * 60) * 1000);
}

export const padded = (number: number, digits = 2): string =>
  (number < 0 ? '-' : '') + String(Math.abs(number)).padStart(digits, '0');

export function formatOffset({ offsetMinutes }: Timestamp, separator: string): string {
  const size = Math.abs(offsetMinutes);
  return `${offsetMinutes < 0 ? '-' : '+'}${padded(Math.floor(size / 60))}${separator}${padded(size % 60)}`;
}

export const formatZone = (time: Timestamp): string => (time.offsetMinutes === 0 ? 'Z' : formatOffset(time, ':'));

/** RFC 3339, with no fraction of a second. */
export function formatTimestamp(time: Timestamp): string {
  const clock = wallClock(time);
  const afterYear = clock.toISOString().slice(-'-01-01T00:00:00.000Z'.length, -'.000Z'.length);
  return padded(clock.getUTCFullYear(), 4) + afterYear + formatZone(time);
}
