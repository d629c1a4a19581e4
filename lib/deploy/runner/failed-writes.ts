import { StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { shownPath } from '../../diagnostics/project';
import { describeLocation, locationOfFile } from '../state/backend';
import { ErroredState } from '../state/errored';
import { holdsTheSame, type State } from '../state/state';
import { UnreadableState } from '../state/store';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';
import { notWritten } from './write-guard';

/** Throws if any stack has a state that its backend refused, unless it has been pushed to the backend by other means. */
export async function refuseFailedWrites(session: Session): Promise<void> {
  const { lock, units, operator } = session.setup;
  const problems: Diagnostic[] = [];
  for (const errored of ErroredState.all(lock, units)) {
    const unit = units.find(({ name }) => name === errored.stack);
    if (!unit || !(await isInBackend(errored, unit, session))) problems.push(notWritten(errored, session));
    else {
      await finishRecovery(errored, unit, session);
      operator.notice(
        unit.name,
        `The backend now has the state of ${shownPath(errored.file)}, so that file was removed.`,
      );
    }
  }
  if (problems.length > 0) throw new StagecraftError(problems);
}

async function isInBackend(errored: ErroredState, unit: Unit, session: Session): Promise<boolean> {
  const store = session.storeOf(unit);
  const location = describeLocation(store.location);
  if ((errored.facts.location ?? location) !== location) return false;
  try {
    return holdsTheSame(await readErrored(errored, unit, session), await store.read());
  } catch (thrown) {
    if (thrown instanceof UnreadableState) return false;
    throw thrown;
  }
}

export async function readErrored({ file }: ErroredState, unit: Unit, session: Session): Promise<State> {
  const location = locationOfFile(file);
  const state = await session.storeOf(unit, location).read();
  // A full disk leaves the file with no content, which says nothing of what was applied.
  if (state.text === '') throw new UnreadableState(location, []);
  return state;
}

/** Does what was left of the round that failed. */
export async function finishRecovery(errored: ErroredState, unit: Unit, session: Session): Promise<void> {
  const { taints = [] } = errored.facts;
  errored.discard();
  if (taints.length > 0) await (await session.loopOf(unit)).taint(taints);
}
