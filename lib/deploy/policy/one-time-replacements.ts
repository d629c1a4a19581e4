import isEqual from 'lodash/isEqual';
import isPlainObject from 'lodash/isPlainObject';
import { withoutKeys } from '../../address/address';
import { hasMark, partAt, type PlannedChange } from '../../engine/plan-json';
import type { BlockRecord } from '../../program/program';
import type { Forecast } from './forecast';
import type { BlockGraph } from './graph';
import { IN_STATE_OR_ASKED_FOR } from './holds/certainty';
import { leavesOf } from './holds/fresh-ids';

// Some replacements show only in the plan that also has their cause: a trigger, or a value that is not known yet.

/** Any later plan shows it too, since an argument that forces it differs from the state, or will get a new id. */
export function showsInLaterPlans(
  { reason = '', replacePaths, before, after, afterUnknown }: PlannedChange,
  oldIds: ReadonlySet<string>,
): boolean {
  return (
    IN_STATE_OR_ASKED_FOR.has(reason) ||
    replacePaths.some((path) =>
      hasMark(partAt(afterUnknown, path))
        ? leavesOf(partAt(before, path)).some((leaf) => oldIds.has(leaf)) ||
          differsWhereKnown(partAt(before, path), partAt(after, path), partAt(afterUnknown, path))
        : !isEqual(partAt(before, path), partAt(after, path)),
    )
  );
}

/** For an instance that was not planned, or whose trigger is a held instance, the engine has not said. */
export function unsureTriggers(
  changes: readonly PlannedChange[],
  forecast: Forecast,
  graph: BlockGraph | undefined,
): { taints: string[]; undecided: string[] } {
  const done = changes.filter(({ action }) => action === 'update' || action === 'replace');
  const affected = graph?.after(done.map(({ address }) => address));
  const [taints, undecided] = [
    [] as string[],
    [...forecast.triggered].filter((one) => affected?.has(withoutKeys(one))),
  ];
  for (const address of [...forecast.doubtful, ...forecast.unplanned]) {
    const block = graph?.blockOf(address);
    const fired = (block && graph ? graph.triggersOf(block) : []).filter((trigger) =>
      done.some(
        (change) => withoutKeys(change.address) === trigger.block.address && changesAtPath(change, trigger.path),
      ),
    );
    if (!block || fired.length === 0) continue;
    const isOneSource = fired.some(
      (trigger) => !trigger.matching && !trigger.block.repeat?.parent && !block.repeat?.parent,
    );
    (isOneSource && !hasDestroyProvisioner(block) ? taints : undecided).push(address);
  }
  return { taints, undecided };
}

function changesAtPath({ before, after, afterUnknown }: PlannedChange, path: readonly (string | number)[]): boolean {
  return (
    path.length === 0 || hasMark(partAt(afterUnknown, path)) || !isEqual(partAt(before, path), partAt(after, path))
  );
}

/** Only maps are compared, since the items of a set may be in another order. */
function differsWhereKnown(before: unknown, after: unknown, unknown: unknown): boolean {
  if (!hasMark(unknown)) return !isEqual(before, after);
  if (!isPlainObject(after)) return false;
  return Object.keys(after as object).some((key) =>
    differsWhereKnown(partAt(before, [key]), partAt(after, [key]), partAt(unknown, [key])),
  );
}

/** A block that could not be read may have one. */
export const hasDestroyProvisioner = (block: BlockRecord | undefined): boolean =>
  block?.options.provisioners.some(({ atDestroy }) => atDestroy) ?? true;
