import { types } from 'node:util';
import { Construct } from 'constructs';
import { LIMITS } from '../../../expr/values/limits';
import { embedsToken, isEncoded } from './embedded';

/** Names the method by which an object says why it cannot be an input. It returns a `Problem`. */
export const NOT_A_VALUE = Symbol.for('stagecraft.notAValue');

export interface Problem {
  readonly message: string;
  readonly fix: string;
}

/** A problem, given the words for the place where it was found. */
export type Complaint = (subject: string) => Problem;

const complaint =
  (predicate: string, fix: string): Complaint =>
  (subject) => ({ message: `${subject} ${predicate}.`, fix });

export const CYCLIC = complaint('contains itself', 'Remove the reference back to the enclosing value.');

export const TOO_DEEP = complaint(
  `is nested more than ${LIMITS.nesting} levels deep`,
  'Flatten the value, or pass it as a JSON string.',
);

export const TOO_LARGE: Complaint = (subject) => ({
  message: `${subject} makes the value hold more than ${LIMITS.items.toLocaleString('en')} items.`,
  fix: 'Keep large data in a file, and read it with Fn.file().',
});

export const BAD_KEY = complaint('has a key that is not a string', 'Use strings or string tokens as keys.');

export function duplicateKey(key: string): Complaint {
  return complaint(
    `has two keys that the engine reads as ${JSON.stringify(key)}`,
    'Keep one of them. The engine compares keys as text in Unicode NFC.',
  );
}

/** For text that is not plain, once its intact tokens are taken out. */
export function badText(text: string): Complaint {
  if (!embedsToken(text)) {
    return complaint(
      'is not valid Unicode: it holds half of a surrogate pair',
      'Cut strings between characters, as in [...text].slice(0, n).join(""), and encode binary data in base64.',
    );
  }
  if (isEncoded(text)) {
    return complaint('holds a token that was encoded in base64 before it had a value', 'Use Fn.base64encode(text).');
  }
  if (/\\udf8[0-9a-c]/.test(text)) {
    return complaint(
      'holds a token that went through JSON.stringify',
      'Use Fn.jsonencode(value), which encodes the value once it is known.',
    );
  }
  return complaint(
    'holds a token that was cut or altered by a JavaScript string method',
    'Wrap the string in token() first, and use the methods of that token: token(text).toUpperCase(), .replace(), .split() or ' +
      '.substring(). For JSON, use Fn.jsonencode(value).',
  );
}

export function unusable(value: unknown): Complaint {
  if (value === undefined) {
    return complaint('is undefined', 'Give a value, use null for "not set", or leave the item out.');
  }
  if (typeof value === 'number') return complaint(`is ${value}`, 'Give a finite number.');
  if (typeof value === 'symbol') return complaint('is a symbol', 'Give a string.');
  if (typeof value === 'function') return complaint('is a function', 'Call it, and pass what it returns.');
  if (Construct.isConstruct(value)) {
    return complaint(`is the construct ${value.node.path}, not a value`, 'Use one of its attributes, such as .id.');
  }
  if (types.isPromise(value)) return complaint('is a Promise', 'Await it, and pass the result.');
  if (types.isDate(value)) return complaint('is a Date', 'Give a string, such as date.toISOString().');
  if (types.isRegExp(value)) {
    return complaint('is a RegExp', 'Give the pattern as a string in RE2 syntax, to .replaceRegex() or .matches().');
  }
  if (ArrayBuffer.isView(value))
    return complaint('is binary data', "Give a string, such as buffer.toString('base64').");
  const name = (value as { constructor?: { name?: string } }).constructor?.name;
  return complaint(
    name && name !== 'Object' ? `is an instance of ${name}` : 'is not a plain object',
    'Give a plain object, an array, a Set, a Map, a string, a number, a boolean, null or a token.',
  );
}
