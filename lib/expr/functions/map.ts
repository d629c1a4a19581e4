import { deduplicated, totalLength, upTo } from '../values/bounds';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import { DYNAMIC, listOf, mapOf, sameType, STRING } from '../values/type';
import type { Mapping, Sequence, StringValue, Value } from '../values/value';
import { anyElementOf, anyElementOfAll, entriesOf, familyOf, hasExactType, isKnown, itemsOf } from '../values';
import { lengthBounds, listValue, mapValue, mayBeNull, objectValue, stringValue, tupleValue } from '../values';
import { typeOf, unknown } from '../values';
import { elementTypeOf, partial, partialOrNull, requireFamily, sequenceFrom } from './collection-arguments';
import { unknownList, unknownSequence, unknownSequenceFrom } from './collection-arguments';
import type { FunctionSpec } from './spec';

const STRINGS = listOf(STRING);

/** The functions that take maps apart and put them together. */
export const mapFunctions: Record<string, FunctionSpec> = {
  keys: { parameters: [partial('map')], returns: DYNAMIC, evaluate: keys },
  values: { parameters: [partial('map')], returns: DYNAMIC, evaluate: values },
  merge: { parameters: [], variadic: partialOrNull('map'), returns: DYNAMIC, evaluate: merge },
  zipmap: { parameters: [partial('keys', STRINGS), partial('values')], returns: DYNAMIC, evaluate: zipMap },
  transpose: {
    parameters: [{ name: 'map', type: mapOf(STRINGS) }],
    returns: mapOf(STRINGS),
    evaluate: ([map]) => transpose(map as Mapping),
  },
};

function keys(args: readonly Value[]): Value {
  const map = requireFamily(args, 0, 'mapping');
  const { kind } = typeOf(map);
  const entries = entriesOf(map);
  const names = entries && [...entries.keys()].map(stringValue);
  if (names) return kind === 'map' ? listValue(names, STRING) : tupleValue(names);
  const name = unknown(STRING, { notNull: true });
  return kind === 'map' ? unknownList(STRING, lengthBounds(map), name) : unknownSequence(lengthBounds(map), name);
}

function values(args: readonly Value[]): Value {
  const map = requireFamily(args, 0, 'mapping');
  const entries = entriesOf(map);
  if (!entries) return unknownSequenceFrom(map, lengthBounds(map), anyElementOf(map));
  return typeOf(map).kind === 'map' ? sequenceFrom(map, [...entries.values()]) : tupleValue([...entries.values()]);
}

/** Maps of one type give a map. Anything else gives an object of the values as they are. */
function merge(args: readonly Value[]): Value {
  const firstUntyped = args.findIndex((arg) => typeOf(arg).kind === 'dynamic');
  args.forEach((arg, argument) => {
    // The engine stops checking at the first bare null, and then takes some things that are not maps.
    const unchecked = firstUntyped >= 0 && argument >= firstUntyped && mayBeNull(args[firstUntyped]!);
    const family = familyOf(arg) ?? 'mapping';
    if (unchecked && family !== 'mapping' && (family !== 'primitive' || mayBeNull(arg))) throw new Undecidable();
    requireFamily(args, argument, 'mapping');
  });
  const types = args.map(typeOf);
  const alike = types.length > 0 && types.every((type) => sameType(type, types[0]!));
  const given = args.filter(({ kind }) => kind !== 'null');
  const entries = given.map((arg) => (mayBeNull(arg) ? undefined : entriesOf(arg)));
  const mayBeMap = types.every(({ kind }) => kind === 'map' || kind === 'dynamic');
  const settled = args.every(hasExactType) || !mayBeMap;
  const isMap = alike && types[0]!.kind === 'map';

  if (settled && entries.every((some) => some !== undefined)) {
    const merged = entries.flatMap((some) => [...some]);
    if (isMap) return mapValue(merged, elementTypeOf(args[0]!));
    if (alike && given.length === 0 && lengthBounds(unknown(types[0])).min > 0) {
      throw new EvaluationError('Every argument is null.', { fix: 'Add an empty object.' });
    }
    return objectValue(merged);
  }
  const lengths = given.map((arg) => (mayBeNull(arg) ? upTo(lengthBounds(arg)) : lengthBounds(arg)));
  const knownKeys = new Set(entries.flatMap((some) => [...(some?.keys() ?? [])])).size;
  const length = {
    min: lengths.reduce((longest, { min }) => Math.max(longest, min), knownKeys),
    max: knownKeys + totalLength(lengths.filter((_, at) => !entries[at])).max,
  };
  const facts = { notNull: true, family: 'mapping', length, element: anyElementOfAll(given) } as const;
  return unknown(settled && isMap ? types[0] : DYNAMIC, facts);
}

function zipMap(args: readonly Value[]): Value {
  const list = requireFamily(args, 1, 'sequence');
  const names = itemsOf(args[0]!);
  const [keyCount, valueCount] = [lengthBounds(args[0]!), lengthBounds(list)];
  const count = { min: Math.max(keyCount.min, valueCount.min), max: Math.min(keyCount.max, valueCount.max) };
  if (count.min > count.max) {
    throw new EvaluationError('The keys and the values differ in length.', { fix: 'Give one key for each value.' });
  }
  if (names?.some(({ kind }) => kind === 'null')) {
    throw new EvaluationError('A key is null.', { argument: 0, fix: 'Give it a default with Fn.coalesce().' });
  }
  const { kind } = typeOf(list);
  const known = (names ?? []).filter((name): name is StringValue => name.kind === 'string');
  if (known.length === names?.length && kind !== 'dynamic') {
    const items = itemsOf(list) ?? names.map(() => anyElementOf(list));
    const entries = known.map(({ value }, at) => [value, items[at]!] as const);
    if (kind === 'tuple') return objectValue(entries);
    if (hasExactType(list) || (items.length > 0 && !items.some(isKnown))) return mapValue(entries, elementTypeOf(list));
  }
  const distinct = new Set(known.map(({ value }) => value)).size;
  const length = { min: Math.max(distinct, deduplicated(count).min), max: count.max - known.length + distinct };
  const element = anyElementOf(list);
  return unknown(kind === 'list' ? mapOf(elementTypeOf(list)) : DYNAMIC, {
    notNull: true,
    family: 'mapping',
    length,
    element,
  });
}

function transpose(map: Mapping): Value {
  const groups = new Map<string, Value[]>();
  for (const [key, list] of map.entries) {
    for (const item of list.kind === 'null' ? [list] : (list as Sequence).items) {
      if (item.kind !== 'string')
        throw new EvaluationError('The map holds a null.', { argument: 0, fix: 'Drop the nulls.' });
      if (!groups.has(item.value)) groups.set(item.value, []);
      groups.get(item.value)!.push(stringValue(key));
    }
  }
  return mapValue(
    [...groups].map(([key, group]) => [key, listValue(group)]),
    STRINGS,
  );
}
