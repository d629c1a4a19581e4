import { isWithin, withoutKeys, withoutLastKey } from '../../address/address';
import { StagecraftError } from '../../diagnostics/diagnostic';
import type { PlanDetail } from '../../engine/plan-json';
import { deletes, errorsOf, type EngineProblem, type PlanReport } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import { findHazards, instancesAtRisk, type Hazard } from './hazards';
import { idleDeletionsIn } from './idle-deletions';
import { deletedUnder, leftForLater, needsChoice, wouldLose } from './messages';
import type { Dependents, Planner, Round, Waiting } from './round';
import type { Survey } from './survey';

// What a targeted round does about the users of an object that it deletes, where no count can be held.

export type Step = Pick<Round, 'kind' | 'plan' | 'warnings'>;

export interface EarlyPlan {
  readonly targets: readonly string[];
  readonly plan: PlanReport;
  readonly detail: PlanDetail;
  readonly waiting: readonly Waiting[];
  readonly guards: ReadonlySet<string>;
}

export interface Circumstances {
  /** Of the full plan, if that can be trusted. */
  readonly full: PlanDetail | undefined;
  readonly survey: Survey | undefined;
  readonly dependents: Dependents | undefined;
  /** Why the round is not held. */
  readonly obstacles: readonly EngineProblem[];
}

export function unhinderedStep({ targets, plan, detail }: EarlyPlan): Step {
  const idle = idleDeletionsIn(detail, targets);
  return {
    kind: 'targeted',
    plan: { ...plan, changes: plan.changes.filter(({ address }) => !idle.has(address)) },
    warnings: idle.size > 0 ? [leftForLater([...idle])] : [],
  };
}

/** A user that the full plan leaves alone is safe, and one that it updates goes along. The rest need `--dependents`. */
export async function stepPastUsers(
  planner: Planner,
  alone: EarlyPlan,
  { full, survey, dependents, obstacles }: Circumstances,
): Promise<Step> {
  const [untouched, updated] = [withActions(full, 'no-op', 'forget'), withActions(full, 'update')];
  const hazardsOf = ({ detail, targets, guards }: EarlyPlan): Hazard[] => {
    const idle = idleDeletionsIn(detail, targets);
    const covered = new Map([...detail.covered].filter(([address]) => !idle.has(address)));
    return findHazards({ ...detail, covered }, new Set([...guards, ...untouched]), survey?.isolated);
  };
  const along = instancesAtRisk(hazardsOf(alone)).filter((address) => updated.has(address));
  const early = along.length > 0 ? await widened(planner, alone, along) : alone;
  const [step, hazards] = [unhinderedStep(early), hazardsOf(early)];
  if (hazards.length === 0) return step;
  if (dependents === 'keep') return { ...step, warnings: [...step.warnings, deletedUnder(hazards)] };
  const plan = dependents && (await planRecreation(planner, hazards, untouched, survey?.forgotten ?? []));
  if (!plan?.changes.length) throw new StagecraftError([needsChoice(hazards, early.waiting, obstacles)]);
  return { kind: 'teardown', plan, warnings: [] };
}

function withActions(detail: PlanDetail | undefined, ...wanted: string[]): Set<string> {
  const found = [...(detail?.covered ?? [])].filter(([, actions]) => actions.every((one) => wanted.includes(one)));
  return new Set(found.map(([address]) => address));
}

/** Unchanged if what the users need would delete more. */
async function widened(planner: Planner, early: EarlyPlan, users: readonly string[]): Promise<EarlyPlan> {
  const targets = [...early.targets, ...users];
  const plan = await planner.plan({ targets });
  const deletesNoMore = plan.changes.filter(deletes).length === early.plan.changes.filter(deletes).length;
  return plan.succeeded && deletesNoMore ? { ...early, targets, plan, detail: await planner.detailOf(plan) } : early;
}

/** Destroys the users at risk. The engine takes their own users along, whole blocks at a time, and ignores `removed`. */
async function planRecreation(
  planner: Planner,
  hazards: readonly Hazard[],
  untouched: ReadonlySet<string>,
  forgotten: readonly string[],
): Promise<PlanReport> {
  const mixed = new Set([...untouched].map(withoutLastKey));
  const targets = instancesAtRisk(hazards).map((one) => (mixed.has(withoutLastKey(one)) ? one : withoutLastKey(one)));
  const plan = await planner.plan({ mode: 'destroy', refresh: false, targets: [...new Set(targets)], replace: [] });
  if (!plan.succeeded) throw new EngineFailure(errorsOf(plan));
  const lost = plan.changes
    .flatMap((change) => (deletes(change) ? change.address : []))
    .filter((address) => untouched.has(address) || forgotten.some((kept) => isWithin(withoutKeys(address), kept)));
  if (lost.length > 0) throw new StagecraftError([wouldLose(lost)]);
  return plan;
}
