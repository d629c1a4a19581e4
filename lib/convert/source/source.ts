import { StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import { installedByGet } from '../../frontend/hcl/read/installed';
import { lowerRoot } from '../../frontend/hcl/root';
import type { EncryptionRecord, Module } from '../../program/program';
import { audit } from './audit';
import type { Catalogue } from './catalogue';
import { encryptionOf } from './encryption';
import type { Folders } from './folder';
import { ConstructPaths } from './ids';
import { Inlining } from './inlining';
import { settingsOf, type Settings } from './settings';

export interface SourceOptions {
  readonly directory: string;
  readonly readsTofu: boolean;
  readonly constructs: boolean;
  readonly folders: Folders;
}

/** A root that can be converted, with the choices that the printer and the comparison must share. */
export interface Source extends SourceOptions {
  readonly root: Module;
  /** From the project's folder to the root's. */
  readonly rootPath: string;
  readonly inlining: Inlining;
  readonly paths: ConstructPaths;
  readonly settings: Settings;
  readonly encryption: EncryptionRecord | undefined;
}

export type TypedSource = Source & { readonly catalogue: Catalogue };

/** Modules that are not local are read from the project's copies, so they are unread until those are installed. */
export function lowerFolder(directory: string, readsTofu: boolean): Module {
  const [module] = lowerRoot(directory, { readsTofu, installed: installedByGet() }).stacks;
  if (!module) throw new Error('A folder is lowered to one stack.');
  return module;
}

/** Throws a `StagecraftError` that names every part which is invalid or cannot be converted. */
export function readSource(options: SourceOptions): Source {
  const { directory, readsTofu, folders } = options;
  const root = lowerFolder(directory, readsTofu);
  const folder = folders.at(directory);
  const problems: Diagnostic[] = audit(folder);
  const settings = settingsOf(root, folder, readsTofu, problems);
  const encryption = encryptionOf(root, folder, problems);
  if (problems.length > 0) throw new StagecraftError(problems);
  const inlining = new Inlining(root, folders, options.constructs);
  const rootPath = portablePath(projectDirectory(), directory);
  return { ...options, root, rootPath, inlining, paths: new ConstructPaths(inlining.modules()), settings, encryption };
}
