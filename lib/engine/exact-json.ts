import { randomUUID } from 'node:crypto';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A number of the engine that JavaScript would round or spell differently. */
export class ExactNumber {
  constructor(readonly digits: string) {}
}

/** As `JSON.parse`, but with an `ExactNumber` wherever that would lose a digit. */
export function parseExact(text: string): unknown {
  const mark = randomUUID();
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${mark}${token}"`,
  );
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(mark) ? new ExactNumber(value.slice(mark.length)) : value,
  );
}

export function stringifyExact(document: unknown, indent?: number): string {
  const mark = randomUUID();
  return JSON.stringify(
    document,
    (_, value: unknown) => (value instanceof ExactNumber ? mark + value.digits : value),
    indent,
  ).replace(new RegExp(`"${mark}([^"]*)"`, 'g'), '$1');
}
