import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isInside, realPathSoFar } from '../../../diagnostics/project';

/** Stagecraft's own folder inside the engine's data folder. */
export const OWN_DATA = 'stagecraft';
const OWNER = path.join(OWN_DATA, 'root');

/** The one that the engine would use. */
export const namedDataDirectory = (root: string): string =>
  path.resolve(realPathSoFar(path.resolve(root)), [process.env.TF_DATA_DIR].find(Boolean) ?? '.terraform');

/**
 * Where `init` puts a root's providers and modules. A `TF_DATA_DIR` outside the root may be the same for many roots. It
 * belongs to the first that claims it, and each other gets a folder inside it.
 */
export function dataDirectoryOf(root: string): string {
  const [real, named] = [realPathSoFar(path.resolve(root)), namedDataDirectory(root)];
  const owner = path.join(named, OWNER);
  if (!fs.existsSync(owner) || fs.readFileSync(owner, 'utf8') === real || isInside(real, named)) return named;
  return path.join(named, OWN_DATA, 'roots', createHash('sha256').update(real).digest('hex').slice(0, 16));
}

export function claimDataDirectory(root: string): string {
  const [real, directory] = [fs.realpathSync(root), dataDirectoryOf(root)];
  if (isInside(real, directory)) return directory;
  fs.mkdirSync(path.join(directory, OWN_DATA), { recursive: true });
  try {
    fs.writeFileSync(path.join(directory, OWNER), real, { flag: 'wx' });
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code !== 'EEXIST') throw thrown;
  }
  // A run in another folder may have been quicker.
  return dataDirectoryOf(root);
}
