import { fieldsOf, type BlockJson, type Field, type TypeJson } from '../schema';
import { ANY, type ObjectType, type StaticType } from './types';

const instances = new WeakMap<BlockJson, StaticType>();

/** One instance of a resource or a data source, with the provider's own names. */
export function typeOfInstance(block: BlockJson, origin: ObjectType['origin']): StaticType {
  const type = instances.get(block) ?? { ...objectWith(fieldsOf(block)), origin };
  instances.set(block, type);
  return type;
}

function objectWith(fields: readonly Field[]): ObjectType {
  const attributes = fields
    .filter(({ isReadable }) => isReadable)
    .map(
      ({ name, value, description, isSensitive, deprecated }) =>
        [name, { type: typeOfValue(value), description, isSensitive, deprecated }] as const,
    );
  return { kind: 'object', attributes: new Map(attributes), isOpen: true };
}

export function typeOfValue(value: Field['value']): StaticType {
  if ('plain' in value) return fromJson(value.plain);
  const element = objectWith(value.fields);
  return value.collection === 'single' ? element : { kind: value.collection, element };
}

function fromJson(type: TypeJson): StaticType {
  if (typeof type === 'string') return type === 'string' || type === 'number' || type === 'bool' ? { kind: type } : ANY;
  const [kind, inner] = type;
  if (kind === 'list' || kind === 'set' || kind === 'map') return { kind, element: fromJson(inner as TypeJson) };
  if (kind === 'tuple') return { kind, elements: (inner as TypeJson[]).map(fromJson), isDeclared: true };
  const attributes = Object.entries(inner as Record<string, TypeJson>).map(
    ([name, attribute]) => [name, { type: fromJson(attribute) }] as const,
  );
  return { kind: 'object', attributes: new Map(attributes), isOpen: true };
}
