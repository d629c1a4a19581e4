import { joinKeys, rootBlockOf } from '../../../address/address';
import { isRepeat } from '../../../analysis/vertex';
import { secretIn } from '../../../analysis/waits/secrets';
import type { PlanDetail } from '../../../engine/plan-json';
import { toPlain, type Plain } from '../../../expr/eval/plain';
import { WHOLE } from '../../../expr/flow/demand';
import { isKnown } from '../../../expr/values';
import type { CountManifest } from '../../../manifest/manifest';
import type { LocalRecord, NamedValue, RepeatRecord } from '../../../program/program';
import { localOf } from '../../../program/records';
import type { BlockGraph } from '../graph';
import { Doubt, Doubts } from './doubt';
import { ofBlock, ofTable, type ByInstance, type LateCount, type Table } from './held-count';
import { PastValues } from './past-values';

/** A late count, at the keys that it has in the state. Each key has its last item, or none if that cannot be told. */
export interface HeldCount extends LateCount {
  readonly held: ByInstance<[Plain] | []>;
}

export interface Holds {
  readonly counts: readonly HeldCount[];
  readonly blanked: readonly NamedValue[];
  readonly doubts: Doubts;
  /** The paths of the constructs' counts that are worked out from another's held table. */
  readonly followers: ReadonlySet<string>;
}

/** Names one key of a count. */
export const keyName = (count: string, parent: string, key: string): string => joinKeys([count, parent, key]);

/** What the held plans have shown so far. */
export interface Findings {
  /** The counts to hold. */
  readonly names: ReadonlySet<string>;
  /** The keys that are known to be gone, by `keyName`. */
  readonly dropped: ReadonlySet<string>;
  readonly blanked: ReadonlySet<NamedValue>;
}

/** Also holds every count that reads a held one, since it would take the held keys for the real ones. */
export function holdCounts(
  { names, dropped, blanked: failing }: Findings,
  graph: BlockGraph,
  manifest: readonly CountManifest[],
  detail: PlanDetail,
): Holds {
  const past = new PastValues(graph.configuration, detail);
  const counts: HeldCount[] = [];
  const items = new Map<RepeatRecord, number>();
  const tables = new Map<LocalRecord, { depth: number; items: number }>();
  const blanked = new Set(failing);
  const doubts = new Doubts({ items, tables, blanked });

  /** Gives the doubt about its items. */
  function hold(count: LateCount): number {
    const hasItems = count.kind === 'forEach' && !count.itemsAreKeys;
    const entries = hasItems && !secretIn(count.source, WHOLE, 'hcl') ? count.entriesIn(past) : undefined;
    const held: HeldCount['held'] = new Map();
    let doubt: number = hasItems ? Doubt.stale : Doubt.none;
    for (const [parent, keys] of count.present) {
      const kept = new Map<string, [Plain] | []>();
      for (const key of [...keys.keys()].filter((one) => !dropped.has(keyName(count.name, parent, one)))) {
        const item = entries?.get(parent)?.get(key);
        kept.set(key, !hasItems ? [key] : item && isKnown(item) ? [toPlain(item)] : []);
        if (kept.get(key)?.length === 0) doubt = Doubt.blank;
      }
      held.set(parent, kept);
    }
    counts.push({ ...count, held });
    return doubt;
  }

  const own = manifest.filter(({ module }) => module === undefined);
  const followers = followersOf(names, own);
  const localNamed = (name: string): LocalRecord | undefined => graph.stack.locals.find((local) => local.name === name);
  for (const table of own.filter(
    (one): one is Table => !!one.hold && (names.has(one.path) || followers.has(one.path)),
  )) {
    const [local, wanted] = [localNamed(table.hold.table), localNamed(table.hold.wanted)];
    if (!local || !wanted) continue;
    const count = ofTable(table, wanted.value, own, detail.state);
    const depth = 'outer' in count.place ? count.place.outer.length + 1 : 1;
    tables.set(local, { depth, items: hold(count) });
    // Its real table would be worked out from held keys, and its instances' preconditions would then fail.
    if (depth === 1 && followers.has(table.path)) blanked.add(wanted);
  }

  for (const repeat of graph.stack.order) {
    if (!isRepeat(repeat) || !repeat.owner || repeat.owner.kind === 'import') continue;
    const block = repeat.owner;
    const levels = own.filter(({ resources }) => resources.includes(block.address));
    const local = repeat.source.kind === 'reference' ? localOf(repeat.source.target) : undefined;
    if (names.has(block.address) || (levels.length === 0 && doubts.of(repeat.source) > Doubt.none)) {
      items.set(repeat, hold(ofBlock(block, repeat, graph, detail.state)));
      // The rest of a construct's repeat reads the real table, which is unknown.
      if (levels.length > 0 && local) tables.set(local, { depth: 1, items: Doubt.blank });
    } else if (doubts.of(repeat.source) > Doubt.none) {
      // In nested repeats, `each.value` is the list of the keys.
      items.set(
        repeat,
        levels.length > 1 ? Doubt.none : ((local && tables.get(local)?.items) ?? doubts.of(repeat.source)),
      );
    }
  }
  return { counts, blanked: [...blanked], doubts, followers };
}

/** Whether the instances of its block are worked out from a held table, by a count that is not held itself. */
export function isCountedFromHeldTable(
  address: string,
  { counts, followers }: Holds,
  manifest: readonly CountManifest[],
): boolean {
  return manifest.some(
    ({ path, resources }) =>
      followers.has(path) && resources.includes(rootBlockOf(address)) && !counts.some(({ name }) => name === path),
  );
}

function followersOf(paths: ReadonlySet<string>, counts: readonly CountManifest[]): Set<string> {
  const reached = new Set(paths);
  const followers = new Set<string>();
  for (const path of reached) {
    for (const count of counts.filter(({ follows }) => follows?.includes(path))) {
      followers.add(count.path);
      reached.add(count.path);
    }
  }
  return followers;
}
