import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { StagecraftError } from '../../diagnostics/diagnostic';
import { portablePath } from '../../diagnostics/project';
import { textOf } from '../../frontend/hcl/lower/settings';
import { readDeclarations } from '../../frontend/hcl/read/declarations';
import { configurationFiles, holdsModule, isLocalSource } from '../../frontend/hcl/read/folder';
import type { SyntaxBlock } from '../../frontend/hcl/read/syntax';

export interface RemoteCall {
  readonly source: string;
  readonly version: string | undefined;
  /** The names of the calls that lead to it. */
  readonly keys: readonly string[];
}

/** The files of a module and of the local modules below it. */
export interface Configuration {
  /** The module's own folder. This and the paths of the files start at its package, if it has one. */
  readonly folder: string;
  readonly files: ReadonlyMap<string, string>;
  readonly calls: readonly RemoteCall[];
}

/** Reads nothing outside `packageFolder`. What cannot be read is passed over: lowering reports it, with its line. */
export function readConfiguration(start: string, packageFolder?: string): Configuration {
  const files = new Map<string, string>();
  const calls: RemoteCall[] = [];
  const visited = new Set<string>();
  const base = packageFolder && fs.realpathSync(packageFolder);
  const leavesPackage = (relative: string): boolean => base !== undefined && /^\.\.(\/|$)/.test(relative);
  const isOutside = (file: string): boolean => leavesPackage(portablePath(base ?? '', fs.realpathSync(file)));

  // A copy has no links, so `folder` is the path as it was called, and `directory` where that leads.
  function visit(found: string, folder: string, keys: readonly string[], callers: readonly string[]): void {
    if (visited.has(folder) || leavesPackage(folder) || !holdsModule(found) || isOutside(found)) return;
    const directory = fs.realpathSync(found);
    if (callers.includes(directory)) return;
    visited.add(folder);
    for (const file of configurationFiles(directory, true).filter((one) => !isOutside(one)))
      files.set(path.posix.join(folder, path.basename(file)), fs.readFileSync(file, 'utf8'));
    for (const block of callsIn(directory)) {
      const [source, version] = [textOf(block, 'source'), textOf(block, 'version')];
      const key = [...keys, ...block.labels];
      if (source === undefined || (version === undefined && block.attributes.has('version'))) continue;
      const step = source.replaceAll('\\', '/');
      if (!isLocalSource(source)) calls.push({ source, version, keys: key });
      else visit(path.resolve(directory, step), path.posix.join(folder, step, '.'), key, [...callers, directory]);
    }
  }

  const folder = packageFolder === undefined ? '.' : portablePath(packageFolder, start);
  visit(start, folder, [], []);
  return { folder, files, calls };
}

export const digestOf = (data: unknown): string => createHash('sha256').update(JSON.stringify(data)).digest('hex');

function callsIn(directory: string): readonly SyntaxBlock[] {
  try {
    return readDeclarations(directory, true, 'module').blocks;
  } catch (thrown) {
    if (StagecraftError.is(thrown)) return [];
    throw thrown;
  }
}
