import fs from 'node:fs';
import path from 'node:path';

/** Set by the command line, so that an app started by a shell command still finds the folder of `cdk.json`. */
export const PROJECT_VARIABLE = 'STAGECRAFT_PROJECT';

/** Where this package is installed. This file is as deep in lib/ as its bundle is in dist/. */
export const PACKAGE_FOLDER = path.resolve(__dirname, '../..');

/** The folder of `cdk.json`. Source locations, state files and relative paths all start here. */
export function projectDirectory(): string {
  return process.env[PROJECT_VARIABLE] ?? process.cwd();
}

/** A relative path with forward slashes, so that output is the same on every machine. */
export function portablePath(from: string, to: string): string {
  return path.relative(from, to).split(path.sep).join('/') || '.';
}

/** As a message names a file. */
export const shownPath = (file: string): string => portablePath(projectDirectory(), file);

/** Also true of the folder itself. Both paths are absolute. */
export const isInside = (folder: string, file: string): boolean => (file + path.sep).startsWith(folder + path.sep);

/** With links resolved, as far as the path exists. */
export function realPathSoFar(target: string): string {
  if (fs.existsSync(target)) return fs.realpathSync(target);
  const parent = path.dirname(target);
  return parent === target ? target : path.join(realPathSoFar(parent), path.basename(target));
}
