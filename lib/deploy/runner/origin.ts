import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { up } from 'empathic/find';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import { configurationFiles } from '../../frontend/hcl/read/folder';
import { automaticFiles } from '../../frontend/hcl/variable-values';
import { CONFIGURATION_FILE } from '../../manifest/manifest';
import { describeLocation, stateFileOf } from '../state/backend';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';

/** The root and the state that a round was planned for, told so that a fresh checkout elsewhere is recognised. */
export interface Origin {
  /** The app's project or the plain root: on this machine, and from the top of its repository or else from here. */
  readonly folder: string;
  readonly relativeFolder: string;
  /** Of its configuration and its own variable files. */
  readonly digest: string;
  /** A local state's absolute path, or any other's description. */
  readonly state: string;
  /** Of a local state: its path from `folder`. */
  readonly relativeState?: string;
}

export function originOf(unit: Unit, session: Session): Origin {
  const { manifest, directory, readsTofu } = unit;
  const folder = fs.realpathSync(manifest ? projectDirectory() : directory);
  const repository = up('.git', { cwd: folder });
  const files = manifest
    ? [path.join(directory, CONFIGURATION_FILE)]
    : [...configurationFiles(directory, readsTofu), ...automaticFiles(directory)];
  // Git may give a checkout other line ends.
  const texts = files.map((file) => fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n'));
  const { location } = session.connectionOf(unit);
  const file = stateFileOf(location);
  return {
    folder,
    relativeFolder: portablePath(repository ? path.dirname(repository) : fs.realpathSync(projectDirectory()), folder),
    digest: createHash('sha256').update(JSON.stringify(texts)).digest('hex'),
    state: file ?? describeLocation(location),
    ...(file !== undefined && { relativeState: portablePath(folder, file) }),
  };
}

/** The engine notices another state only if both have been written before, and another root never. */
export function refuseOtherOrigin(saved: Origin, now: Origin, subject: string): void {
  const [hasSamePath, hasSameFiles] = [saved.relativeFolder === now.relativeFolder, saved.digest === now.digest];
  const isSameState = saved.state === now.state;
  // Each checkout has its own copy of a local state, so only the rest tells a checkout from another environment.
  const isCopy =
    hasSamePath && hasSameFiles && saved.relativeState !== undefined && saved.relativeState === now.relativeState;
  if (isCopy || (isSameState && (saved.folder === now.folder || hasSamePath || hasSameFiles))) return;
  const [what, before, after] = isSameState ? ['root', saved.folder, now.folder] : ['state', saved.state, now.state];
  throw new StagecraftError([
    error(
      undefined,
      `${subject} was planned for another ${what}. Nothing was applied, and the file was kept.`,
      'Give deploy the same commit, --dir, context, --backend-config and TF_WORKSPACE as plan, or save a new plan here.',
      [`planned for: ${before}`, `this run has: ${after}`],
    ),
  ]);
}
