import fs from 'node:fs';
import path from 'node:path';

const CONFIGURATION = /^[^.].*\.(tf|tofu)(\.json)?$/;
export const OVERRIDE = /(^|_)override\.(tf|tofu)(\.json)?$/;

/** The names of the files in a folder that match, sorted. The engine skips a folder, whatever it is called. */
export function filesMatching(directory: string, pattern: RegExp): string[] {
  const isFile = (name: string): boolean =>
    fs.statSync(path.join(directory, name), { throwIfNoEntry: false })?.isFile() ?? false;
  return fs
    .readdirSync(directory)
    .filter((name) => pattern.test(name) && isFile(name))
    .sort();
}

/** The files that the engine reads, overrides last. OpenTofu takes a `.tofu` file in place of a `.tf` of the same name. */
export function configurationFiles(directory: string, readsTofu: boolean): string[] {
  const all = filesMatching(directory, CONFIGURATION);
  const read = all.filter((name) =>
    /\.tofu(\.json)?$/.test(name) ? readsTofu : !(readsTofu && all.includes(name.replace(/\.tf(\.json)?$/, '.tofu$1'))),
  );
  return [...read.filter((name) => !OVERRIDE.test(name)), ...read.filter((name) => OVERRIDE.test(name))].map((name) =>
    path.join(directory, name),
  );
}

export const holdsModule = (folder: string): boolean =>
  (fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false) &&
  configurationFiles(folder, true).length > 0;

export const isLocalSource = (source: string): boolean => /^\.\.?[/\\]/.test(source);
