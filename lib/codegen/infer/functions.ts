import { FUNCTIONS } from '../../expr/functions/table';
import type { Call, Expr } from '../../expr/syntax/node';
import { attributeOf, elementOf, join, unified } from './join';
import { ANY, fromEngineType, innerTypes, isSequence, listOf, mapOf, NEVER, setOf, STRING } from './types';
import type { AttributeType, StaticType } from './types';

type Rule = (args: readonly StaticType[], written: readonly Expr[]) => StaticType;

const ofFirst =
  (rule: (first: StaticType) => StaticType): Rule =>
  ([first = ANY]) =>
    rule(first);
const commonElement = (...collections: readonly StaticType[]): StaticType => unified(join(collections.map(elementOf)));

const same = ofFirst((value) => value);
const items = ofFirst((collection) => listOf(elementOf(collection)));
const asList = ofFirst((collection) => listOf(commonElement(collection)));
const asSet: Rule = (args) => setOf(commonElement(...args));

/** Only what the function table leaves open, mostly because it depends on the arguments. */
const RULES = new Map<string, Rule>(
  Object.entries({
    ...{ sensitive: same, nonsensitive: same, values: items, slice: items, reverse: items },
    ...{ tolist: asList, distinct: asList, matchkeys: asList },
    ...{ toset: asSet, setunion: asSet, setintersection: asSet, setsubtract: asSet },
    try: join,
    coalesce: unifiedChoice,
    coalescelist: (args) => listOf(join(args.map(elementOf))),
    concat: (args) => listOf(commonElement(...args)),
    element: ofFirst(elementOf),
    one: ofFirst((collection) => join([elementOf(collection), NEVER])),
    flatten: ofFirst((collection) => listOf(leafOf(collection))),
    chunklist: ofFirst((list) => listOf(listOf(commonElement(list)))),
    tomap: ofFirst((map) => mapOf(commonElement(map))),
    keys: () => listOf(STRING),
    csvdecode: () => listOf(mapOf(STRING)),
    zipmap: ([, values = ANY]) => mapOf(elementOf(values)),
    lookup: ([map = ANY, , ...fallback], [, key]) => join([memberOf(map, key), ...fallback]),
    merge,
    setproduct,
  } satisfies Record<string, Rule>),
);

/** The order and the number of their arguments do not matter, so one item of a spread list can stand for all. */
const UNORDERED = new Set(['coalesce', 'coalescelist', 'concat', 'merge', 'setunion', 'setintersection']);

export function typeOfCall({ name: written, args, spread }: Call, typeOf: (expr: Expr) => StaticType): StaticType {
  const name = written.replace(/^core::/, '');
  const rule = RULES.get(name);
  if (rule && !spread) return rule(args.map(typeOf), args);
  if (rule && UNORDERED.has(name)) {
    const types = args.map(typeOf);
    // The list may be empty, which is as if its item were null.
    return rule([...types.slice(0, -1), join([elementOf(types.at(-1) ?? ANY), NEVER])], args.slice(0, -1));
  }
  const returns = FUNCTIONS.get(name)?.returns;
  return typeof returns === 'object' ? fromEngineType(returns) : ANY;
}

/** `collection[key]` */
export function memberOf(collection: StaticType, key: Expr | undefined): StaticType {
  return key?.kind === 'literal' ? attributeOf(collection, String(key.value)) : elementOf(collection);
}

/**
 * One of several values that the engine brings to one type. Only a literal is sure to make the others strings: an
 * expression may fail or be a bare null, and then it has no say.
 */
export function unifiedChoice(choices: readonly StaticType[], written: readonly Expr[]): StaticType {
  return written.some((expr) => expr.kind === 'literal' && typeof expr.value === 'string')
    ? STRING
    : unified(join(choices));
}

function leafOf(root: StaticType): StaticType {
  const parts = new Set([root]);
  for (const part of parts) if (isSequence(part)) for (const inner of innerTypes(part)) parts.add(inner);
  return join([...parts].filter((part) => !isSequence(part)));
}

function merge(args: readonly StaticType[]): StaticType {
  const given = args.filter(({ kind }) => kind !== 'never');
  const objects = given.filter((type) => type.kind === 'object');
  if (objects.length < given.length) return mapOf(join(given.map(elementOf)));
  const attributes = new Map<string, AttributeType>();
  for (const { attributes: own, notNull } of objects)
    for (const [name, attribute] of own) {
      const earlier = attributes.get(name);
      if (notNull && !attribute.isOptional) attributes.set(name, attribute);
      else if (earlier) attributes.set(name, { ...earlier, type: join([earlier.type, attribute.type]) });
      else attributes.set(name, { ...attribute, isOptional: true });
    }
  const [isOpen, notNull] = [objects.some((one) => one.isOpen), objects.some((one) => one.notNull)];
  return { kind: 'object', attributes, isOpen, notNull };
}

function setproduct(args: readonly StaticType[]): StaticType {
  const row: StaticType = { kind: 'tuple', elements: args.map((collection) => commonElement(collection)) };
  if (args.some(({ kind }) => kind === 'set')) return setOf(row);
  return args.every(isSequence) ? listOf(row) : join([...args.filter(({ kind }) => kind === 'any'), NEVER]);
}
