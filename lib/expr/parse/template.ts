import * as build from '../syntax/build';
import type { Expr, Loop } from '../syntax/node';
import { graphemesOf } from '../values/segment';
import { IDENTIFIER, type Cursor } from './cursor';

/** What a template needs of the expression parser. */
export interface Expressions {
  expression(): Expr;
  /** Reads `k, v in collection`. The names stay bound until `leaveLoop`. */
  enterLoop(): Loop;
  leaveLoop(): void;
}

/** Text is kept line by line, because `~` trims no further than the line next to it. */
type Piece =
  | { readonly kind: 'text'; text: string }
  | { readonly kind: 'value' | 'if'; readonly expr: Expr; readonly at: number }
  | { readonly kind: 'for'; readonly loop: Loop; readonly at: number }
  | { readonly kind: 'else' | 'endif' | 'endfor'; readonly at: number };

const QUOTED_TEXT = /(?:[^"\\$%\r\n]+|\\[^\r\n]|\$\$\{|%%\{|[$%](?!\{))+/y;
/** A lone `$` or `%` at the end of a line takes the carriage return with it, out of the reach of `~`. */
const LINE_OF_TEXT = /(?:[^$%\r\n]+|\$\$\{|%%\{|[$%](?!\{|\r\r?\n))+(?:\r?\n)?|[$%]\r|\r?\n/y;
const REST = /[^]+/y;
const SEQUENCE = /[$%]\{~?/y;
const HEREDOC_START = new RegExp(`<<-?${IDENTIFIER.source}\\r?\\n`, 'uy');
const LINE = /[^\n]*\n/y;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])|\$\$\{|%%\{/g;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };
const LEADING_SPACE = /^\p{White_Space}+/u;
const TRAILING_SPACE = /(?<!\p{White_Space})\p{White_Space}+$/u;
/** A template node of one part is `tostring`, which lets a null through. An empty literal would not count as a part. */
const EMPTY_PART = build.call('tostring', [build.literal('')]);

/** Reads one quoted string, heredoc or template file. */
export class TemplateParser {
  private readonly pieces: Piece[] = [];
  private trimsNext = false;
  private openLoops = 0;
  private next = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly expressions: Expressions,
  ) {}

  /** After the opening quotation mark. */
  quoted(): Expr {
    const { cursor } = this;
    const start = cursor.offset - 1;
    while (cursor.take(/"/y) === undefined) {
      const at = cursor.offset;
      const text = cursor.take(QUOTED_TEXT);
      if (text !== undefined) this.addText(unescape(text, cursor, at));
      else if (!this.sequence()) {
        const fix = 'Add the closing quotation mark. For text of several lines, write \\n or use a heredoc.';
        cursor.fail('This string is not closed on its line.', fix);
      }
    }
    return this.assemble(start);
  }

  heredoc(): Expr {
    const { cursor } = this;
    const start = cursor.offset;
    const opening =
      cursor.take(HEREDOC_START) ??
      cursor.fail('A heredoc must start with a marker and a line break.', 'Write <<EOT with nothing after it.');
    const marker = opening.replace(/^<<-?/, '').trimEnd();
    for (let startsLine = true; ; startsLine = this.bareStep()) {
      const at = cursor.offset;
      if (startsLine && cursor.take(LINE)?.replace(LEADING_SPACE, '').replace(TRAILING_SPACE, '') === marker) {
        // The line break after the marker also ends the argument.
        cursor.offset -= cursor.text.charAt(cursor.offset - 2) === '\r' ? 2 : 1;
        break;
      }
      cursor.offset = at;
      if (this.isAtStrayReturn())
        cursor.fail(
          'This heredoc has a carriage return that ends no line.',
          'Save the file with LF or CRLF line endings.',
        );
      if (cursor.isAtEnd)
        cursor.fail(
          'This heredoc is never closed.',
          `End it with ${marker} on a line of its own, and a line break.`,
          start,
        );
    }
    if (opening.startsWith('<<-')) removeIndentation(this.pieces);
    return this.assemble(start);
  }

  /** All the rest of the text, as in a template file or a JSON string. */
  bare(): Expr {
    const start = this.cursor.offset;
    while (!this.cursor.isAtEnd) {
      // From a stray carriage return on, the engine takes everything for text.
      if (this.isAtStrayReturn()) this.addText(this.cursor.take(REST)!.replace(/([$%])\1\{?/g, unescapePair));
      else this.bareStep();
    }
    return this.assemble(start);
  }

  /** Tells whether it ended a line. */
  private bareStep(): boolean {
    const text = this.cursor.take(LINE_OF_TEXT);
    if (text === undefined) this.sequence();
    else this.addText(text.replace(/([$%])\1\{/g, '$1{'));
    return text?.endsWith('\n') ?? false;
  }

  private isAtStrayReturn(): boolean {
    const { text, offset } = this.cursor;
    return text[offset] === '\r' && text[offset + 1] !== '\n';
  }

  private addText(text: string): void {
    this.pieces.push({ kind: 'text', text: this.trimsNext ? text.replace(LEADING_SPACE, '') : text });
    this.trimsNext = false;
  }

  private sequence(): boolean {
    const { cursor, pieces } = this;
    const at = cursor.offset;
    const opening = cursor.take(SEQUENCE);
    if (opening === undefined) return false;
    const last = pieces.at(-1);
    if (opening.endsWith('~') && last?.kind === 'text') last.text = last.text.replace(TRAILING_SPACE, '');
    cursor.nested(false, () => {
      pieces.push(
        opening.startsWith('$') ? { kind: 'value', expr: this.expressions.expression(), at } : this.directive(at),
      );
      this.trimsNext = cursor.accept('~}') !== undefined;
      const fix = 'Put one expression between the braces. For a literal "${" or "%{", write "$${" or "%%{".';
      if (!this.trimsNext) cursor.close('}', at + 1, 'the "}" that ends this part of the template', fix);
    });
    return true;
  }

  private directive(at: number): Piece {
    const { cursor, expressions } = this;
    const kind = cursor.accept(IDENTIFIER);
    if (kind === 'if') return { kind, expr: expressions.expression(), at };
    if (kind === 'for') {
      this.openLoops++;
      return { kind, loop: expressions.enterLoop(), at };
    }
    if (kind === 'endfor' && this.openLoops-- > 0) expressions.leaveLoop();
    if (kind === 'else' || kind === 'endif' || kind === 'endfor') return { kind, at };
    const fix = 'Use if, else, endif, for or endfor. For a literal "%{", write "%%{".';
    return cursor.fail('This is not a template directive.', fix, at);
  }

  private assemble(start: number): Expr {
    const [only] = this.pieces;
    // A template that is one interpolation is that value, whatever its type.
    if (this.pieces.length === 1 && only?.kind === 'value') return only.expr;
    const whole = this.upToEnd(start);
    const stray = this.pieces[this.next];
    if (stray && stray.kind !== 'text') {
      const opener = stray.kind === 'endfor' ? 'for' : 'if';
      this.cursor.fail(`This %{ ${stray.kind} } has no %{ ${opener} } before it.`, 'Remove it, or add that.', stray.at);
    }
    return whole;
  }

  /** Stops before an `else`, an `endif` or an `endfor` of the directive around it. */
  private upToEnd(start: number): Expr {
    const parts: (string | Expr)[] = [];
    for (let piece = this.pieces[this.next]; piece; piece = this.pieces[this.next]) {
      if (piece.kind === 'else' || piece.kind === 'endif' || piece.kind === 'endfor') break;
      this.next++;
      if (piece.kind === 'text')
        parts.push(typeof parts.at(-1) === 'string' ? (parts.pop() as string) + piece.text : piece.text);
      else if (piece.kind === 'for') parts.push(this.loop(piece.loop, piece.at));
      else if ('expr' in piece) parts.push(piece.kind === 'if' ? this.choice(piece.expr, piece.at) : piece.expr);
    }
    const written = parts.filter(
      (part) => (typeof part === 'string' ? part : part.kind === 'literal' ? part.value : part) !== '',
    );
    const [first = ''] = written;
    const site = this.cursor.siteAt(start);
    if (written.length > 1)
      return build.template(
        written.map((part) => (typeof part === 'string' ? build.literal(part) : part)),
        site,
      );
    return typeof first === 'string' ? build.literal(first) : build.template([first, EMPTY_PART], site);
  }

  private choice(condition: Expr, at: number): Expr {
    const whenTrue = this.body(at);
    const whenFalse = this.acceptDirective('else') ? this.body(at) : build.literal('');
    this.end('if', at);
    return build.conditional(condition, whenTrue, whenFalse, this.cursor.siteAt(at));
  }

  private loop(loop: Loop, at: number): Expr {
    const value = this.body(at);
    this.end('for', at);
    const site = this.cursor.siteAt(at);
    return build.call('join', [build.literal(''), build.forExpr(loop, { value }, site)], site);
  }

  private body(at: number): Expr {
    return this.cursor.deeper(() => this.upToEnd(at));
  }

  private acceptDirective(kind: Piece['kind']): boolean {
    const isNext = this.pieces[this.next]?.kind === kind;
    if (isNext) this.next++;
    return isNext;
  }

  private end(opener: 'if' | 'for', at: number): void {
    if (!this.acceptDirective(`end${opener}`))
      this.cursor.fail(`This %{ ${opener} } is never closed.`, `End it with %{ end${opener} }.`, at);
  }
}

const unescapePair = (pair: string): string => (pair.endsWith('{') ? pair.slice(1) : pair);

function unescape(text: string, cursor: Cursor, at: number): string {
  return text.replace(ESCAPE, (escape, offset: number) => {
    if (!escape.startsWith('\\')) return escape.slice(1);
    const code = escape.length > 2 ? parseInt(escape.slice(2), 16) : Infinity;
    if (code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)) return String.fromCodePoint(code);
    const fix = String.raw`For a backslash, write \\. The other escapes are \n, \r, \t, \", \uNNNN and \UNNNNNNNN.`;
    return (
      ESCAPES[escape.slice(1)] ?? cursor.fail('This string has an escape that HCL does not know.', fix, at + offset)
    );
  });
}

/** `<<-` takes from every line the indentation that all have. A blank line has no say, and is left as it is. */
function removeIndentation(pieces: readonly Piece[]): void {
  const starts = pieces.filter((_, at) => {
    const before = pieces[at - 1];
    return !before || (before.kind === 'text' && before.text.endsWith('\n'));
  });
  const indented = starts.filter((piece) => piece.kind !== 'text' || !/^\p{White_Space}*\n$/u.test(piece.text));
  const indentOf = (piece: Piece): readonly string[] =>
    graphemesOf((piece.kind === 'text' && LEADING_SPACE.exec(piece.text)?.[0]) || '');
  const common = indented.reduce((least, piece) => Math.min(least, indentOf(piece).length), Infinity);
  for (const piece of indented)
    if (piece.kind === 'text') piece.text = piece.text.slice(indentOf(piece).slice(0, common).join('').length);
}
