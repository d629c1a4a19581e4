import { errorsOf, isLocked, movesLeftOut } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import { checkRound } from './check-round';
import type { Situation } from './history';
import type { Round } from './round';
import { makePlan, type Plan, type Steps } from './steps';

export interface Refresh {
  readonly plan: Plan;
  /** Undefined if the state already agrees with the real objects. */
  readonly round: Round | undefined;
}

/**
 * The round that records drift in the state, and changes no object. The engine cannot refresh a whole root while a
 * count waits for a resource that is not there yet, so it then refreshes the `blocks` that the state has.
 */
export function* refreshing(situation: Situation, blocks: readonly string[]): Steps<Refresh> {
  const refresh = (targets: readonly string[]): Steps<Plan> =>
    makePlan({ mode: 'refresh-only', targets }, { isNeeded: ({ succeeded, hasChanges }) => succeeded && hasChanges });
  const whole = yield* refresh([]);
  let plan = whole;
  if (!plan.succeeded && blocks.length > 0 && !situation.isSelective && !errorsOf(plan).some(isLocked)) {
    plan = yield* refresh(blocks);
    const moved = movesLeftOut(plan.problems);
    if (moved.length > 0) plan = yield* refresh([...blocks, ...moved]);
  }
  if (!plan.succeeded) throw new EngineFailure(errorsOf(whole));
  if (!plan.detail) return { plan, round: undefined };
  const drifted = { ...plan, changes: plan.detail.drift };
  return {
    plan,
    round: yield* checkRound(situation, { kind: 'refresh', plan: drifted, waiting: [], warnings: [] }, plan),
  };
}
