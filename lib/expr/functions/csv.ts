import { EvaluationError } from '../values/evaluation-error';
import { objectOf, STRING } from '../values/type';
import type { Value } from '../values/value';
import { checkItemCount, listValue, objectValue, stringValue } from '../values';

/** A quoted or a bare field, then what ends it. */
const FIELD = /(?:"([^"]*(?:""[^"]*)*)"|([^",\n]*))(,|\n|$)/y;

/** As the engine's `csvdecode`: an object for each row after the first, which names the columns. */
export function decodeCsv(text: string): Value {
  const [header, ...rows] = readRows(text.replace(/\r(\n|$)/g, '$1'));
  if (!header) throw malformed('it has no header row');
  if (new Set(header).size < header.length) throw malformed('two columns have the same name');
  const objects = rows.map((row, position) => {
    if (row.length === header.length)
      return objectValue(row.map((field, column) => [header[column]!, stringValue(field)]));
    throw malformed(`row ${position + 2} does not have as many fields as the header`);
  });
  return listValue(objects, objectOf(new Map(header.map((name) => [name, STRING]))));
}

function readRows(text: string): string[][] {
  const rows: string[][] = [];
  let row: string[] = [];
  let fields = 0;
  for (let offset = 0; offset < text.length || row.length > 0; offset = FIELD.lastIndex) {
    FIELD.lastIndex = offset;
    const match = FIELD.exec(text);
    if (!match) throw malformed(`row ${rows.length + 1} has a misplaced quote`);
    const [whole, quoted, bare = '', ending] = match;
    if (whole === '\n' && row.length === 0) continue;
    checkItemCount(++fields);
    row.push(quoted?.replaceAll('""', '"') ?? bare);
    if (ending === ',') continue;
    rows.push(row);
    row = [];
  }
  return rows;
}

function malformed(cause: string): EvaluationError {
  return new EvaluationError(`The text is not valid CSV: ${cause}.`, {
    argument: 0,
    fix: 'Start with a row of distinct names, give each row as many fields, and double any quote in a quoted field.',
  });
}
