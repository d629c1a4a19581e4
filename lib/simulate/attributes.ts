import { isKnown, isMapping, isSequence, listValue, membersOf, typeOf } from '../expr/values';
import { convert } from '../expr/values/convert';
import { DYNAMIC, listOf, STRING } from '../expr/values/type';
import type { Value } from '../expr/values/value';

// With no provider's schema, an attribute is read from the argument of the same name, or from a state.

/**
 * Whether an argument still says what was deployed. The state then has the better value, with the provider's types and
 * with what it has computed. If not, the argument has been changed, which is the question that a test is asking.
 */
export function agrees(
  configured: Value,
  stored: Value,
  isBlock: boolean,
  mayBeSame: (unknown: Value) => boolean,
): boolean {
  if (configured.kind === 'unknown') return mayBeSame(configured);
  if (configured.kind === 'null') return true;
  if (isSequence(configured)) {
    const [only, another] = configured.items;
    if (isMapping(stored)) return isBlock && only !== undefined && !another && agrees(only, stored, true, mayBeSame);
    if (!isSequence(stored)) return configured.items.length === 0 && stored.kind === 'null';
    const fits = (item: Value, other: Value | undefined): boolean =>
      other !== undefined && agrees(item, other, isBlock, mayBeSame);
    if (
      configured.items.length === stored.items.length &&
      configured.items.every((item, at) => fits(item, stored.items[at]))
    )
      return true;
    // Blocks may be a set, which has an order of its own and each item once. Any other list has been changed.
    return (
      (isBlock || configured.kind === 'set') &&
      configured.items.every((item) => stored.items.some((other) => fits(item, other))) &&
      stored.items.every((other) => configured.items.some((item) => fits(item, other)))
    );
  }
  if (isMapping(configured)) {
    if (!isMapping(stored)) return configured.entries.size === 0 && stored.kind === 'null';
    const hasNoMore =
      isBlock || [...stored.entries].every(([key, part]) => configured.entries.has(key) || part.kind === 'null');
    return (
      hasNoMore &&
      [...configured.entries].every(([key, part]) => {
        const other = stored.entries.get(key);
        return other ? agrees(part, other, isBlock && holdsBlocks(part), mayBeSame) : part.kind === 'null';
      })
    );
  }
  return 'value' in stored && String(stored.value) === String(configured.value);
}

/** An argument inside nested blocks. A block itself has further attributes, which only the provider knows. */
export function configuredPart(blocks: Value, steps: readonly (string | number)[]): Value | undefined {
  const part = partAt(blocks, steps);
  const isArgument = part && typeof steps.at(-1) === 'string' && part.kind !== 'null' && !holdsBlocks(part);
  return isArgument ? part : undefined;
}

export function partAt(value: Value, steps: readonly (string | number)[]): Value | undefined {
  return steps.reduce<Value | undefined>((whole, step) => {
    if (whole && isMapping(whole)) return whole.entries.get(String(step));
    return whole && isSequence(whole) && typeof step === 'number' ? whole.items[step] : undefined;
  }, value);
}

const holdsBlocks = (value: Value): boolean =>
  isSequence(value) && value.items.length > 0 && membersOf(value).every((item) => isMapping(item) || !isKnown(item));

/** A provider's collections are never tuples. Items of different types stay as they are, since they may be objects with nulls. */
export function asList(value: Value): Value {
  if (value.kind !== 'tuple') return value;
  if (value.items.length === 0) return listValue([], STRING);
  const [kind = '', another] = new Set(value.items.map((item) => typeOf(item).kind));
  return !another && ['string', 'number', 'bool'].includes(kind) ? convert(value, listOf(DYNAMIC)) : value;
}
