import { exactly } from '../values/bounds';
import { EvaluationError } from '../values/evaluation-error';
import type { Claim } from '../syntax/node';
import type { Value } from '../values/value';
import { describe, factsOf, familyOf, isMapping, isSequence, lengthBounds, membersOf } from '../values';
import { normalise, show, typeOf, unknown } from '../values';

/** A text that ends otherwise may be in a part but not in the whole, if the next part starts with a combining mark. */
const ENDS_IN_SYMBOL = /[^A-Za-z<=>\P{ASCII}]$/u;

/** Narrows a value by what the user says of it. Throws if what is known of it says otherwise. */
export function applyClaim(subject: Value, { length, excludes, notNull }: Claim): Value {
  let value = subject;
  if (notNull || length !== undefined) value = withoutNull(value);
  if (length !== undefined) value = withLength(value, length);
  return excludes === undefined ? value : excluding(value, normalise(excludes));
}

function withoutNull(value: Value): Value {
  if (value.kind === 'null') throw contradiction('the value is null');
  return value.kind === 'unknown' ? { ...value, notNull: true } : value;
}

function withLength(value: Value, length: number): Value {
  if (['number', 'bool'].includes(typeOf(value).kind)) throw contradiction(`${describe(value)} has no length`);
  const { min, max } = lengthBounds(value);
  if (length < min || length > max) {
    const actual = min === max ? min : length < min ? `at least ${min}` : `at most ${max}`;
    throw contradiction(`the length is ${actual}, not ${length}`, `the length is not ${length}`);
  }
  return value.kind === 'unknown' ? { ...value, length: exactly(length) } : value;
}

function excluding(value: Value, text: string): Value {
  if (!isSequence(value) && !isMapping(value)) return excludingInOne(value, text);
  const members = membersOf(value).map((item) =>
    (familyOf(item) ?? 'primitive') === 'primitive' ? excludingInOne(item, text) : item,
  );
  if (isSequence(value)) return { ...value, items: members };
  return { ...value, entries: new Map([...value.entries.keys()].map((key, at) => [key, members[at]!])) };
}

function excludingInOne(value: Value, text: string): Value {
  const divisible = value.kind === 'unknown' && ENDS_IN_SYMBOL.test(text) ? value.parts : undefined;
  const known = divisible ?? [value];
  const culprit = known.find((part) => part.kind === 'string' && part.value.includes(text));
  const quoted = JSON.stringify(text);
  if (culprit) throw contradiction(`${show(culprit)} contains ${quoted}`, `the value contains ${quoted}`);
  if (value.kind !== 'unknown') return value;
  const excludes = [...new Set([...(value.excludes ?? []), text])];
  const parts = divisible?.map((part) =>
    part.kind === 'unknown' ? (excludingInOne(part, text) as typeof part) : part,
  );
  return unknown(value.type, { ...factsOf(value), excludes, parts: parts ?? value.parts });
}

function contradiction(cause: string, redactedCause = cause): EvaluationError {
  return new EvaluationError(`This assume() is false: ${cause}.`, {
    redacted: `This assume() is false: ${redactedCause}.`,
    fix: 'Change the assume() to match the real value, or remove it.',
    fatal: true,
  });
}
