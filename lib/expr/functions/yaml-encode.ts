import { checkTextLength, isMapping, isSequence, membersOf, stringValue } from '../values';
import { Undecidable } from '../values/evaluation-error';
import type { Mapping, Sequence, Value } from '../values/value';

const STEP = 2;
/** A quoted string continues on the next line at its first space past this column. */
const WIDTH = 80;
const LONGEST_SIMPLE_KEY_BYTES = 128;
const LINE_BREAK = /[\r\n\x85\u2028\u2029]/;
const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const ESCAPES = new Map(
  Object.entries({
    ...{ '\0': '0', '\x07': 'a', '\b': 'b', '\t': 't', '\n': 'n', '\v': 'v', '\f': 'f', '\r': 'r', '\x1b': 'e' },
    ...{ '"': '"', '\\': '\\', '\x85': 'N', '\u2028': 'L', '\u2029': 'P' },
  }),
);

/** As the engine's `yamlencode`, byte for byte. No library lays out, escapes and folds text as the engine does. */
export function encodeYaml(value: Value): string {
  const writer = new YamlWriter();
  writer.node(value, isBlock(value) ? 0 : STEP);
  writer.startLine(0);
  const isBare = value.kind === 'null' || value.kind === 'bool' || value.kind === 'number';
  return writer.text + (isBare ? '...\n' : '');
}

const isBlock = (value: Value): boolean => (isSequence(value) || isMapping(value)) && membersOf(value).length > 0;

class YamlWriter {
  text = '';
  /** In code points. */
  private column = 0;

  /** Writes from the current column. Any further lines have the indentation `indent`. */
  node(value: Value, indent: number): void {
    if (value.kind === 'unknown') throw new Undecidable();
    if (value.kind === 'string') this.string(value.value, indent);
    else if (value.kind === 'null') this.write('null');
    else if (value.kind === 'bool' || value.kind === 'number') this.write(value.value.toString());
    else if (isBlock(value)) this.block(value, indent);
    else this.write(isMapping(value) ? '{}' : '[]');
  }

  startLine(indent: number): void {
    if (this.column > 0) this.endLine();
    this.write(' '.repeat(indent));
  }

  private block(value: Sequence | Mapping, indent: number): void {
    const keys = isMapping(value) ? [...value.entries.keys()] : undefined;
    membersOf(value).forEach((member, at) => {
      if (at > 0) this.startLine(indent);
      if (keys) this.entry(keys[at]!, member, indent);
      else this.marked('- ', member, indent);
    });
  }

  private marked(indicator: string, value: Value, indent: number): void {
    this.write(indicator);
    this.node(value, indent + STEP);
  }

  private entry(key: string, value: Value, indent: number): void {
    if (LINE_BREAK.test(key) || Buffer.byteLength(key) > LONGEST_SIMPLE_KEY_BYTES) {
      this.marked('? ', stringValue(key), indent);
      this.startLine(indent);
      this.marked(': ', value, indent);
      return;
    }
    this.quoted(key, undefined);
    this.write(isBlock(value) ? ':' : ': ');
    const inner = isBlock(value) && isSequence(value) ? indent : indent + STEP;
    if (isBlock(value)) this.startLine(inner);
    this.node(value, inner);
  }

  private string(text: string, indent: number): void {
    if (!text.includes('\n') || UNPRINTABLE.test(text) || / (?:\n|$)/.test(text)) this.quoted(text, indent);
    else this.literal(text, indent);
  }

  private literal(text: string, indent: number): void {
    if (/[\u2028\u2029]/.test(text)) throw new Undecidable();
    const keeps = text === '\n' || text.endsWith('\n\n') ? '+' : '';
    this.write(`|${/^[ \n]/.test(text) ? STEP : ''}${text.endsWith('\n') ? keeps : '-'}`);
    for (const line of text.split('\n')) {
      this.endLine();
      if (line !== '') this.write(' '.repeat(indent) + line);
    }
  }

  /** With no `indent`, it stays on one line. */
  private quoted(text: string, indent: number | undefined): void {
    // After a byte order mark at the start, the engine's version decides what else it escapes.
    if (text.startsWith('\ufeff')) throw new Undecidable();
    const characters = Array.from(text);
    this.write('"');
    characters.forEach((character, at) => {
      const mayFold = character === ' ' && at > 0 && at < characters.length - 1 && characters[at - 1] !== ' ';
      if (indent === undefined || !mayFold || this.column <= WIDTH) {
        this.write(escaped(character));
        return;
      }
      this.startLine(indent);
      if (characters[at + 1] === ' ') this.write('\\');
    });
    this.write('"');
  }

  /** Characters beyond U+FFFF are always escaped, so each unit of `text` is one column. */
  private write(text: string): void {
    checkTextLength(this.text.length + text.length);
    this.text += text;
    this.column += text.length;
  }

  private endLine(): void {
    this.text += '\n';
    this.column = 0;
  }
}

function escaped(character: string): string {
  const letter = ESCAPES.get(character);
  if (letter) return `\\${letter}`;
  if (!UNPRINTABLE.test(character)) return character;
  const digits = character.codePointAt(0)!.toString(16).toUpperCase();
  if (digits.length <= 2) return `\\x${digits.padStart(2, '0')}`;
  return digits.length <= 4 ? `\\u${digits.padStart(4, '0')}` : `\\U${digits.padStart(8, '0')}`;
}
