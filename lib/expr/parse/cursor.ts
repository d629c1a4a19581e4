import type { Site } from '../../diagnostics/site';
import { LIMITS } from '../values/limits';

/** Text that is not valid HCL. */
export class HclSyntaxError extends Error {
  override readonly name = 'HclSyntaxError';

  constructor(
    message: string,
    readonly fix: string,
    /** Into the text that was parsed. */
    readonly offset: number,
  ) {
    super(message);
  }
}

export type SiteAt = (offset: number) => Site | undefined;

/** Where a name from outside the expression is written. For a function, the span is the whole call. */
export interface NameSpan {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  /** Of a call: just after its opening parenthesis. */
  readonly argumentsStart?: number;
}

export const IDENTIFIER = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
const SPACE = /(?:[ \t]+|\/\*[^]*?\*\/)+/y;
const LINE_END = /(?:(?:#|\/\/)[^\n]*)?(?:\r?\n|$)/y;
const COMMENT = /\/\*[^]*?\*\/|[#/][^\r\n]*/g;
const SHOWN = /[\p{ID_Continue}-]{1,30}|[=!<>]=|=>|&&|\|\||[^]/uy;

/** Mistakes that one character gives away. */
const HINTS: readonly (readonly [start: RegExp, fix: string])[] = [
  [/^['`‘’“”]/, 'Write strings between straight double quotes, as in "text".'],
  [/^;/, 'Remove the semicolon, and put each argument on a line of its own.'],
  [/^\/\*/, 'Close this comment with */.'],
  [/^(?:<{7}|={7}|>{7})/, 'Resolve the merge conflict, and remove its markers.'],
  [/^\r/, 'Save the file with LF or CRLF line endings.'],
  [/^[^\S \t\n]/, 'Replace this invisible character with an ordinary space.'],
];

/** A position in HCL text. HCL needs no separate scanner, but what a line break means depends on the brackets around it. */
export class Cursor {
  offset = 0;
  /** The text of each comment that has been passed, by its offset. */
  readonly comments = new Map<number, string>();
  private linesMatter = true;
  private depth = 0;

  constructor(
    readonly text: string,
    readonly siteAt: SiteAt = () => undefined,
    readonly onName?: (span: NameSpan) => void,
  ) {}

  get isAtEnd(): boolean {
    return this.offset >= this.text.length;
  }

  /** Takes what a sticky pattern matches right here, skipping nothing. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.text)?.[0];
    this.offset += found?.length ?? 0;
    return found;
  }

  /** Passes spaces and comments, and line breaks where they mean nothing. Gives the offset of the next token. */
  skip(): number {
    do this.pass(SPACE);
    while (!this.linesMatter && this.pass(LINE_END));
    return this.offset;
  }

  skipLines(): void {
    do this.pass(SPACE);
    while (this.pass(LINE_END));
  }

  /** Takes the next token if it is this one. Otherwise nothing is passed, so `offset` stays at the end of the last. */
  accept(token: string | RegExp): string | undefined {
    const before = this.offset;
    this.skip();
    const found = typeof token === 'string' ? this.takeText(token) : this.take(token);
    if (found === undefined) this.offset = before;
    return found;
  }

  sees(token: string | RegExp): boolean {
    const before = this.offset;
    const found = this.accept(token);
    this.offset = before;
    return found !== undefined;
  }

  acceptLineEnd(): boolean {
    const before = this.offset;
    this.skip();
    if (this.pass(LINE_END) !== undefined) return true;
    this.offset = before;
    return false;
  }

  expect(token: string | RegExp, wanted: string, fix: string): string {
    return this.accept(token) ?? this.unexpected(wanted, fix);
  }

  /** At the end of the text, the bracket that is still open is the place to look. */
  close(bracket: string, openedAt: number, wanted: string, fix: string): void {
    if (this.accept(bracket) !== undefined) return;
    if (this.skip() < this.text.length) this.unexpected(wanted, fix);
    const opening = this.text.charAt(openedAt);
    this.fail(`The "${opening}" on this line is never closed.`, `Add the "${bracket}" that closes it.`, openedAt);
  }

  /** Reads one level further in, where line breaks either end things or mean nothing. */
  nested<Result>(linesMatter: boolean, read: () => Result): Result {
    if (++this.depth > LIMITS.nesting)
      this.fail(`This is nested more than ${LIMITS.nesting} levels deep.`, 'Move a part of it to a local value.');
    const outer = this.linesMatter;
    this.linesMatter = linesMatter;
    const result = read();
    this.linesMatter = outer;
    this.depth--;
    return result;
  }

  /** For what nests with no bracket, such as a chain of conditions. */
  deeper<Result>(read: () => Result): Result {
    return this.nested(this.linesMatter, read);
  }

  unexpected(wanted: string, fix: string): never {
    const at = this.skip();
    const hint = HINTS.find(([start]) => start.test(this.text.slice(at, at + 7).replace(/^\r\n/, '\n')))?.[1];
    return this.fail(`Expected ${wanted}, but found ${this.describeNext()}.`, hint ?? fix, at);
  }

  fail(message: string, fix: string, at = this.offset): never {
    throw new HclSyntaxError(message, fix, at);
  }

  private pass(blank: RegExp): string | undefined {
    const { offset } = this;
    const text = this.take(blank);
    if (text && /[#/]/.test(text))
      for (const { 0: comment, index } of text.matchAll(COMMENT)) this.comments.set(offset + index, comment);
    return text;
  }

  private takeText(text: string): string | undefined {
    if (!this.text.startsWith(text, this.offset)) return undefined;
    this.offset += text.length;
    return text;
  }

  /** A word may be part of a secret, so only punctuation is quoted. */
  private describeNext(): string {
    if (this.isAtEnd) return 'the end of the text';
    if (this.sees(LINE_END)) return 'the end of the line';
    const next = this.take(SHOWN) ?? '';
    if (/^[\p{ID_Continue}]/u.test(next)) return /^\d/.test(next) ? 'a number' : 'a name';
    if (next === '"') return 'a quotation mark';
    const code = (next.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
    return /^[!-~]/.test(next) ? `"${next}"` : `the character U+${code}`;
  }
}
