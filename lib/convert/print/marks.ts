import type { Span } from '../../expr/parse/spans';

/** Stands for a line break in a template literal until the file is finished, so that nothing indents the text. */
export const LINE_BREAK = '\x03';
// eslint-disable-next-line no-control-regex -- No text of the user's is printed with a control character.
const MARK = /\/\*\x01(\d*)\*\//g;

/** How far the compiler's complaints have pushed each marked piece of code: 1 for a cast to its type, and 2 to `any`. */
export type Casts = ReadonlyMap<number, number>;

export interface MarkedSpan extends Span {
  readonly id: number;
}

export const withoutMarks = (text: string): string => text.replace(MARK, '');

/** Numbers the pieces of code in the order of printing, which no cast changes, so that a complaint can be traced to one. */
export class Marks {
  private count = 0;

  constructor(private readonly casts: Casts) {}

  around<Printed extends { readonly text: string }>(print: (cast: number) => Printed): Printed {
    const id = this.count++;
    const printed = print(this.casts.get(id) ?? 0);
    return { ...printed, text: `/*\x01${id}*/${printed.text}/*\x01*/` };
  }
}

/** The finished text of a file, and where each marked piece is in it. An inner piece comes before the one around it. */
export function readMarks(marked: string): { text: string; spans: MarkedSpan[] } {
  const spans: MarkedSpan[] = [];
  const open: { id: number; start: number }[] = [];
  let removed = 0;
  const text = marked.replace(MARK, (mark, id: string, at: number) => {
    const begun = id ? undefined : open.pop();
    if (begun) spans.push({ ...begun, end: at - removed });
    else open.push({ id: Number(id), start: at - removed });
    removed += mark.length;
    return '';
  });
  return { text: text.replaceAll(LINE_BREAK, '\n'), spans };
}
