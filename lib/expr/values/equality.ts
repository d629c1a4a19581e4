import { isPrimitiveType, sameType } from './type';
import type { Bounds, Value } from './value';
import { excludesText, familyOf, hasExactType, isKnown, isMapping, isSequence, lengthBounds } from './index';
import { mayBeNull, numberBounds, sameValue, typeOf } from './index';

/** The engine's `==`, or undefined if it depends on an unknown. */
export function equals(left: Value, right: Value): boolean | undefined {
  if (isKnown(left) && isKnown(right)) return sameValue(left, right);
  return differ(left, right) ? false : undefined;
}

function differ(left: Value, right: Value): boolean {
  if (mayBeNull(left) && mayBeNull(right)) return false;
  if (left.kind === 'null' || right.kind === 'null') return true;
  if (differInType(left, right)) return true;
  if (apart(lengthBounds(left), lengthBounds(right)) || apart(numberBounds(left), numberBounds(right))) return true;
  if (isSequence(left) && isSequence(right))
    return left.items.some((item, at) => equals(item, right.items[at]!) === false);
  if (isMapping(left) && isMapping(right)) {
    return [...left.entries].some(
      ([key, item]) => !right.entries.has(key) || equals(item, right.entries.get(key)!) === false,
    );
  }
  return holdsExcluded(left, right) || holdsExcluded(right, left);
}

function differInType(left: Value, right: Value): boolean {
  const [ours, theirs] = [typeOf(left), typeOf(right)];
  if (hasExactType(left) && hasExactType(right)) return !sameType(ours, theirs);
  if (ours.kind !== 'dynamic' && theirs.kind !== 'dynamic') return ours.kind !== theirs.kind;
  return familyOf(left) !== undefined && familyOf(right) !== undefined && familyOf(left) !== familyOf(right);
}

function holdsExcluded(known: Value, other: Value): boolean {
  if (known.kind !== 'string' || other.kind !== 'unknown' || !isPrimitiveType(other.type)) return false;
  return excludesText(other, known.value);
}

const apart = (left: Bounds, right: Bounds): boolean => left.max < right.min || right.max < left.min;
