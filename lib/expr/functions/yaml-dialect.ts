import type * as Yaml from 'yaml';
import { Undecidable } from '../values/evaluation-error';

type Kind = Yaml.CST.TokenType | 'plain' | 'block-scalar';
type Patterns = Partial<Record<Kind, RegExp>>;

/** Control characters, the line breaks that only YAML 1.1 has, and a byte order mark. */
const DISPUTED_CHARACTER = /[^\t\r\n -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]|\r(?!\n)/u;
const ANY = /^/;
const ODD_NAME = /^.(?![\w-]+$)/;
const DISPUTED: Patterns = {
  'directive-line': ANY,
  'explicit-key-ind': ANY,
  alias: ODD_NAME,
  anchor: ODD_NAME,
  tag: /^(?!!!?[\w-]+$)/,
  plain: /\n *\t/,
  'double-quoted-scalar': /^(?:[^\\]|\\[^])*?\\(?:[/']|u[dD][89a-fA-F]|U(?!000[1-9a-fA-F])|\r?\n\s*\n)/,
  // The library takes an escaped quote at the end of the text for the closing one.
  'single-quoted-scalar': /^'(?:[^']|'')*$/,
  // Text that is not indented, a tab in the indentation, and only spaces on the first line or an unfinished last one.
  'block-scalar': /^[\r\n]*(?:[^ \r\n]| +[\t\r\n])|\n\t|(?:^|\n) +$/,
};
const DISPUTED_OUTSIDE_BRACKETS: Patterns = { space: /\t/ };
const DISPUTED_INSIDE_BRACKETS: Patterns = { plain: /\?|^:|^$/, 'seq-item-ind': ANY };
const LAYOUT: ReadonlySet<Kind> = new Set(['doc-mode', 'space', 'newline', 'comment']);
/** The engine looks only about this far, and only on one line, for the colon after a key. */
const LONGEST_KEY = 1000;

/**
 * The library reads YAML 1.2, and the engine a dialect of 1.1. They agree on YAML as people write it. This passes on
 * the library's lexemes, and throws `Undecidable` at a corner where the two differ.
 */
export function* undisputedLexemes(text: string, { CST, Lexer }: typeof Yaml): Generator<string> {
  if (DISPUTED_CHARACTER.test(text)) throw new Undecidable();
  const hasLineOfSpaces = /^ +$/m.test(text);
  let brackets = 0;
  let previous = '';
  let isAfterHeader = false;
  /** In brackets, the current entry from its first token on. */
  let entry = '';
  let lineHasContent = false;
  let documentHasContent = false;

  const isDisputed = (kind: Kind, lexeme: string): boolean => {
    const byPlace = brackets > 0 ? DISPUTED_INSIDE_BRACKETS : DISPUTED_OUTSIDE_BRACKETS;
    if (DISPUTED[kind]?.test(lexeme) || byPlace[kind]?.test(lexeme)) return true;
    if (kind === 'doc-end') return !documentHasContent;
    if (kind === 'block-scalar-header') return !lineHasContent || (/\d/.test(lexeme) && hasLineOfSpaces);
    if (brackets === 0) return kind === 'map-value-ind' && !lineHasContent;
    if (kind === 'map-value-ind') return entry.includes('\n') || entry.length > LONGEST_KEY;
    // The engine takes a colon for part of the word unless a space follows it.
    return previous === ':' && /^[,[\]{}]/.test(lexeme);
  };

  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme !== CST.SCALAR) {
      const kind =
        previous === CST.SCALAR ? (isAfterHeader ? 'block-scalar' : 'plain') : (CST.tokenType(lexeme) ?? 'plain');
      if (isDisputed(kind, lexeme)) throw new Undecidable();
      const opens = kind === 'flow-map-start' || kind === 'flow-seq-start';
      if (opens) brackets++;
      if (kind === 'flow-map-end' || kind === 'flow-seq-end') brackets = Math.max(0, brackets - 1);
      if (opens || kind === 'comma' || brackets === 0) entry = '';
      else if (entry || !LAYOUT.has(kind)) entry += lexeme;
      if (kind === 'block-scalar-header') isAfterHeader = true;
      if (kind === 'block-scalar') isAfterHeader = false;
      if (lexeme.endsWith('\n')) lineHasContent = false;
      else if (!LAYOUT.has(kind) && kind !== 'anchor' && kind !== 'tag' && lexeme) lineHasContent = true;
      if (!LAYOUT.has(kind)) documentHasContent = kind !== 'doc-end';
    }
    previous = lexeme;
    yield lexeme;
  }
}
