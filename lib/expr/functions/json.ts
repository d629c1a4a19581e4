import { EvaluationError, Undecidable } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import { Num } from '../values/number';
import type { Value } from '../values/value';
import { boolValue, checkItemCount, checkTextLength, normalise, nullValue, numberValue } from '../values';
import { objectValue, stringValue, tupleValue } from '../values';

const ESCAPED_FOR_HTML = /[<>&\u2028\u2029]/g;
const TOKEN = /[ \t\r\n]*("[^"\\]*(?:\\.[^"\\]*)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|[^]|$)/y;

/** As the engine's `jsonencode`, of a wholly known value. `argument` is its place in the call, for a failure. */
export function encodeJson(root: Value, argument: number): string {
  let length = 0;
  const counted = (text: string): string => {
    checkTextLength((length += text.length + 1));
    return text;
  };
  const encode = (value: Value): string => {
    switch (value.kind) {
      case 'unknown':
        throw new Undecidable();
      case 'null':
        return 'null';
      case 'bool':
        return String(value.value);
      case 'string':
        return counted(quoteJson(value.value));
      case 'number':
        if (value.value.isFinite()) return counted(value.value.toString());
        throw new EvaluationError('JSON cannot hold an infinite number.', {
          argument,
          fix: 'Look for a division by zero.',
        });
      case 'map':
      case 'object':
        return `{${Array.from(value.entries, ([key, item]) => `${counted(quoteJson(key))}:${encode(item)}`).join()}}`;
      default:
        return `[${value.items.map(encode).join()}]`;
    }
  };
  return encode(root);
}

export function quoteJson(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(ESCAPED_FOR_HTML, escape);
}

/** As the engine's `jsondecode`. `JSON.parse` would round the numbers and hide repeated keys. */
export const decodeJson = (text: string): Value => new JsonReader(text).document();

class JsonReader {
  private token = '';
  private end = 0;
  private values = 0;

  constructor(private readonly text: string) {
    this.advance();
  }

  document(): Value {
    const value = this.value(0);
    // By an accident of Go's decoder, the engine ignores everything from a stray closing bracket on.
    if (this.token === ']' || this.token === '}') throw new Undecidable();
    if (this.token !== '') throw this.malformed();
    return value;
  }

  private value(depth: number): Value {
    checkItemCount(this.values++);
    if (depth > LIMITS.nesting) throw new Undecidable();
    if (this.take('[')) return tupleValue(this.separated(']', () => this.value(depth + 1)));
    if (this.take('{')) return this.object(depth);
    if (this.take('null')) return nullValue();
    if (this.take('true')) return boolValue(true);
    if (this.take('false')) return boolValue(false);
    const number = Num.parse(this.token);
    if (!number) return stringValue(this.string());
    this.advance();
    return numberValue(number);
  }

  private object(depth: number): Value {
    const entries = this.separated('}', () => {
      const key = this.string();
      if (!this.take(':')) throw this.malformed();
      return [key, this.value(depth + 1)] as const;
    });
    const object = objectValue(entries);
    // With such keys the engine's two passes over the text see different objects, and may or may not fail.
    if (object.entries.size < entries.length || entries.some(([key]) => key !== normalise(key)))
      throw new Undecidable();
    return object;
  }

  private separated<T>(closing: string, read: () => T): T[] {
    if (this.take(closing)) return [];
    const items = [read()];
    while (this.take(',')) items.push(read());
    if (!this.take(closing)) throw this.malformed();
    return items;
  }

  private string(): string {
    if (!this.token.startsWith('"')) throw this.malformed();
    let text: string;
    try {
      text = JSON.parse(this.token) as string;
    } catch {
      throw this.malformed();
    }
    this.advance();
    return text.toWellFormed();
  }

  private take(token: string): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  private advance(): void {
    TOKEN.lastIndex = this.end;
    this.token = TOKEN.exec(this.text)?.[1] ?? '';
    this.end = TOKEN.lastIndex;
  }

  private malformed(): EvaluationError {
    const where = this.token === '' ? 'it ends too soon' : `see character ${this.end - this.token.length + 1}`;
    return new EvaluationError(`The text is not valid JSON: ${where}.`, {
      argument: 0,
      fix: 'Build it with Fn.jsonencode(), or pass the value itself instead of its JSON.',
    });
  }
}
