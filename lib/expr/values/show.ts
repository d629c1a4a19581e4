import { EvaluationError, type FailureDetails } from './evaluation-error';
import { isCollectionType, type Type } from './type';
import type { Family, Value } from './value';

const MAX_TEXT = 60;
const MAX_ITEMS = 6;
const MAX_DEPTH = 2;

const FAMILY_NAMES: Record<Family, string> = {
  primitive: 'a string, number or boolean',
  sequence: 'a list',
  set: 'a set',
  mapping: 'a map or an object',
};

/** A short rendering for a message. */
export function show(value: Value, depth = 0): string {
  switch (value.kind) {
    case 'string':
      return JSON.stringify(shorten(value.value));
    case 'number':
    case 'bool':
      return shorten(value.value.toString());
    case 'null':
      return 'null';
    case 'unknown':
      return depth === 0 ? describe(value) : '(not known yet)';
    case 'map':
    case 'object':
      return `{${showSome([...value.entries], depth, ([key, item]) => `${shorten(key)}: ${show(item, depth + 1)}`)}}`;
    default:
      return `[${showSome(value.items, depth, (item) => show(item, depth + 1))}]`;
  }
}

/** What sort of value this is, as in "a list". Shows nothing of its content. */
export function describe(value: Value): string {
  if (value.kind === 'null') return 'null';
  if (value.kind === 'unknown' && value.type.kind === 'dynamic' && value.family) return FAMILY_NAMES[value.family];
  return describeType('type' in value ? value.type : { kind: value.kind });
}

export function describeType(type: Type): string {
  const noun = nounOf(type);
  const element = isCollectionType(type) && type.element.kind !== 'dynamic' ? ` of ${nounOf(type.element)}s` : '';
  return `${noun === 'object' ? 'an' : 'a'} ${noun}${element}`;
}

/** An error whose message shows `value`, and whose redacted message only says what sort of value it is. */
export function failureAbout(value: Value, say: (shown: string) => string, details?: FailureDetails): EvaluationError {
  return new EvaluationError(say(show(value)), { redacted: say(describe(value)), ...details });
}

function nounOf({ kind }: Type): string {
  if (kind === 'bool') return 'boolean';
  if (kind === 'tuple') return 'list';
  return kind === 'dynamic' ? 'value' : kind;
}

function showSome<T>(items: readonly T[], depth: number, showItem: (item: T) => string): string {
  const shown = items.slice(0, depth < MAX_DEPTH ? MAX_ITEMS : 0).map(showItem);
  return [...shown, ...(shown.length < items.length ? ['…'] : [])].join(', ');
}

const shorten = (text: string): string => (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text);
