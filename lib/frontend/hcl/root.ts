import fs from 'node:fs';
import path from 'node:path';
import once from 'lodash/once';
import type { Program, StackRecord } from '../../program/program';
import { ModuleTree } from './lower/tree';
import { readVariable, type VariableDeclaration } from './lower/variables';
import { readDeclarations } from './read/declarations';
import { configurationFiles } from './read/folder';
import { installedByEngine, type Installed } from './read/installed';

export interface RootOptions {
  /** OpenTofu reads `.tofu` files, and Terraform does not. */
  readonly readsTofu: boolean;
  /** @default what the engine's `init` has installed in the root */
  readonly installed?: Installed;
}

/**
 * Lowers the configuration that the engine would run in a folder. A mistake in the root's own files is thrown as a
 * `StagecraftError`. A module that cannot be read is a warning among the program's diagnostics.
 */
export function lowerRoot(folder: string, { readsTofu, installed }: RootOptions): Program {
  const directory = fs.realpathSync(folder);
  const record: StackRecord = {
    name: path.basename(directory),
    path: '',
    backend: { type: 'local', config: new Map() },
    site: { source: undefined },
  };
  const tree = new ModuleTree(
    once(() => installed ?? installedByEngine(directory)),
    readsTofu,
    directory,
  );
  const root = tree.lower({ directory, folder: '.', keys: [], outer: undefined }, { stack: record, caller: undefined });
  return { stacks: [Object.assign(root, { record, after: new Map() })], broken: new Set(), diagnostics: tree.unread };
}

/** Only the root's own variables, which is less work. With `mentioning`, none unless a file has that word. */
export function variablesOfRoot(folder: string, readsTofu: boolean, mentioning?: string): VariableDeclaration[] {
  const hasWord = (file: string): boolean => fs.readFileSync(file).includes(mentioning ?? '');
  if (mentioning !== undefined && !configurationFiles(folder, readsTofu).some(hasWord)) return [];
  return readDeclarations(fs.realpathSync(folder), readsTofu, 'variable').blocks.map(readVariable);
}
