import type { FileSite } from '../../diagnostics/site';
import type { Span } from '../../expr/parse/spans';
import type { Folder } from '../source/folder';

/** Hands out each comment of a module once. One at the end of a line goes above what it followed. */
export class Comments {
  private readonly left: ReadonlyMap<string, Map<number, string>>;

  constructor(private readonly folder: Folder) {
    this.left = new Map([...folder.files].map(([file, { comments }]) => [file, new Map(comments)]));
  }

  /** Those of a top-level block or a local: in it, after it on its last line, and between it and the one before. */
  around({ file, start = 0, end = 0 }: FileSite): string {
    const { blocks = [] } = this.folder.files.get(file) ?? {};
    const ends = blocks
      .flatMap<{ site: FileSite }>((block) => (block.type === 'locals' ? [...block.attributes.values()] : [block]))
      .map(({ site }) => site.end ?? 0);
    return this.ofMember(file, { start, end }, Math.max(0, ...ends.filter((other) => other <= start)) || undefined);
  }

  /** `after` is the end of the member before, and `before` the start of the next or the end of their holder. */
  ofMember(file: string, { start, end }: Span, after: number | undefined, before = Infinity): string {
    const from = after === undefined ? 0 : Math.min(this.lineEnd(file, after), start);
    return this.between(file, from, Math.min(this.lineEnd(file, end), before));
  }

  /** As lines of TypeScript, each with its line break. */
  between(file: string, start = 0, end = Infinity): string {
    const [left, text = ''] = [this.left.get(file), this.folder.files.get(file)?.text];
    const taken = [...(left ?? [])].filter(([offset]) => offset >= start && offset < end).sort(([a], [b]) => a - b);
    return taken
      .map(([offset, comment]) => {
        left?.delete(offset);
        const isAlone = /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, offset - 200), offset));
        const standsApart =
          isAlone && /^[ \t]*\r?\n[ \t]*\r?\n/.test(text.slice(offset + comment.length).slice(0, 200));
        return `${linesOf(comment).join('\n')}\n${standsApart ? '\n' : ''}`;
      })
      .join('');
  }

  lineEnd(file: string, offset: number): number {
    const at = this.folder.files.get(file)?.text.indexOf('\n', offset) ?? -1;
    return at < 0 ? Infinity : at;
  }
}

/** Always line comments, which nothing in the text can end, and with nothing that a tool would take for an instruction. */
function linesOf(comment: string): string[] {
  const lines = comment.startsWith('/*')
    ? comment
        .slice(2, -2)
        .replace(/^[\s*]*\n|\s+$/g, '')
        .split(/\r?\n/)
        .map((line) => line.replace(/^\s*\*(?= |$)/, ''))
    : [comment.replace(/^(#|\/\/)/, '')];
  return lines.map((line) =>
    `// ${line.replace(/^ /, '')}`
      .replace(/[^\P{Cc}\t]|[\u2028\u2029]/gu, ' ')
      .replace(/@(?=ts-)|(?<=(?:prettier|stagecraft))-(?=ignore)/g, '\\$&')
      .trimEnd(),
  );
}
