import { deduplicated, exactly } from './bounds';
import { isKnown, typeOf } from './inspect';
import { joinAll } from './join';
import { listValue, unknown } from './make-value';
import { orderSet } from './order';
import { DYNAMIC, setOf, type Type } from './type';
import type { Sequence, Unknown, Value } from './value';

/** Sorts and merges the items, which must already have one type. Unknown items may be equal, which gives an unknown. */
export function setValue(
  items: readonly Value[],
  element: Type = items[0] ? typeOf(items[0]) : DYNAMIC,
): Sequence | Unknown {
  const type = setOf(element);
  const exactSet = (members: readonly Value[]): Sequence => ({ ...listValue(members, element), kind: 'set', type });
  if (items.length < 2) return exactSet(items);
  const known = items.filter(isKnown);
  const members = orderSet(known);
  if (!members) return unknown(type, { notNull: true, length: deduplicated(exactly(items.length)) });
  if (known.length === items.length) return exactSet(members);
  const { min, max } = deduplicated(exactly(members.length + items.length - known.length));
  const length = { min: Math.max(min, members.length), max };
  return unknown(type, { notNull: true, length, element: joinAll(items) });
}
