import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { isHosted } from '../state/backend';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';

/** A round is a plan that is saved, read and applied on this machine. A hosted service that runs the engine allows none of that. */
export async function refuseRemoteExecution(unit: Unit, session: Session): Promise<void> {
  const { location } = session.connectionOf(unit);
  if (!isHosted(location) || process.env.TF_FORCE_LOCAL_BACKEND) return;
  if (!(await (await session.loopOf(unit)).root.plansRemotely())) return;
  throw new StagecraftError([
    error(
      undefined,
      `The workspace of "${unit.name}" runs its plans remotely, and Stagecraft must run them on this machine. Nothing was planned or applied.`,
      `In the workspace's settings, set the execution mode to Local, or set TF_FORCE_LOCAL_BACKEND=1 here. The state stays in the service, but variables and credentials must then be given here.`,
    ),
  ]);
}
