import path from 'node:path';
import { shownPath } from '../../diagnostics/project';
import { locationOfFile } from '../state/backend';
import { NO_STATE, type State } from '../state/state';
import { makePrivateFolder } from '../workspace/folder-lock';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';

/** A new file's path, in a folder that only this user can read. */
export function backupFile({ name }: Unit, { setup }: Session, ending = 'tfstate'): string {
  const folder = setup.lock.lasting('backups');
  makePrivateFolder(folder);
  return path.join(folder, `${name}.${Date.now()}.${ending}`);
}

/** Before a state is emptied or overwritten. The engine writes the copy, so it is encrypted if the unit's state is. */
export async function keepBackup({ text }: State, unit: Unit, session: Session): Promise<string> {
  const file = backupFile(unit, session);
  await session.storeOf(unit, locationOfFile(file)).write(text, NO_STATE);
  return shownPath(file);
}
