import { StagecraftError } from '../diagnostics/diagnostic';
import { isWithin, withoutKeys, withoutLastKey } from '../engine/addresses';
import type { PlanDetail } from '../engine/plan-json';
import { deletes, errorsOf, type PlanReport } from '../engine/report';
import { EngineFailure } from '../engine/root';
import { wouldLose } from './explain';
import { findHazards, instancesAtRisk, type Hazard } from './hazards';
import { idleDeletionsIn } from './idle-deletions';
import type { Planner } from './round';

// What a targeted round does about the users of an object that it deletes, where no count can be held.

export interface Assessment {
  readonly plan: PlanReport;
  readonly hazards: readonly Hazard[];
  /** The deletions that the plan lists and the apply will skip. */
  readonly idle: readonly string[];
  /** The instances that the full plan leaves as they are. */
  readonly untouched: ReadonlySet<string>;
}

export interface EarlyPlan {
  readonly targets: readonly string[];
  readonly plan: PlanReport;
  readonly detail: PlanDetail;
}

/** `full` is what the full plan does to each instance. A user that it leaves alone is safe, and one that it updates goes along. */
export async function assess(
  planner: Planner,
  early: EarlyPlan,
  full: PlanDetail['covered'],
  guards: ReadonlySet<string>,
): Promise<Assessment> {
  const having = (...wanted: string[]): Set<string> =>
    new Set([...full].flatMap(([address, actions]) => (actions.every((one) => wanted.includes(one)) ? address : [])));
  const [untouched, updated] = [having('no-op', 'forget'), having('update')];
  const assessmentOf = ({ targets, plan, detail }: EarlyPlan): Assessment => {
    const idle = idleDeletionsIn(detail, targets);
    // Their objects still stand, and so are users like any other.
    const covered = new Map([...detail.covered].filter(([address]) => !idle.has(address)));
    return {
      plan: { ...plan, changes: plan.changes.filter(({ address }) => !idle.has(address)) },
      hazards: findHazards({ ...detail, covered }, new Set([...guards, ...untouched])),
      idle: [...idle],
      untouched,
    };
  };
  const alone = assessmentOf(early);
  const along = instancesAtRisk(alone.hazards).filter((address) => updated.has(address));
  if (along.length === 0) return alone;
  const targets = [...early.targets, ...along];
  const plan = await planner.plan({ targets });
  const deletesNoMore = plan.changes.filter(deletes).length === early.plan.changes.filter(deletes).length;
  return plan.succeeded && deletesNoMore
    ? assessmentOf({ targets, plan, detail: await planner.detailOf(plan) })
    : alone;
}

/** Destroys the users at risk. The engine takes their own users along, whole blocks at a time, and ignores `removed`. */
export async function planRecreation(
  planner: Planner,
  { hazards, untouched }: Assessment,
  forgotten: readonly string[],
): Promise<PlanReport> {
  const mixed = new Set([...untouched].map(withoutLastKey));
  const targets = instancesAtRisk(hazards).map((one) => (mixed.has(withoutLastKey(one)) ? one : withoutLastKey(one)));
  const plan = await planner.plan({ mode: 'destroy', refresh: false, targets: [...new Set(targets)], replace: [] });
  if (!plan.succeeded) throw new EngineFailure(errorsOf(plan));
  const lost = plan.changes.filter(
    ({ address }) => untouched.has(address) || forgotten.some((kept) => isWithin(withoutKeys(address), kept)),
  );
  if (lost.some(deletes)) throw new StagecraftError([wouldLose(lost.filter(deletes).map(({ address }) => address))]);
  return plan;
}
