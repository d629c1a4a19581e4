import { pastLists, type Demand } from '../../expr/flow/demand';
import { anyElementOf, entriesOf, familyOf, itemsOf, mayBeNull, typeOf } from '../../expr/values';
import { innerTypes, type Type } from '../../expr/values/type';
import type { Value } from '../../expr/values/value';
import type { BlockRecord } from '../../program/program';
import type { Operands } from './operands';

/** Its arguments take any value as it is. Every other resource converts them to a schema that is not read here. */
const BUILT_IN = 'terraform_data';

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
  if (name !== attribute) {
    // `output` is planned with the type of `input`, and the type of a tuple or an object gives its shape.
    const isFixed = demand.extent !== 'whole' && fixesShape(typeOf(value), pastLists(demand).path);
    return isFixed && value.kind !== 'null'
      ? { name, demand: { ...demand, extent: 'shape' }, supplies: true }
      : undefined;
  }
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

function fixesShape(type: Type | undefined, [step, ...rest]: Demand['path']): boolean {
  if (type?.kind !== 'tuple' && type?.kind !== 'object') return false;
  if (typeof step !== 'string') return step === undefined || innerTypes(type).every((inner) => fixesShape(inner, rest));
  return fixesShape(type.kind === 'tuple' ? type.elements[Number(step)] : type.attributes.get(step), rest);
}
