import isEqual from 'lodash/isEqual';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { shownPath } from '../../diagnostics/project';
import { describeLocation } from '../state/backend';
import { ErroredState, type FailedApply } from '../state/errored';
import { holdsTheSame, identityOf, isEmpty, type State, type StateObject } from '../state/state';
import type { Unit } from '../workspace/unit';
import { keepBackup } from './backups';
import { finishRecovery, readErrored } from './failed-writes';
import { notWritten } from './write-guard';
import type { Session } from './session';

const MOST_LISTED = 20;

/** Gives the backend the state that it refused. With `force`, also if that may undo another run's work. */
export async function recoverState(unit: Unit, session: Session, force: boolean): Promise<string> {
  const { lock, commandLine } = session.setup;
  const errored = new ErroredState(unit.name, lock, unit);
  if (!errored.collect()) return `No state of "${unit.name}" is waiting to be recovered.`;
  const store = session.storeOf(unit);
  const [file, location] = [shownPath(errored.file), describeLocation(store.location)];
  const { facts } = errored;
  if ((facts.location ?? location) !== location) {
    const message = `${file} belongs in ${facts.location ?? ''}, but this command's state is ${location}. Nothing was written.`;
    const fix = `Run \`${facts.command ?? ''}\`, with the backend and its environment variables as they were for that apply.`;
    throw new StagecraftError([error(undefined, message, fix)]);
  }

  const [saved, current] = [await readErrored(errored, unit, session), await store.read()];
  const isOurs = facts.location !== undefined || saved.lineage === current.lineage;
  const changes = holdsTheSame(saved, current) ? [] : changesByOthers(saved, current, facts);
  if (!force && (!isOurs || changes.length > 0)) {
    const forced = `\`${commandLine(['state', 'recover', unit.name, '--force'])}\``;
    throw new StagecraftError([
      isOurs
        ? error(
            undefined,
            `${location} has changed since the apply that failed, as when another run has deployed. Nothing was written.`,
            `To keep the backend's state, import or delete by hand what only ${file} has, then move that file away. To replace the backend's state, run ${forced}, which keeps a copy of it.`,
            changes.slice(0, MOST_LISTED),
          )
        : error(
            undefined,
            `Nothing shows that ${file} belongs in ${location}: it may be another environment's. Nothing was written.`,
            'Read the file to see which environment it belongs to. Run this command with the flags of that environment, and add --force if its backend is still empty.',
          ),
    ]);
  }
  const copy = force && !isEmpty(current) ? await keepBackup(current, unit, session) : undefined;
  if (!holdsTheSame(saved, current)) await store.write(saved.text, current);
  if (!holdsTheSame(saved, await store.read())) throw new StagecraftError([notWritten(errored, session)]);
  await finishRecovery(errored, unit, session);
  return `${location} now has the state that the failed apply could not write. Deploy again to go on.${copy ? ` Its former state is in ${copy}.` : ''}`;
}

/** What differs between the two states and was not done by the apply that failed. That apply may have saved a part. */
function changesByOthers(
  saved: State,
  current: State,
  { version, changed = [], deletedIds = [] }: FailedApply,
): string[] {
  if (current.lineage === '' || (version?.lineage === current.lineage && version.serial === current.serial)) return [];
  const byIdentity = ({ objects }: State): Map<string, StateObject> =>
    new Map(objects.map((object) => [identityOf(object), object]));
  const [ours, theirs, own] = [byIdentity(saved), byIdentity(current), new Set(changed)];
  const line = ({ address, id }: StateObject, what: string): string =>
    `${address}${id === undefined ? '' : ` (id ${id})`} ${what}`;
  const added = current.objects
    .filter((object) => !ours.has(identityOf(object)) && !deletedIds.includes(object.id ?? object.address))
    .map((object) => line(object, 'is only in the backend'));
  // Of an apply that the bare engine ran, it is known only that its serial is the higher unless another has followed.
  if (!version)
    return added.length > 0 || saved.serial > current.serial
      ? added
      : ['The serial of the state in the backend is not lower than that of the file.'];
  const others = saved.objects
    .filter((object) => !own.has(object.address))
    .flatMap((object) => {
      const there = theirs.get(identityOf(object));
      if (!there) return line(object, 'is not in the backend');
      return isEqual(there.attributes, object.attributes) ? [] : line(object, 'has other values in the backend');
    });
  return [...added, ...others];
}
