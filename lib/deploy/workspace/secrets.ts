import { stripVTControlCharacters } from 'node:util';
import type { Diagnostic } from '../../diagnostics/diagnostic';
import { HIDDEN, SHORTEST_SECRET } from '../../diagnostics/hidden';
import { queryEscape } from '../../expr/functions/encoding';
import { quoteJson } from '../../expr/functions/json';
import { escapeQuoted } from '../../expr/syntax/quote';

const NAMES = new Set(['stack', 'kind', 'action', 'severity', 'source', 'drift']);
const QUOTED_KEY = /"(?:[^"\\]|\\.)*"/g;

/** Hides what the engine would show of a secret after losing its mark. */
export class Secrets {
  private readonly values = new Set<string>();

  add(values: readonly string[]): void {
    // The engine indents or prefixes each line of a longer text.
    const pieces = values.flatMap((value) => [value, ...value.split('\n').map((line) => line.trim())]);
    for (const piece of pieces.filter(({ length }) => length >= SHORTEST_SECRET))
      for (const spelling of spellingsOf(piece)) this.values.add(spelling);
  }

  areIn(text: string): boolean {
    return [...this.values].some((value) => text.includes(value));
  }

  /** A script reads the names in it, so in an address only the keys are touched, and in a name nothing. */
  hideInDocument(document: object): object {
    const hidden = (key: string, value: unknown): unknown => {
      if (typeof value !== 'string' || NAMES.has(key)) return value;
      return key === 'address' ? value.replace(QUOTED_KEY, (text) => this.hideIn(text)) : this.hideIn(value);
    };
    return JSON.parse(JSON.stringify(document, hidden)) as object;
  }

  hideInDiagnostic({ message, details, fix, ...rest }: Diagnostic): Diagnostic {
    const hiddenDetails = details && { details: details.map((line) => this.hideIn(line)) };
    return { ...rest, message: this.hideIn(message), ...hiddenDetails, fix };
  }

  hideIn(text: string): string {
    // Longest first, or one secret inside another would leave the rest of that one in clear.
    return [...this.values]
      .sort((one, other) => other.length - one.length)
      .reduce((rest, value) => rest.replaceAll(value, HIDDEN), text);
  }
}

/** As it is, and after the functions that commonly carry it. The engine may show each inside a quoted string. */
function spellingsOf(secret: string): string[] {
  const unquoted = (text: string): string => text.slice(1, -1);
  const encoded = [
    ...[secret, unquoted(JSON.stringify(secret)), unquoted(quoteJson(secret))],
    ...[Buffer.from(secret).toString('base64'), queryEscape(secret)],
  ];
  return encoded.flatMap((text) => [text, unquoted(JSON.stringify(text)), escapeQuoted(text)]);
}

/** `terraform_data` copies its input to its output but not the mark, so a plan would show a former secret in clear. */
export function withoutEchoes(plan: string): string {
  let isInData = false;
  let isInEcho = false;
  return plan
    .split('\n')
    .flatMap((line) => {
      const plain = stripVTControlCharacters(line);
      if (/^.{3} (resource|data) "/.test(plain)) isInData = plain.includes('resource "terraform_data"');
      if (isInEcho && /^( {9}| {8}[\]})E]|$)/.test(plain)) return [];
      const [, head] = (isInData && /^( {6}[~ -] output +=) /.exec(plain)) || [];
      isInEcho = head !== undefined && /(?:[[{(]|EOT)$/.test(plain);
      return head === undefined
        ? line
        : `${head} (the former input)${head.includes('~') ? ' -> (known after apply)' : ''}`;
    })
    .join('\n');
}
