import { isWithin, joinKeys, keysIn, rootBlockOf, splitKeys, withoutKeys } from '../../../address/address';
import { generalFamily } from '../../../analysis/resolve/entries';
import { ProgramValues } from '../../../analysis/values';
import type { StateInstance } from '../../../engine/plan-json';
import type { Expr } from '../../../expr/syntax/node';
import { entriesOf, isMapping, isSequence, itemsOf } from '../../../expr/values';
import type { Value } from '../../../expr/values/value';
import type { CountManifest, HoldManifest } from '../../../manifest/manifest';
import type { BlockRecord, RepeatRecord } from '../../../program/program';
import { definitionOf, namedValueOf } from '../../../program/records';
import type { BlockGraph } from '../graph';
import type { PastValues } from './past-values';

/** A count of a construct, which is one table in a local, however many blocks it repeats. */
export type Table = CountManifest & { readonly hold: HoldManifest };

/** By the joined keys of the repeats around it, then by its own key. The key of a `when` is empty. */
export type ByInstance<Item> = Map<string, Map<string, Item>>;

/** A late count that can be held, in either language. */
export interface LateCount {
  /** A construct's path, or a block's address. */
  readonly name: string;
  readonly kind: RepeatRecord['kind'];
  readonly place: { readonly table: Table; readonly outer: readonly CountManifest[] } | { readonly block: BlockRecord };
  /** The expression of the real count. */
  readonly source: Expr;
  /** Whatever the collection turns out to be, each item is its own key. */
  readonly itemsAreKeys: boolean;
  /** The keys that the state has. */
  readonly present: ByInstance<true>;
  /** Of a `forEach`: its entries, in the instances around it where they can be worked out. */
  readonly entriesIn: (values: PastValues) => ByInstance<Value>;
}

export const blocksOf = ({ place }: LateCount): readonly string[] =>
  'block' in place ? [place.block.address] : place.table.resources;

export function ofBlock(
  block: BlockRecord,
  repeat: RepeatRecord,
  graph: BlockGraph,
  state: readonly StateInstance[],
): LateCount {
  const paths = state.flatMap(({ address }) => {
    if (!isWithin(withoutKeys(address), block.address)) return [];
    const keys = keysIn(address).filter((one) => isWithin(block.address, one.block));
    const own = keys.at(-1)?.block === block.address ? keys.pop()?.key : undefined;
    // An instance left from when the block was repeated in another way belongs to no key, and is deleted.
    const fits = typeof own === { count: 'number', forEach: 'string', when: 'undefined' }[repeat.kind];
    return fits ? [[...keys.map(({ key }) => String(key)), String(own ?? '')]] : [];
  });
  return {
    name: block.address,
    kind: repeat.kind,
    place: { block },
    source: repeat.source,
    itemsAreKeys: repeat.kind === 'forEach' && hasItemsAsKeys(repeat.source, graph),
    present: byInstance(paths),
    entriesIn: (values) =>
      new Map(
        [...values.instancesOf(repeat.parent)].flatMap(([id, scope]) => {
          const entries = knownEntries(values.valueOf(repeat.source, scope));
          return entries ? [[id, entries] as const] : [];
        }),
      ),
  };
}

export function ofTable(
  table: Table,
  source: Expr,
  counts: readonly CountManifest[],
  state: readonly StateInstance[],
): LateCount {
  const outer = counts.filter(({ path, module }) => module === undefined && table.path.startsWith(`${path}/`));
  const keyed = (levels: readonly CountManifest[]): number => levels.filter(({ kind }) => kind !== 'when').length;
  const depthOf = new Map(
    table.resources.map((block) => [block, keyed(counts.filter(({ resources }) => resources.includes(block)))]),
  );
  const paths = state.flatMap(({ address }) => {
    const block = rootBlockOf(address);
    const depth = depthOf.get(block);
    const key = depth === undefined ? undefined : keysIn(address).find((one) => one.block === block)?.key;
    const path = depth === 0 ? [] : depth === 1 ? [String(key)] : splitKeys(String(key));
    const own = table.kind === 'when' ? '' : (path[keyed(outer)] ?? '');
    const fits = key !== undefined && path.length === depth && (table.kind !== 'count' || /^\d+$/.test(own));
    return fits ? [[...path.slice(0, keyed(outer)), own]] : [];
  });
  const leavesOf = (
    value: Value,
    [level, ...inner]: readonly CountManifest[],
    path: readonly string[],
  ): [string, Map<string, Value>][] => {
    if (!level) return isMapping(value) ? [[joinKeys(path), new Map(value.entries)]] : [];
    const members = isMapping(value) ? [...value.entries] : isSequence(value) ? [...value.items.entries()] : [];
    return members.flatMap(([key, member]) =>
      leavesOf(member, inner, level.kind === 'when' ? path : [...path, String(key)]),
    );
  };
  return {
    name: table.path,
    kind: table.kind,
    place: { table, outer },
    source,
    itemsAreKeys: table.hold.items === 'keys',
    present: byInstance(paths),
    entriesIn: (values) => new Map(leavesOf(values.valueOf(source), outer, [])),
  };
}

function byInstance(paths: readonly (readonly string[])[]): ByInstance<true> {
  const found: ByInstance<true> = new Map();
  for (const path of paths) {
    const id = joinKeys(path.slice(0, -1));
    found.set(id, (found.get(id) ?? new Map<string, true>()).set(path.at(-1) ?? '', true));
  }
  return found;
}

/** The state's JSON shows a set as a list. */
function knownEntries(collection: Value): Map<string, Value> | undefined {
  const entries = entriesOf(collection);
  if (entries) return new Map(entries);
  const items = itemsOf(collection);
  const pairs = items?.flatMap((item) => (item.kind === 'string' ? [[item.value, item] as const] : []));
  return pairs?.length === items?.length ? pairs && new Map(pairs) : undefined;
}

/** A set, or `{ for item in items : item => item }`. */
function hasItemsAsKeys(source: Expr, { configuration }: BlockGraph): boolean {
  let expr: Expr | undefined = source;
  for (let named; expr?.kind === 'reference' && (named = namedValueOf(expr));) expr = definitionOf(named);
  if (expr?.kind === 'for' && !expr.grouped && expr.key?.kind === 'bound' && expr.value.kind === 'bound')
    return expr.key.binder === expr.value.binder && expr.key.part === expr.value.part;
  return generalFamily(source, new ProgramValues(configuration.program, {}).evaluator) === 'set';
}
