import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import { errorsOf, type ApplyReport } from '../../engine/report';
import { taintsAfter } from '../policy/outcome';
import type { Round } from '../policy/round';
import { describeLocation, DEFAULT_WORKSPACE, locate, resolvedIn } from '../state/backend';
import { ErroredState } from '../state/errored';
import { holdsTheSame, identityOf, type State } from '../state/state';
import { UnreadableState } from '../state/store';
import { makePrivateFolder } from '../workspace/folder-lock';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';

// When the backend refuses a write, the engine saves the state in a file. Another apply would not know what that file
// records, and would create it all a second time. So nothing runs until the backend has that state.

const MOST_LISTED = 20;
const shown = (file: string): string => portablePath(projectDirectory(), file);

/** Before any command of the engine that writes the state. `collect` on the result tells whether the write failed. */
export function expectFailedWrite(unit: Unit, session: Session): ErroredState {
  const errored = new ErroredState(unit.name, session.setup.lock, unit);
  errored.expect({
    location: describeLocation(session.connectionOf(unit).location),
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
  const errored = expectFailedWrite(unit, session);
  const report = await apply().catch((thrown: unknown) => {
    errored.collect();
    throw thrown;
  });
  if (!errored.collect(report.dumpedState)) return report;
  errored.note({ deletedIds: report.deletedIds, taints: taintsAfter(round, report) });
  // The engine's own advice names a file that is no longer there, and a push that may overwrite another run's work.
  const causes = errorsOf(report).filter(({ summary }) => !summary.startsWith('Failed to persist state'));
  const details = causes.map(({ summary, detail }) => `${summary}: ${detail.split('\n\n', 1).join().trim()}`);
  throw new StagecraftError([notWritten(errored, session, details)]);
}

export function notWritten(errored: ErroredState, { setup }: Session, details?: readonly string[]): Diagnostic {
  const { location = 'its backend', command } = errored.facts;
  const recover = command ?? setup.commandLine(['state', 'recover', errored.stack]);
  return error(
    undefined,
    `An apply of "${errored.stack}" could not write the state to ${location}. The only record of what it did is ${shown(errored.file)}. No plan or deploy runs in this folder until the backend has that state.`,
    `Keep that file. When the backend can be written again, run \`${recover}\`${command ? '' : ' with the flags of the apply that failed'}.`,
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
      operator.notice(unit.name, `The backend now has the state of ${shown(errored.file)}, so that file was removed.`);
    }
  }
  if (problems.length > 0) throw new StagecraftError(problems);
}

/** Gives the backend the state that it refused. With `force`, also if that drops objects which the backend now has. */
export async function recoverState(unit: Unit, session: Session, force: boolean): Promise<string> {
  const { lock, commandLine } = session.setup;
  const errored = new ErroredState(unit.name, lock, unit);
  if (!errored.collect()) return `No state of "${unit.name}" is waiting to be recovered.`;
  const store = session.storeOf(unit);
  const location = describeLocation(store.location);
  const { location: wanted = location, command = '', deletedIds = [] } = errored.facts;
  if (wanted !== location) {
    const message = `${shown(errored.file)} belongs in ${wanted}, but this command's state is ${location}. Nothing was written.`;
    throw new StagecraftError([
      error(undefined, message, `Run \`${command}\`, in the environment of the apply that failed.`),
    ]);
  }

  const [saved, current] = [await readErrored(errored, unit, session), await store.read()];
  const kept = new Set(saved.objects.map(identityOf));
  const dropped = current.objects.filter(
    (object) => !kept.has(identityOf(object)) && !deletedIds.includes(object.id ?? object.address),
  );
  if (dropped.length > 0 && !force) {
    throw new StagecraftError([
      error(
        undefined,
        `${location} has objects that ${shown(errored.file)} lacks, as when another run has deployed since. Nothing was written.`,
        `To keep the backend's state, import or delete by hand what only the file has, then move the file away. To replace the backend's state, run \`${commandLine(['state', 'recover', unit.name, '--force'])}\`, which keeps a copy of it.`,
        dropped.slice(0, MOST_LISTED).map(({ address, id }) => `${address}${id === undefined ? '' : ` (id ${id})`}`),
      ),
    ]);
  }
  const copy = dropped.length > 0 ? keepCopy(current, unit, session) : undefined;
  if (!holdsTheSame(saved, current)) await store.write(saved.text, current);
  if (!holdsTheSame(saved, await store.read())) throw new StagecraftError([notWritten(errored, session)]);
  await finishRecovery(errored, unit, session);
  return `${location} now has the state that it refused. Deploy again to go on.${copy ? ` Its former state is in ${shown(copy)}.` : ''}`;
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

async function readErrored({ file }: ErroredState, unit: Unit, session: Session): Promise<State> {
  const location = locate(resolvedIn(unit.directory, { type: 'local', settings: { path: file } }), DEFAULT_WORKSPACE);
  const state = await session.storeOf(unit, location).read();
  // A full disk leaves the file with no content, which says nothing of what was applied.
  if (state.text === '') throw new UnreadableState(location, []);
  return state;
}

/** Does what was left of the round that failed. */
async function finishRecovery(errored: ErroredState, unit: Unit, session: Session): Promise<void> {
  const { taints = [] } = errored.facts;
  errored.discard();
  if (taints.length > 0) await (await session.loopOf(unit)).taint(taints);
}

function keepCopy({ text }: State, { name }: Unit, { setup }: Session): string {
  const folder = setup.lock.lasting('backups');
  makePrivateFolder(folder);
  const file = path.join(folder, `${name}.${Date.now()}.tfstate`);
  fs.writeFileSync(file, text, { mode: 0o600, flag: 'wx' });
  return file;
}
