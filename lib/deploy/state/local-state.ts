import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { isInside, projectDirectory, realPathSoFar, shownPath } from '../../diagnostics/project';
import type { Unit } from '../workspace/unit';
import { LOCAL_DEFAULTS, resolvedIn, stateFileOf, type Backend, type Settings, type StateLocation } from './backend';
import { isEmpty, parseState } from './state';

/**
 * The paths that a stack's local backend must be given so that no state lands in the output folder. The engine starts
 * a relative path there, and keeps other workspaces there unless it has a `workspace_dir`.
 */
export function settingsOutsideOutput({ name, directory, outdir }: Unit, declared: Backend, given: Settings): Settings {
  if (outdir === undefined || declared.type !== 'local') return {};
  const resolved = resolvedIn(directory, { type: 'local', settings: { ...declared.settings, ...given } }).settings;
  const paths: Record<string, string> = {};
  for (const setting of Object.keys(LOCAL_DEFAULTS)) {
    if (!isInOutput(String(resolved[setting]), directory, outdir)) continue;
    const flag = given[setting];
    const isUnset = setting === 'workspace_dir' && flag === undefined && declared.settings[setting] === undefined;
    const outside = isUnset
      ? `${paths.path ?? String(resolved.path)}.d`
      : typeof flag === 'string' && realPathSoFar(path.resolve(projectDirectory(), flag));
    if (!outside || isInOutput(outside, directory, outdir)) {
      const message = `The "${setting}" of the stack "${name}" is inside ${shownPath(outdir)}, which must stay safe to delete.`;
      const fix = `Give the backend a "${setting}" outside that folder. If ${shownPath(String(resolved[setting]))} exists, move it there.`;
      throw new StagecraftError([error(undefined, message, fix)]);
    }
    paths[setting] = outside;
  }
  return paths;
}

/** With `--output .` the project itself is the output folder, and only the stack's folder is Stagecraft's. */
function isInOutput(file: string, directory: string, outdir: string): boolean {
  const output = realPathSoFar(outdir);
  return isInside(isInside(output, realPathSoFar(projectDirectory())) ? realPathSoFar(directory) : output, file);
}

/**
 * Moves the states that the first release left in a stack's folder to where they belong now, and says what it moved.
 * `earlier` is the backend that the folder was last initialised with.
 */
export function rescueStates(unit: Unit, location: StateLocation, given: Settings, earlier?: Backend): string[] {
  if (unit.outdir === undefined) return [];
  const inFolder = (name: string): string => path.resolve(fs.realpathSync(unit.directory), name);
  const own = location.type === 'local' ? location.settings : {};
  const moves: [string, string][] = [];
  if (typeof given.path === 'string' && typeof own.path === 'string' && inFolder(given.path) !== own.path)
    moves.push([inFolder(given.path), own.path]);

  const folder = inFolder(typeof given.workspace_dir === 'string' ? given.workspace_dir : LOCAL_DEFAULTS.workspace_dir);
  const earlierPath = earlier?.type === 'local' ? String(earlier.settings.path) : own.path;
  // The workspaces belong to the path that was in use when they were written.
  const home = earlierPath === own.path || moves.length > 0 ? own.workspace_dir : `${String(earlierPath)}.d`;
  for (const workspace of typeof home === 'string' && home !== folder && fs.existsSync(folder)
    ? fs.readdirSync(folder)
    : [])
    moves.push([
      path.join(folder, workspace, LOCAL_DEFAULTS.path),
      path.join(home as string, workspace, LOCAL_DEFAULTS.path),
    ]);

  return moves
    .filter(([from]) => fs.existsSync(from) && isInside(realPathSoFar(unit.outdir as string), from))
    .map(([from, to]) => {
      if (fs.existsSync(to)) {
        const message = `${shownPath(from)} is a state inside the output folder. It belongs in ${shownPath(to)}, which exists too.`;
        const fix = `Compare the two. Keep the right one as ${shownPath(to)}, and move the other out of the way.`;
        throw new StagecraftError([error(undefined, message, fix)]);
      }
      moveFile(from, to);
      if (fs.existsSync(`${from}.backup`)) moveFile(`${from}.backup`, `${to}.backup`);
      return `Moved the state ${shownPath(from)} to ${shownPath(to)}, outside the output folder.`;
    });
}

/** It never replaces a file, and works from one disk to another. */
export function moveFile(from: string, to: string): void {
  fs.mkdirSync(path.dirname(to), { recursive: true });
  fs.copyFileSync(from, to, fs.constants.COPYFILE_EXCL);
  fs.rmSync(from);
}

/** The engine takes a file with nothing in it for a state with no resources, and would create them all again. */
export function refuseTruncated(location: StateLocation, wasDeployed: boolean): void {
  const file = stateFileOf(location);
  if (file === undefined || fs.statSync(file, { throwIfNoEntry: false })?.size !== 0) return;
  const backup = `${file}.backup`;
  const hasBackup = fs.existsSync(backup) && !isSurelyEmpty(fs.readFileSync(backup, 'utf8'));
  // A first apply holds its lock on such a file, and leaves it behind if it is killed before it has saved anything.
  const isNew = fs.existsSync(path.join(path.dirname(file), `.${path.basename(file)}.lock.info`));
  if (isNew && !hasBackup && !wasDeployed) return;
  const restore = hasBackup ? `Copy ${shownPath(backup)}, the state before its last change, over it` : 'Restore it';
  throw new StagecraftError([
    error(
      shownPath(file),
      'This state file has no content, as after a full disk or a crash. A deploy would create every resource again.',
      `${restore}. If nothing is deployed, delete the file.`,
    ),
  ]);
}

function isSurelyEmpty(text: string): boolean {
  const state = parseState(text);
  return state !== undefined && isEmpty(state);
}
