import { stripVTControlCharacters } from 'node:util';

export const HIDDEN = '(sensitive value)';
/** A shorter value would be found in text that has nothing to do with it, and hiding that would give it away. */
const SHORTEST_SECRET = 5;

/** Hides what the engine would show of a secret after losing its mark. */
export class Secrets {
  private readonly values = new Set<string>();

  add(values: readonly string[]): void {
    // The engine indents or prefixes each line of a longer text.
    const pieces = values.flatMap((value) => [value, ...value.split('\n').map((line) => line.trim())]);
    for (const piece of pieces.filter(({ length }) => length >= SHORTEST_SECRET))
      this.values.add(piece).add(JSON.stringify(piece).slice(1, -1));
  }

  hideIn(text: string): string {
    // Longest first, or one secret inside another would leave the rest of that one in clear.
    return [...this.values]
      .sort((one, other) => other.length - one.length)
      .reduce((rest, value) => rest.replaceAll(value, HIDDEN), text);
  }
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
