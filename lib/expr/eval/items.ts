import { NUMBER, STRING } from '../values/type';
import type { Bounds, Value } from '../values/value';
import { anyElementOf, entriesOf, familyOf, integerValue, itemsOf } from '../values';
import { lengthBounds, stringValue, unknown } from '../values';

/** What one pass of a loop, or one instance of a repeat, is given. */
export interface Item {
  readonly key: Value;
  readonly value: Value;
}

/** Undefined if the number of items, or a key, is not known. */
export function itemsIn(collection: Value): Item[] | undefined {
  const entries = entriesOf(collection);
  if (entries) return [...entries].map(([key, value]) => ({ key: stringValue(key), value }));
  const isSet = familyOf(collection) === 'set';
  return itemsOf(collection)?.map((value, at) => ({ key: isSet ? value : integerValue(at), value }));
}

/** What holds for every key and value of a collection. */
export function anyItemOf(collection: Value): Item {
  const family = familyOf(collection);
  const value = anyElementOf(collection);
  if (family === 'sequence') return { key: anyIndexBelow(lengthBounds(collection)), value };
  if (family === 'mapping') return { key: unknown(STRING, { notNull: true }), value };
  return { key: family === 'set' ? value : unknown(), value };
}

export function anyIndexBelow({ max }: Bounds): Value {
  return unknown(NUMBER, { notNull: true, range: { min: 0, max: Math.max(0, max - 1) } });
}
