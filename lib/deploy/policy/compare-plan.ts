import { moduleOf, partingOf, withoutKeys } from '../../address/address';
import type { PlanDetail, PlannedChange } from '../../engine/plan-json';
import { deletes } from '../../engine/report';
import type { Forecast } from './forecast';
import { isHelper } from './overlay';
import type { ShadowFacts } from './steps';
import { isSelected } from './targets';
import { dependentsIn, type DependentIndex } from './dependent-index';
import type { Work } from './work';

/** A round's own plan, against the work that was chosen for it. */
export interface Comparison {
  /** What its apply does. */
  readonly performed: readonly PlannedChange[];
  /** The instances to which it does something else than was chosen. */
  readonly deviations: readonly string[];
}

export const identityOf = ({ address, isDeposed }: Pick<PlannedChange, 'address' | 'isDeposed'>): string =>
  `${isDeposed ? 'deposed ' : ''}${address}`;
const isQuiet = ({ action }: PlannedChange): boolean => action === 'no-op' || action === 'move';

export function compare(
  { planned }: PlanDetail,
  work: Work,
  { ready, unplanned }: Forecast,
  dependents: DependentIndex,
  shadow: ShadowFacts | undefined,
): Comparison {
  const chosen = new Map([...work.changes].map((change) => [identityOf(change), change]));
  const idle = idleDeletionsIn(planned, work.targets);
  const going = planned.filter(
    (change) => deletes(change) && (!change.isDeposed || isSelected(change.address, work.targets)),
  );
  const reached = new Set(dependentsIn(dependents.of(going.map(({ address }) => address))));
  // A targeted plan lists every deposed object. Its apply reaches those that are targeted, or that use one which goes.
  const isLeftStanding = ({ address }: PlannedChange): boolean =>
    work.heldBack.wait.includes(withoutKeys(address)) || !(isSelected(address, work.targets) || reached.has(address));
  const isHeldBack = (change: PlannedChange): boolean =>
    (change.isDeposed && isLeftStanding(change)) ||
    (shadow !== undefined &&
      change.isManaged &&
      !ready.has(change.address) &&
      (change.createsFirst || !(deletes(change) || change.action === 'move')));
  const performed = planned.filter((change) => !isHelper(change.address) && !idle.has(change) && !isHeldBack(change));

  const differs = (change: PlannedChange): boolean => {
    const expected = chosen.get(identityOf(change));
    if (!expected && change.isDeposed && unplanned.has(change.address)) return false;
    if (!expected || isQuiet(expected)) return !isQuiet(change);
    // Without an overlay, `checkRound` judges the loss of an inherited `create_before_destroy`.
    if (expected.action !== change.action || (shadow && expected.createsFirst !== change.createsFirst)) return true;
    // A provider may put its working folder into a value.
    return (
      shadow !== undefined &&
      ready.has(change.address) &&
      JSON.stringify(change.after ?? null).includes(JSON.stringify(shadow.prefix).slice(1, -1))
    );
  };
  const done = new Set(performed.filter(deletes).map(({ address }) => address));
  return {
    performed,
    deviations: [
      ...performed.filter((change) => change.isManaged && differs(change)).map(({ address }) => address),
      ...work.deleted.filter((address) => !done.has(address)),
    ],
  };
}

/**
 * A plan that targets a resource in one instance of a module also lists its deletion in each instance that is gone.
 * The apply skips those, unless it orders another change against them. It never orders two instances of one module.
 */
function idleDeletionsIn(planned: readonly PlannedChange[], targets: readonly string[]): Set<PlannedChange> {
  const idle = planned.filter(
    ({ address, action, isDeposed }) => action === 'delete' && !isDeposed && !isSelected(address, targets),
  );
  const isIdle = new Set(idle);
  const others = planned.filter(
    (change) =>
      !isIdle.has(change) &&
      change.action !== 'no-op' &&
      !(change.isDeposed && !isSelected(change.address, targets)) &&
      !change.address.endsWith('stagecraft_pause'),
  );
  const areApart = (one: string, other: string): boolean =>
    moduleOf(one) === moduleOf(other) && partingOf(one, other) !== undefined;
  const isCertain =
    others.length > 0 && idle.every((one) => others.every((other) => areApart(one.address, other.address)));
  return isCertain ? isIdle : new Set();
}
