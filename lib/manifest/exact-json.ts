import { randomUUID } from 'node:crypto';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A number of the engine that JavaScript would round or spell differently. */
export class ExactNumber {
  constructor(readonly digits: string) {}
}

/** As `JSON.parse`, but with an `ExactNumber` wherever that would lose a digit. */
export const parseExact = (text: string): unknown => parseWith(text, (digits) => new ExactNumber(digits));

/** As `JSON.parse`, but with a bigint for each whole number that it would round. */
export const withBigInts = (text: string): unknown =>
  parseWith(text, (digits) => (/^-?\d+$/.test(digits) ? BigInt(digits) : Number(digits)));

function parseWith(text: string, exactly: (digits: string) => unknown): unknown {
  const mark = randomUUID();
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${mark}${token}"`,
  );
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(mark) ? exactly(value.slice(mark.length)) : value,
  );
}

export function stringifyExact(document: unknown, indent?: number): string {
  const mark = randomUUID();
  return JSON.stringify(
    document,
    (_, value: unknown) =>
      value instanceof ExactNumber ? mark + value.digits : typeof value === 'bigint' ? mark + String(value) : value,
    indent,
  ).replace(new RegExp(`"${mark}([^"]*)"`, 'g'), '$1');
}
