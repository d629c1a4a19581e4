import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { shownPath } from '../../diagnostics/project';
import { errorsOf, type ApplyReport } from '../../engine/report';
import { taintsAfter } from '../policy/outcome';
import type { Round } from '../policy/round';
import { describeLocation, locationOfFile, stateFileOf } from '../state/backend';
import { ErroredState } from '../state/errored';
import { holdsTheSame, parseState, type State } from '../state/state';
import { UnreadableState } from '../state/store';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';

// When the backend refuses a write, the engine saves the state in a file. Another apply would not know what that file
// records, and would create it all a second time. So nothing runs until the backend has that state.

/** Before any command of the engine that writes the state. `collect` on the result tells whether the write failed. */
export async function expectFailedWrite(unit: Unit, session: Session): Promise<ErroredState> {
  const { location } = session.connectionOf(unit);
  const before =
    stateFileOf(location) === undefined
      ? parseState(await session.rootOf(unit).state())
      : await session.storeOf(unit).read();
  const errored = new ErroredState(unit.name, session.setup.lock, unit);
  errored.expect({
    location: describeLocation(location),
    version: before && { lineage: before.lineage, serial: before.serial },
    command: session.setup.commandLine(['state', 'recover', unit.name]),
  });
  return errored;
}

export async function guardingWrite(
  unit: Unit,
  session: Session,
  apply: () => Promise<ApplyReport>,
  round: Round,
): Promise<ApplyReport> {
  const errored = await expectFailedWrite(unit, session);
  const report = await apply().catch((thrown: unknown) => {
    errored.collect();
    throw thrown;
  });
  if (!errored.collect(report.dumpedState)) return report;
  const changed = [...round.plan.changes, ...report.completed].map(({ address }) => address);
  errored.note({ changed, deletedIds: report.deletedIds, taints: taintsAfter(round, report) });
  // The engine's own advice names a file that is no longer there, and a push that may overwrite another run's work.
  const causes = errorsOf(report).filter(({ summary }) => !summary.startsWith('Failed to persist state'));
  const details = causes.map(({ summary, detail }) => `${summary}: ${detail.split('\n\n', 1).join().trim()}`);
  throw new StagecraftError([notWritten(errored, session, details)]);
}

export function notWritten(errored: ErroredState, { setup }: Session, details?: readonly string[]): Diagnostic {
  const { location = 'its backend', command } = errored.facts;
  // The flags of this run may be those of another environment.
  const recover = command
    ? `\`${command}\``
    : `\`synth state recover ${errored.stack}\` with the flags of the apply that failed`;
  const isInApp = setup.units.some(({ name }) => name === errored.stack);
  return error(
    undefined,
    `An apply of "${errored.stack}" could not write the state to ${location}. The only record of what it did is ${shownPath(errored.file)}. No plan or deploy runs in this folder until the backend has that state.`,
    `Keep that file. When the backend can be written again, run ${recover}.${isInApp ? '' : ' If the stack has been renamed or removed since, put it back first.'}`,
    details,
  );
}

/** Throws if any stack has such a file, unless it has been pushed to the backend by other means. */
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
