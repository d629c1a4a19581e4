import fs from 'node:fs';
import path from 'node:path';
import { file as findUp } from 'empathic/find';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../diagnostics/project';
import { Dependencies, readCached, writeCached } from './cache';
import type { Finding } from './finding';

export { type Finding, type FindingKind, toDiagnostic } from './finding';

export interface CheckOptions {
  /** Where relative paths start, in `files` and in the findings. The default is the project's folder. */
  readonly directory?: string;
  /** `false` neither reads nor writes the result of an earlier run. */
  readonly cache?: boolean;
}

/**
 * Finds type errors and misused tokens in the entry files and in the user's files that they import.
 * A tsconfig stands for the files that it includes, and the default is the nearest one.
 */
export function check(files?: string | readonly string[], options: CheckOptions = {}): Finding[] {
  const directory = path.resolve(options.directory ?? projectDirectory());
  const entries = [files ?? nearestProject(directory)].flat().map((file) => existingFile(directory, file));
  const useCache = options.cache ?? true;
  const cached = useCache ? readCached(directory, entries) : undefined;
  if (cached) return cached;

  // eslint-disable-next-line @typescript-eslint/no-require-imports -- The compiler takes 0.3 s to load.
  const { analyze } = require('./analyze') as typeof import('./analyze');
  const dependencies = new Dependencies();
  const findings = analyze(entries, fs.realpathSync(directory), dependencies);
  // A new declaration file anywhere in the project may cure a type error, so that result cannot be kept.
  if (useCache && !findings.some(({ kind }) => kind === 'type'))
    writeCached(directory, entries, dependencies, findings);
  return findings;
}

function nearestProject(directory: string): string {
  const tsconfig = findUp('tsconfig.json', { cwd: directory });
  if (tsconfig) return tsconfig;
  const fix = "Name the app's file, as in check('main.ts').";
  throw new StagecraftError([error(undefined, 'There is no file to check, and no tsconfig.json.', fix)]);
}

function existingFile(directory: string, name: string): string {
  const file = path.resolve(directory, name);
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return fs.realpathSync(file);
  const message = `Cannot check ${portablePath(directory, file)}: there is no such file.`;
  throw new StagecraftError([
    error(undefined, message, `Give the path of an existing file, relative to ${directory}.`),
  ]);
}
