import { isEmpty } from '../state/state';
import type { Round } from '../policy/round';
import type { Unit } from '../workspace/unit';
import { keepingOutputs } from './kept-outputs';
import { warnIfVanished } from './left-behind';
import type { Session } from './session';

/** The round that records a unit's drift in its state. There is none if there is no drift, or nothing is deployed. */
export async function refreshRound(unit: Unit, session: Session): Promise<{ round?: Round; isDeployed: boolean }> {
  const state = await session.storeOf(unit).read();
  if (isEmpty(state)) {
    await warnIfVanished(unit, session);
    return { isDeployed: false };
  }
  const loop = await session.loopOf(unit);
  const blocks = [...new Set(state.objects.map(({ block }) => block))];
  const { round } = await keepingOutputs(unit, session, new Set(), () => loop.refreshing(blocks));
  return { ...(round && { round }), isDeployed: true };
}
