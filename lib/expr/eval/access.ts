import { convert } from '../values/convert';
import { EvaluationError } from '../values/evaluation-error';
import type { Expr } from '../syntax/node';
import { DYNAMIC, NUMBER, STRING } from '../values/type';
import type { Value } from '../values/value';
import { anyElementOf, describe, entriesOf, failureAbout, familyOf, itemsOf, joinAll, lengthBounds } from '../values';
import { numberBounds, objectValue, show, stringValue, tupleValue, unknown } from '../values';

/** `collection[key]`. */
export function evaluateIndex(collection: Value, key: Value): Value {
  const family = familyOf(collection);
  if (collection.kind === 'null' || family === 'primitive' || family === 'set') {
    const fix =
      family === 'set' ? 'A set has no order. Use Fn.tolist() first.' : 'Check it with ifElse() or Fn.try() first.';
    throw failureAbout(key, (shown) => `Cannot read ${shown} from ${describe(collection)}.`, { fix });
  }
  if (family === 'sequence') return itemAt(collection, convert(requireKey(key), NUMBER));
  const name = toKey(key);
  const entries = entriesOf(collection);
  if (!entries || name.kind !== 'string') return anyElementOf(collection);
  const found = entries.get(name.value);
  if (!found) throw missingKey(name, entries);
  return found;
}

/** An object from its keys and values. Of entries with one key, the last wins. */
export function evaluateObject(keys: readonly Value[], values: readonly Value[]): Value {
  const names = keys.map(toKey);
  const entries = names.flatMap((name, at) => (name.kind === 'string' ? [[name.value, values[at]!] as const] : []));
  const known = objectValue(entries);
  if (entries.length === names.length) return known;
  const length = { min: Math.max(1, known.entries.size), max: known.entries.size + names.length - entries.length };
  return unknown(DYNAMIC, { notNull: true, family: 'mapping', length, element: joinAll(values) });
}

/** A tuple, or an object with literal keys. It has its outline even where a member fails. */
export function isLiteralCollection(expr: Expr): boolean {
  return expr.kind === 'tuple' || (expr.kind === 'object' && expr.keys.every((key) => typeof key === 'string'));
}

/** A string, or an unknown one. */
export const toKey = (key: Value): Value => convert(requireKey(key), STRING);

export function missingKey(key: Value, entries: ReadonlyMap<string, Value>): EvaluationError {
  const keys = show(tupleValue([...entries.keys()].map(stringValue)));
  return new EvaluationError(`There is no key ${show(key)}. The keys are ${keys}.`, {
    redacted: 'There is no such key.',
    fix: 'Use one of the keys, or give a default with Fn.lookup().',
  });
}

function requireKey(key: Value): Value {
  if (key.kind !== 'null') return key;
  throw new EvaluationError('A key or an index is null.', { fix: 'Give it a default with Fn.coalesce().' });
}

function itemAt(sequence: Value, position: Value): Value {
  const { max: length } = lengthBounds(sequence);
  const { min, max } = numberBounds(position);
  const first = Math.max(0, Math.ceil(min));
  const last = Math.min(length - 1, Math.floor(max));
  if (first > last || (position.kind === 'number' && !position.value.isInteger())) {
    const size = Number.isFinite(length) ? ` in a list of ${length}` : '';
    throw new EvaluationError(
      `There is no item${position.kind === 'number' ? ` ${show(position)}` : ' at this index'}${size}.`,
      {
        redacted: 'There is no item at this index.',
        fix: 'Use a whole number from 0 to one less than the length, or Fn.element() to wrap around.',
      },
    );
  }
  const items = first === 0 && last === length - 1 && length > 1 ? undefined : itemsOf(sequence);
  return items ? joinAll(items.slice(first, last + 1)) : anyElementOf(sequence);
}
