import type { Key } from '../address/address';
import { isMapping, isSequence, objectValue, tupleValue } from '../expr/values';
import type { Value } from '../expr/values/value';
import { declarationOf } from '../program/records';
import type { Context } from './context';
import type { Placeholder } from './placeholders';

/** A computed value, with the parts that a test gives in place of its own. Undefined if it has no room for one of them. */
export function withGivenParts(whole: Value | undefined, placeholder: Placeholder, world: Context): Value | undefined {
  const { source } = placeholder;
  const declared = source && declarationOf(source.node.target);
  if (!declared) return whole;
  return world.setup.given.partsOf(declared, source.node.attribute).reduce<Value | undefined>((value, steps) => {
    const part = world.givenFor({ ...placeholder, source: { ...source, steps } });
    return part && value ? withPart(value, steps, part) : value;
  }, whole);
}

function withPart(whole: Value | undefined, [step, ...rest]: readonly Key[], part: Value): Value | undefined {
  if (step === undefined) return part;
  if (whole && isMapping(whole)) {
    const member = withPart(whole.entries.get(String(step)), rest, part);
    return member && objectValue([...new Map(whole.entries).set(String(step), member)]);
  }
  if (!whole || !isSequence(whole) || typeof step !== 'number' || step >= whole.items.length) return undefined;
  const item = withPart(whole.items[step], rest, part);
  return item && tupleValue(whole.items.with(step, item));
}
