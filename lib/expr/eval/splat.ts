import { convert } from '../values/convert';
import { EvaluationError, recover, Undecidable } from '../values/evaluation-error';
import { DYNAMIC, listOf, sameType, type Type } from '../values/type';
import type { Value } from '../values/value';
import { anyElementOf, familyOf, hasExactType, isSequence } from '../values';
import { listValue, mayBeNull, tupleValue, typeOf, unknown } from '../values';

/** What a splat loops over: a list, a set or a tuple as it is, a null as nothing, and anything else as one item. */
export function splatItems(subject: Value): Value {
  const family = familyOf(subject);
  if (family === 'sequence' || family === 'set') return subject;
  if (subject.kind === 'null') return tupleValue([]);
  if (family && !mayBeNull(subject)) return tupleValue([subject]);
  const single = family && subject.kind === 'unknown' ? { ...subject, notNull: true } : undefined;
  return unknown(DYNAMIC, { notNull: true, family: 'sequence', length: family && { min: 0, max: 1 }, element: single });
}

/** A splat of a list or a set is a list. `ofItem` gives the result for one item. */
export function asSplatResult(result: Value, subject: Value, ofItem: (item: Value) => Value): Value {
  const { kind } = typeOf(subject);
  if (kind === 'tuple' || !isSequence(result)) return result;
  // Whether it is a list or a tuple shows in `==`, so a subject of an unknown type leaves that open.
  if (kind !== 'list' && kind !== 'set') {
    const length = { min: result.items.length, max: result.items.length };
    return unknown(DYNAMIC, { notNull: true, family: 'sequence', length, element: anyElementOf(result) });
  }
  if (result.items.length === 0) return listValue([], elementType(subject, ofItem));
  const types = result.items.map(typeOf).filter((type) => type.kind !== 'dynamic');
  if (hasExactType(result) && !types.every((type) => sameType(type, types[0]!))) {
    throw new EvaluationError('A splat of a list or a set gives items of different types here.', {
      fix: 'Use a for expression, whose items may differ in type.',
    });
  }
  const list = recover(() => convert(result, listOf(DYNAMIC)));
  if (list instanceof EvaluationError) throw new Undecidable();
  return list;
}

/** Steps that fit no item of an empty list are an error on Terraform, and not on OpenTofu. */
function elementType(subject: Value, ofItem: (item: Value) => Value): Type {
  const item = recover(() => ofItem(anyElementOf(subject)));
  if (item instanceof EvaluationError) throw new Undecidable();
  return typeOf(item);
}
