import type { StaticType } from '../../codegen/infer/types';
import type { Field } from '../../codegen/schema';
import { collectionText, property } from '../../codegen/spelling';
import type { Literal } from '../../expr/syntax/node';
import { LINE_BREAK, withoutMarks } from './marks';

/** A TypeScript expression to which a method call can be added with no parentheses, if it is a token. */
export interface Code {
  readonly text: string;
  /** Otherwise it is plain JavaScript, which may have tokens inside. */
  readonly isToken: boolean;
  /** Of a plain primitive. */
  readonly value?: Literal['value'] | undefined;
  /** Of a plain object. */
  readonly members?: ReadonlyMap<string, Code> | undefined;
  /** Of a provider's nested block, whose fields are camelCase: those, and how many collections are around it. */
  readonly block?: { readonly fields: readonly Field[]; readonly levels: number } | undefined;
}

const LONGEST_CAST = 60;
// eslint-disable-next-line no-control-regex -- These are what must be escaped.
const UNPRINTABLE = /[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]/g;
const ESCAPES: Readonly<Record<string, string | undefined>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export const tokenCode = (text: string, block?: Code['block']): Code => ({ text, isToken: true, block });
export const plainCode = (text: string): Code => ({ text, isToken: false });

const escaped = (text: string): string =>
  text.replace(UNPRINTABLE, (one) => ESCAPES[one] ?? `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const quoted = (text: string): string => `'${escaped(text.replace(/[\\']/g, '\\$&'))}'`;

/** A string is text, and anything else is interpolated. Text of several lines stays on several. */
export function templateLiteral(parts: readonly (string | Code)[]): string {
  const texts = parts.filter((part) => typeof part === 'string');
  const hasLines = texts.join('_').trimEnd().includes('\n');
  if (!hasLines && texts.length === parts.length) return quoted(texts.join(''));
  const written = (text: string): string =>
    text
      .replace(/[\\`]|\$(?=\{)/g, '\\$&')
      .split('\n')
      .map(escaped)
      .join(hasLines ? LINE_BREAK : '\\n');
  return `\`${parts.map((part) => (typeof part === 'string' ? written(part) : `\${${part.text}}`)).join('')}\``;
}

export function literalCode(value: Literal['value']): Code {
  const text = typeof value === 'string' ? templateLiteral([value]) : `${value}${typeof value === 'bigint' ? 'n' : ''}`;
  return { text, isToken: false, value };
}

/** As the key of an object literal, where a plain `__proto__` would set the prototype. */
export const keyText = (name: string): string =>
  name === '__proto__' ? `[${quoted(name)}]` : property(name) === name ? name : quoted(name);

export const memberText = (holder: string, name: string): string =>
  property(name) === name ? `${holder}.${name}` : `${holder}[${quoted(name)}]`;

/** An object literal on one line, which the formatter breaks if it is long. A member with no value is left out. */
export function objectText(members: Readonly<Record<string, string | false | undefined>>): string {
  const entries = Object.entries(members).flatMap(([name, text]) =>
    text ? (withoutMarks(text) === name ? text : `${keyText(name)}: ${text}`) : [],
  );
  return `{ ${entries.join(', ')} }`;
}

export const listText = (items: readonly string[]): string | undefined =>
  items.length > 0 ? `[${items.join(', ')}]` : undefined;

export function typeText(type: StaticType, open = 'any'): string {
  if ('element' in type) return collectionText(type.kind, typeText(type.element, open));
  if (type.kind === 'tuple') return `[${type.elements.map((element) => typeText(element, open)).join(', ')}]`;
  if (type.kind !== 'object')
    return { bool: 'boolean', any: open, never: open, string: 'string', number: 'number' }[type.kind];
  const members = [...type.attributes].map(([name, { type: inner, isOptional }]) =>
    isOptional ? `${property(name)}?: ${typeText(inner, open)} | null` : `${property(name)}: ${typeText(inner, open)}`,
  );
  return `{ ${members.join('; ')} }`;
}

/** What to write in `.as<>()`. A long type would say less than `any` does. */
export function castText(type: StaticType | undefined): string {
  const isSmall = (one: StaticType): boolean =>
    one.kind === 'object'
      ? one.attributes.size <= 6
      : one.kind !== 'tuple' && (!('element' in one) || isSmall(one.element));
  const text = type && isSmall(type) ? typeText(type) : 'any';
  return text.length > LONGEST_CAST ? 'any' : text;
}
