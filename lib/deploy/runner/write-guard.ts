import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { shownPath } from '../../diagnostics/project';
import { errorsOf, type ApplyReport } from '../../engine/report';
import { taintsAfter } from '../policy/outcome';
import type { Round } from '../policy/round';
import { describeLocation, stateFileOf } from '../state/backend';
import { ErroredState } from '../state/errored';
import { parseState } from '../state/state';
import type { Unit } from '../workspace/unit';
import type { StateAccess } from './state-access';

// When the backend refuses a write, the engine saves the state in a file. Another apply would not know what that file
// records, and would create it all a second time. So nothing runs until the backend has that state.

/** Before any command of the engine that writes the state. `collect` on the result tells whether the write failed. */
export async function expectFailedWrite(unit: Unit, session: StateAccess): Promise<ErroredState> {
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
  session: StateAccess,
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

export function notWritten(errored: ErroredState, { setup }: StateAccess, details?: readonly string[]): Diagnostic {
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
