import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../../diagnostics/project';
import { dataDirectoryOf } from './data-directory';
import { isOutdated } from './outdated';

/** Where `synth get` keeps its copies of modules. TypeScript and jest look into no folder that starts with a dot. */
export const COPIES_FOLDER = '.gen/.modules';
export const COPIES_INDEX = `${COPIES_FOLDER}/index.json`;

/** One entry of the index: a module that is not local, as some call names it. */
export interface ModuleCopy {
  /** As `indexedSource` gives it. */
  readonly source: string;
  readonly version?: string | undefined;
  /** Relative to `COPIES_FOLDER`. */
  readonly folder: string;
}

export const HASHED_SOURCE = 'sha256:';
/** A user other than `git`, who may be a token, or a parameter that may be a key or a signature. */
const CREDENTIAL = /\/\/(?!git@)[^/]*@|[?&](?!(?:ref|depth)=)/;

/** The source as `synth get` writes it down: a hash, if it may hold a credential. */
export const indexedSource = (source: string): string =>
  CREDENTIAL.test(source) ? HASHED_SOURCE + createHash('sha256').update(source).digest('hex') : source;

/** Finds a module that is not local. `key` is the names of the calls that lead to it, as in `storage.mounts`. */
export interface Installed {
  folderOf(call: { key: string; source: string; version: string | undefined }): string | undefined;
  /** Whether the engine will run the module in that very folder. */
  readonly isEnginesOwn: boolean;
  /** How to install one that is missing. */
  fix(version: string | undefined): string;
}

/** One entry of the engine's own list. The root is in it too, with an empty `Key`. */
export interface EngineModule {
  readonly Key: string;
  /** In the engine's own spelling, which for a registry has the host. */
  readonly Source?: string;
  readonly Version?: string;
  /** The value of `path.module`. */
  readonly Dir: string;
}

export const ENGINE_INDEX = 'modules/modules.json';
const INIT_FIX = "Run the engine's init in the root.";

export function engineModulesOf(root: string): EngineModule[] {
  const file = path.join(dataDirectoryOf(root), ENGINE_INDEX);
  return readIndex(file, INIT_FIX, (json) => (json as { Modules: EngineModule[] }).Modules);
}

/** What the engine's `init` has installed for a root. */
export function installedByEngine(root: string): Installed {
  const modules = new Map(engineModulesOf(root).map((module) => [module.Key, module]));
  return {
    folderOf({ key, source, version }) {
      const module = modules.get(key);
      return module && !isOutdated(module, source, version) ? path.resolve(root, module.Dir) : undefined;
    },
    isEnginesOwn: true,
    fix: () => INIT_FIX,
  };
}

/** What `synth get` has installed for the project. */
export function installedByGet(): Installed {
  const project = projectDirectory();
  const copies = readIndex(path.join(project, COPIES_INDEX), 'Run `npx synth get`.', (json) => json as ModuleCopy[]);
  return {
    folderOf({ source, version }) {
      const indexed = indexedSource(source);
      const copy = copies.find((one) => one.source === indexed && one.version === version);
      return copy && path.join(project, COPIES_FOLDER, copy.folder);
    },
    isEnginesOwn: false,
    fix: (version) =>
      `List its source${version === undefined ? '' : ' and this version'} under "modules" in cdk.json, and run \`npx synth get\`.`,
  };
}

function readIndex<Entry>(file: string, fix: string, entriesIn: (json: unknown) => readonly Entry[]): Entry[] {
  if (!fs.existsSync(file)) return [];
  try {
    return entriesIn(JSON.parse(fs.readFileSync(file, 'utf8'))).map((entry) => ({ ...entry }));
  } catch {
    const place = portablePath(projectDirectory(), file);
    throw new StagecraftError([error(place, 'This list of installed modules cannot be read.', `Delete it. ${fix}`)]);
  }
}
