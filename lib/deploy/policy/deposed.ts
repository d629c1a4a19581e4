import { withoutKeys, withoutLastKey } from '../../address/address';
import type { PlanDetail, StateInstance } from '../../engine/plan-json';
import type { PlanReport } from '../../engine/report';
import { deletedIn, findHazards, isOnlyDeleted, usersOf } from './hazards';
import type { Planner } from './round';

// A replacement that halts under `create_before_destroy` leaves a deposed object. The engine deletes that after its
// users, but takes no notice of what it uses itself. These plans get it out of the way before those are deleted.

/** The deposed objects that a plan deletes along with something that they use. */
export function deposedAtRiskIn(detail: PlanDetail): StateInstance[] {
  const deleted = new Set(deletedIn(detail).map(withoutKeys));
  return deposedIn(detail).filter(({ dependsOn }) => dependsOn.some((block) => deleted.has(block)));
}

const deposedIn = ({ state, covered }: PlanDetail): StateInstance[] =>
  state.filter(({ address, isDeposed }) => isDeposed && covered.get(address)?.includes('delete'));

/** Destroys those that are all that is left of their instance, and that nothing which is yet to change uses. */
export async function planTeardown(planner: Planner, detail: PlanDetail): Promise<PlanReport | undefined> {
  const pending = detail.state.filter(({ address }) =>
    detail.covered.get(address)?.some((action) => action !== 'no-op'),
  );
  const used = new Set(pending.flatMap(({ dependsOn }) => dependsOn));
  const targets = [...new Set(deposedAtRiskIn(detail).map(({ address }) => address))].filter(
    (address) => isOnlyDeleted(address, detail) && !used.has(withoutKeys(address)),
  );
  if (targets.length === 0) return undefined;
  const plan = await planner.plan({ mode: 'destroy', refresh: false, targets, replace: [] });
  // A targeted destruction takes users along, so it is used only if all of it was to go anyway.
  const allGo = plan.changes.every(({ address }) => isOnlyDeleted(address, detail));
  return plan.succeeded && plan.changes.length > 0 && allGo ? plan : undefined;
}

/** Finishes the outermost of their blocks, and those blocks' users. `-target` leaves removed and deposed objects below. */
export async function planAhead(
  planner: Planner,
  full: PlanDetail,
  guards: ReadonlySet<string>,
): Promise<PlanReport | undefined> {
  const atRisk = deposedAtRiskIn(full);
  const below = new Set(atRisk.flatMap(({ dependsOn }) => dependsOn));
  const targets = new Set(
    atRisk.flatMap(({ address }) => (below.has(withoutKeys(address)) ? [] : withoutLastKey(address))),
  );
  for (let known = 0; known < targets.size;) {
    known = targets.size;
    const plan = await planner.plan({ targets: [...targets] });
    if (!plan.succeeded) break;
    const detail = await planner.detailOf(plan);
    if (deposedIn(detail).length === 0 || deposedAtRiskIn(detail).length > 0) break;
    const users = usersOf(findHazards(detail, guards));
    if (users.length === 0) return plan;
    for (const user of users) targets.add(user);
  }
  return undefined;
}
