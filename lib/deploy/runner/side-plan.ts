import { StagecraftError } from '../../diagnostics/diagnostic';
import type { PlannedChange } from '../../engine/plan-json';
import { EngineFailure } from '../../engine/root';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';

/** As much as the engine can plan of a unit that this run may not deploy. With no lock, since it may be deploying. */
export async function plannedIn(unit: Unit, session: Session): Promise<readonly PlannedChange[]> {
  try {
    const { root } = await session.loopOf(unit);
    const plan = await root.plan({ json: true, lock: false });
    return plan.isSaved ? (await root.detailOf(plan)).planned : [];
  } catch (thrown) {
    if (thrown instanceof EngineFailure || StagecraftError.is(thrown)) return [];
    throw thrown;
  }
}
