import { isMetByPrimitiveType, pastLists, SHAPE, type Demand } from '../../expr/flow/demand';
import type { Call, Expr } from '../../expr/syntax/node';
import { anyElementOf, entriesOf, familyOf, itemsOf, mayBeNull, typeOf } from '../../expr/values';
import type { Value } from '../../expr/values/value';
import type { BlockRecord } from '../../program/program';
import { declarationOf, isConstruct } from '../../program/records';
import type { Operands } from './operands';

/** Its arguments take any value as it is. Every other resource converts them to a schema that is not read here. */
export const BUILT_IN = 'terraform_data';

/** The part of an argument that an attribute is planned from. */
export interface Configured {
  readonly name: string;
  readonly demand: Demand;
  readonly supplies: boolean;
}

/** What the configuration sets is planned as it is set, so it is as early as its argument. Undefined for the rest. */
export function configuredPart(
  block: BlockRecord,
  attribute: string,
  demand: Demand,
  operands: Operands,
): Configured | undefined {
  const name = block.type === BUILT_IN && attribute === 'output' ? 'input' : attribute;
  const argument = block.args.get(name);
  const value = argument && operands.valueOf(argument);
  const { ignoreChanges = [] } = block.options;
  if (!value || ignoreChanges === 'all' || ignoreChanges.some((path) => path.startsWith(name))) return undefined;
  if (name !== attribute) return typedPart(name, value, demand);
  if (block.type === BUILT_IN) return { name, demand, supplies: true };
  // The provider may compute whatever is null, and any attribute of a nested block that is not set.
  const isBlock = block.naming.blocks.has(name);
  const parts = mayBeNull(value) ? undefined : partsAt(value, pastLists(demand).path, isBlock);
  const isWholeBlock = isBlock && demand.extent === 'whole' && parts?.some((part) => familyOf(part) !== 'primitive');
  if (!parts || isWholeBlock) return undefined;
  // A list may be a set to the provider, and then its length needs its items.
  return familyOf(value) === 'mapping'
    ? { name, demand, supplies: true }
    : { name, demand: { path: [], extent: 'whole' }, supplies: false };
}

/** Undefined unless the value has something at the path: in a nested block, something that is surely not null. */
function partsAt(value: Value, [step, ...rest]: Demand['path'], isBlock: boolean): Value[] | undefined {
  if (isBlock ? mayBeNull(value) : value.kind === 'null') return undefined;
  if (step === undefined) return [value];
  const isList = familyOf(value) === 'sequence' || familyOf(value) === 'set';
  const entries = entriesOf(value);
  const members = isList
    ? (itemsOf(value) ?? [anyElementOf(value)])
    : typeof step === 'string'
      ? [entries?.get(step)]
      : [...(entries?.values() ?? [undefined])];
  const parts = members.map((member) => member && partsAt(member, rest, isBlock));
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

/** `output` is planned as an unknown with the type of `input`, so it has no items, even where the type lists them. */
function typedPart(name: string, input: Value, demand: Demand): Configured | undefined {
  if (!isMetByPrimitiveType(demand)) return undefined;
  const isFlattened = demand.path.length > 0;
  if (isFlattened) return familyOf(input) === 'primitive' ? { name, demand, supplies: true } : undefined;
  const { kind } = typeOf(input);
  return kind === 'tuple' || kind === 'object' ? { name, demand: SHAPE, supplies: true } : undefined;
}

/** Of `length(terraform_data.x.output)`, the argument. Its type will do there, but not once anything converts it. */
export function measuredOutput({ name, args: [arg], spread }: Call): Expr | undefined {
  if (name !== 'length' || spread || arg?.kind !== 'index') return undefined;
  const { collection, key } = arg;
  const all = collection.kind === 'index' ? collection.collection : undefined;
  const instance = all?.kind === 'instances' ? all.body : collection;
  const block = instance.kind === 'reference' && instance.attribute === '' ? declarationOf(instance.target) : undefined;
  const isBuiltIn = block?.kind === 'resource' && block.type === BUILT_IN && !isConstruct(block);
  return isBuiltIn && key.kind === 'literal' && key.value === 'output' ? arg : undefined;
}
