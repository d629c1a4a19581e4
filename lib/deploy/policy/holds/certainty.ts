import isEqual from 'lodash/isEqual';
import once from 'lodash/once';
import { withoutKeys, type Key } from '../../../address/address';
import { BUILT_IN } from '../../../analysis/waits/attributes';
import { hasMark, partAt, type PlannedChange } from '../../../engine/plan-json';
import type { Expr } from '../../../expr/syntax/node';
import type { BlockRecord } from '../../../program/program';
import type { BlockGraph } from '../graph';
import { Doubt, type Doubts } from './doubt';
import { destroyedId, leavesOf } from './fresh-ids';

/**
 * Whether the plan that knows the counts makes an update or a replacement that a plan with held counts shows.
 * - `certain`: yes, if it still wants the instance.
 * - `triggered`: yes, if it still wants one of the held instances whose replacement triggers this one.
 * - `doubtful`: holding may be its only cause.
 */
export type Certainty = 'certain' | 'triggered' | 'doubtful';

export const IN_STATE_OR_ASKED_FOR = new Set(['replace_because_tainted', 'replace_by_request']);
export const BY_TRIGGER = 'replace_by_triggers';

export function certaintyOf(
  change: PlannedChange,
  block: BlockRecord,
  graph: BlockGraph,
  doubts: Doubts,
  changesOf: (block: string) => readonly PlannedChange[],
): Certainty {
  if (IN_STATE_OR_ASKED_FOR.has(change.reason ?? '')) return 'certain';
  const paths = change.action === 'replace' ? change.replacePaths : [...block.args.keys()].map((name) => [name]);
  if (paths.some((path) => hasSureCause(change, path, block, doubts))) return 'certain';
  const usedIds = (): string[] =>
    [...graph.before([block.address])].flatMap((used) =>
      changesOf(used).flatMap((one) => (one.action === 'delete' && !one.isDeposed && destroyedId(one)) || []),
    );
  if (losesAnId(change, paths, once(usedIds))) return 'certain';
  if (change.reason !== BY_TRIGGER) {
    const suspects = paths.length > 0 ? paths.map(([name]) => block.args.get(String(name))) : [...block.args.values()];
    return suspects.some((argument) => doubts.of(argument) > Doubt.none) ? 'doubtful' : 'certain';
  }
  const causes = graph.triggersOf(block).flatMap(({ block: source, matching }) => {
    const mayBeGone = !matching && source.repeat?.owner === source && doubts.hasHeldKeys(source.repeat);
    return changesOf(withoutKeys(source.address)).flatMap(({ action }): Certainty | [] => {
      if (action !== 'update' && action !== 'replace') return [];
      return !mayBeGone ? 'certain' : action === 'replace' ? 'triggered' : 'doubtful';
    });
  });
  return (['certain', 'triggered', 'doubtful'] as const).find((one) => causes.includes(one)) ?? 'certain';
}

/** Whether the value at the path changes in a part that owes nothing to a held value. */
function hasSureCause(
  { before, after, afterUnknown }: PlannedChange,
  path: readonly Key[],
  block: BlockRecord,
  doubts: Doubts,
): boolean {
  const [name] = path;
  // A nested block has attributes that the provider computes, and that any replacement makes unknown.
  const isBlock = block.naming.blocks.has(String(name));
  const isSure = (expr: Expr | undefined, at: readonly Key[]): boolean => {
    const marks = partAt(afterUnknown, at);
    const isUnknown = isBlock ? marks === true : hasMark(marks);
    const doubt = doubts.of(expr);
    if (doubt === Doubt.none) return hasMark(marks) || !isEqual(partAt(before, at), partAt(after, at));
    if (doubt === Doubt.stale && isUnknown) return true;
    if (path.length > 1 || marks === true) return false;
    if (expr?.kind === 'object' && expr.keys.every((key) => typeof key === 'string')) {
      const isDropped = (key: string): boolean =>
        !expr.keys.includes(key) && !hasMark(partAt(marks, [key])) && isSure(undefined, [...at, key]);
      return (
        expr.keys.some((key, member) => typeof key === 'string' && isSure(expr.values[member], [...at, key])) ||
        Object.keys(partAt(before, at) ?? {}).some(isDropped)
      );
    }
    // A provider may take a list as a set, and show it in another order.
    if (block.type !== BUILT_IN || expr?.kind !== 'tuple') return false;
    const { length } = Object.keys(partAt(before, at) ?? {});
    return length !== expr.items.length || expr.items.some((item, member) => isSure(item, [...at, member]));
  };
  const argument = block.args.get(String(name));
  return argument !== undefined && isSure(argument, path);
}

/** A value that holds the id of a deleted instance must change, whichever instances take its place. */
function losesAnId(
  { before, after }: PlannedChange,
  paths: readonly (readonly Key[])[],
  ids: () => readonly string[],
): boolean {
  const holds = (value: unknown, id: string): boolean => leavesOf(value).some((leaf) => leaf.includes(id));
  return paths.some((path) => {
    const [was, is] = [partAt(before, path), partAt(after, path)];
    return !isEqual(was, is) && ids().some((id) => holds(was, id) && !holds(is, id));
  });
}
