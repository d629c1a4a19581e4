import { callFunction } from '../expr/eval/call';
import { FUNCTIONS } from '../expr/functions/table';
import type { Call } from '../expr/syntax/node';
import { isKnown, isMapping, isSequence, objectValue, stringValue, tupleValue } from '../expr/values';
import { EvaluationError, recover } from '../expr/values/evaluation-error';
import type { Value } from '../expr/values/value';
import type { BlockValues } from './blocks';
import type { Placeholders } from './placeholders';

// With no schema, a whole resource is an unknown from which any attribute can be read. A function would lose track of it.

/** These only put their items in other places. */
const ARRANGING = new Set(
  'chunklist coalesce coalescelist concat distinct one setproduct slice tolist tomap'.split(' '),
);
const MARKER = '\0instance';

/** The result of a call that arranges whole resources, with each of them where the function puts it. */
export function arranged(
  { name, spread }: Call,
  operands: readonly Value[],
  blocks: BlockValues,
  placeholders: Placeholders,
): Value | undefined {
  const spec = ARRANGING.has(name) && !spread ? FUNCTIONS.get(name) : undefined;
  if (!spec) return undefined;
  const instances = new Map<string, Value>();
  const rebuilt = (value: Value, change: (member: Value) => Value): Value => {
    if (isSequence(value)) return tupleValue(value.items.map(change));
    return isMapping(value) ? objectValue([...value.entries].map(([key, member]) => [key, change(member)])) : value;
  };
  const marked = (value: Value): Value => {
    const text = blocks.instanceAt(value) && placeholders.of(value)?.text;
    if (text === undefined) return isKnown(value) ? value : rebuilt(value, marked);
    instances.set(text, value);
    return objectValue([[MARKER, stringValue(text)]]);
  };
  const restored = (value: Value): Value => {
    const text = isMapping(value) ? value.entries.get(MARKER) : undefined;
    return (text?.kind === 'string' && instances.get(text.value)) || rebuilt(value, restored);
  };
  const args = operands.map(marked);
  if (instances.size === 0 || !args.every(isKnown)) return undefined;
  const context = {
    files: undefined,
    enclosingTemplate: undefined,
    render: (): Value => args[0] as Value,
    markMayFail: (): void => undefined,
  };
  const result = recover(() => callFunction(spec, args, context));
  return result instanceof EvaluationError || result.kind === 'set' ? undefined : restored(result);
}

/** An attribute of `merge(resource, { … })`, if only one of the operands can have the last word on it. */
export function mergedAttribute(
  merged: Value,
  name: string,
  blocks: BlockValues,
  placeholders: Placeholders,
): Value | undefined {
  const { node, operands = [] } = placeholders.of(merged) ?? {};
  if (node?.kind !== 'call' || node.name !== 'merge' || node.spread) return undefined;
  const [last, earlier] = operands
    .filter((one) => one.kind === 'unknown' || (isMapping(one) && one.entries.has(name)))
    .reverse();
  if (!last || isMapping(last)) return last?.entries.get(name);
  const attribute = blocks.attributeOf(last, name);
  return attribute && (!earlier || isKnown(attribute)) ? attribute : undefined;
}
