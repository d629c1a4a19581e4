import { convert } from './convert';
import { EvaluationError, recover } from './evaluation-error';
import { LIMITS } from './limits';
import { BOOL, DYNAMIC, NUMBER, STRING, tupleOf, type Type } from './type';
import type { Value } from './value';
import { boolValue, normalise, nullValue, objectValue, stringValue, tupleValue } from './index';

const TOKEN =
  /\s+|#.*|\/\/.*|\/\*[^]*?\*\/|("(?:[^"\\\n]|\\.)*"|[\p{ID_Start}_][\p{ID_Continue}-]*|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|[^])/gu;
const NAME = /^[\p{ID_Start}_]/u;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)|\$\$\{|%%\{|[$%]\{/g;
const ESCAPES = new Map(
  Object.entries({ '\\n': '\n', '\\r': '\r', '\\t': '\t', '\\"': '"', '\\\\': '\\', '$${': '${', '%%{': '%{' }),
);
const SIMPLE_TYPES = new Map(Object.entries({ string: STRING, number: NUMBER, bool: BOOL, any: DYNAMIC }));
const FIX =
  "Write it as in HCL, such as 'string', 'list(number)' or 'object({ name = string, size = optional(number, 1) })'.";

/** Reads a variable's type constraint. `convert(value, type)` then fills in the defaults of optional attributes. */
export function parseType(text: string): Type {
  const reader = new TypeReader(text);
  const type = reader.wholeType();
  reader.expect(undefined);
  return type;
}

class TypeReader {
  private readonly tokens: string[];
  private position = 0;
  private depth = 0;

  constructor(private readonly text: string) {
    this.tokens = [...text.matchAll(TOKEN)].flatMap((match) => match[1] ?? []);
  }

  wholeType(): Type {
    // On their own, these two are the engine's shorthand for `list(any)` and `map(any)`.
    const [only] = this.tokens;
    if (this.tokens.length > 1 || (only !== 'list' && only !== 'map')) return this.type();
    this.position++;
    return { kind: only, element: DYNAMIC };
  }

  expect(wanted: string | undefined): void {
    if (!this.accept(wanted)) throw this.unexpected(wanted === undefined ? 'the end' : `"${wanted}"`);
  }

  private type(): Type {
    const name = this.tokens[this.position] ?? '';
    const simple = SIMPLE_TYPES.get(name);
    if (name === 'optional') throw this.failure('optional() belongs only on an attribute of an object');
    if (!simple && !['list', 'set', 'map', 'tuple', 'object'].includes(name)) throw this.unexpected('a type');
    this.position++;
    if (simple) return simple;
    return this.between('(', ')', () => {
      if (name === 'list' || name === 'set' || name === 'map') return { kind: name, element: this.type() };
      return name === 'tuple' ? tupleOf(this.series('[', ']', () => this.type())) : this.objectType();
    });
  }

  private objectType(): Type {
    const attributes = new Map<string, Type>();
    const optional = new Map<string, Value>();
    this.series('{', '}', () => {
      const name = this.key(false);
      if (attributes.has(name)) throw this.failure(`the attribute "${name}" is declared twice`);
      if (!this.accept('optional')) return attributes.set(name, this.type());
      return this.between('(', ')', () => {
        const type = this.type();
        const given = this.accept(',') ? this.literal() : nullValue();
        const fallback = recover(() => convert(given, type));
        if (fallback instanceof EvaluationError)
          throw fallback.within(`The default of "${name}" does not fit its type. `);
        optional.set(name, fallback);
        return attributes.set(name, type);
      });
    });
    return optional.size > 0 ? { kind: 'object', attributes, optional } : { kind: 'object', attributes };
  }

  private literal(): Value {
    const token = this.tokens[this.position] ?? '';
    if (token === '[') return tupleValue(this.series('[', ']', () => this.literal()));
    if (token === '{') return objectValue(this.series('{', '}', () => [this.key(true), this.literal()] as const));
    if (!/^(?:".|-?\d|(?:true|false|null)$)/.test(token)) throw this.unexpected('a literal default');
    this.position++;
    if (token.startsWith('"')) return stringValue(this.unquote(token));
    if (token === 'null') return nullValue();
    return NAME.test(token) ? boolValue(token === 'true') : convert(stringValue(token), NUMBER);
  }

  private key(mayBeQuoted: boolean): string {
    const token = this.tokens[this.position] ?? '';
    const quoted = mayBeQuoted && /^"./.test(token);
    if (!quoted && !NAME.test(token)) throw this.unexpected('the name of an attribute');
    this.position++;
    if (!this.accept(':')) this.expect('=');
    return normalise(quoted ? this.unquote(token) : token);
  }

  private unquote(token: string): string {
    return token.slice(1, -1).replace(ESCAPE, (escape) => {
      const code = /^\\u./i.test(escape) ? parseInt(escape.slice(2), 16) : Infinity;
      const text = code <= 0x10ffff ? String.fromCodePoint(code) : ESCAPES.get(escape);
      if (text === undefined) throw this.failure(`a default cannot hold ${escape}`);
      return text;
    });
  }

  /** Attributes may also be on lines of their own with no commas. */
  private series<T>(open: string, close: string, read: () => T): T[] {
    return this.between(open, close, () => {
      const items: T[] = [];
      while (this.tokens[this.position] !== close) {
        items.push(read());
        if (!this.accept(',') && !(open === '{' && this.text.includes('\n'))) break;
      }
      return items;
    });
  }

  private between<T>(open: string, close: string, read: () => T): T {
    this.expect(open);
    if (++this.depth > LIMITS.nesting) throw this.failure('it is nested too deeply');
    const result = read();
    this.depth--;
    this.expect(close);
    return result;
  }

  private accept(wanted: string | undefined): boolean {
    const found = this.tokens[this.position] === wanted;
    if (found) this.position++;
    return found;
  }

  private unexpected(wanted: string): EvaluationError {
    const found = this.tokens[this.position];
    return this.failure(`expected ${wanted}, but found ${found === undefined ? 'the end' : `"${found}"`}`);
  }

  private failure(cause: string): EvaluationError {
    return new EvaluationError(`${JSON.stringify(this.text)} is not a type: ${cause}.`, { fix: FIX });
  }
}
