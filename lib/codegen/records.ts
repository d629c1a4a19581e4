import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { projectDirectory } from '../diagnostics/project';
import { configurationFiles, holdsModule } from '../frontend/hcl/read/folder';
import { COPIES_FOLDER, indexedSource } from '../frontend/hcl/read/installed';
import type { ModuleSetting, ProviderSetting } from './settings';

export const GENERATED_FOLDER = '.gen';
export const RECORD_FILE = `${GENERATED_FOLDER}/generated.json`;
/** The name of the record of the copies of modules. */
export const COPIES = path.posix.relative(GENERATED_FOLDER, COPIES_FOLDER);

/** Raise it whenever the same schema or module gives other code. The first release recorded none. */
export const GENERATOR = 2;

/** What code was generated from, in a form that can be compared with the project with no engine and no parser. */
export interface Origin {
  readonly generator: number;
  /** A hash, if it may hold a credential. */
  readonly source: string;
  readonly version?: string | undefined;
  readonly types?: readonly string[] | undefined;
  /** Of a local module and the local ones below it, from the project's folder. */
  readonly folders?: readonly string[];
  /** Of the configuration files in `folders`. */
  readonly digest?: string;
}

/** What the last run wrote for one provider or module, and from what. */
export interface Written {
  readonly from: string;
  readonly origin?: Origin;
  readonly files: readonly string[];
  /** By provider, the outputs of a module that are `any` for want of its schema. */
  readonly untyped?: Readonly<Record<string, readonly string[]>>;
}

export type Records = Record<string, Written | undefined>;

export const recordNameOf = (module: ModuleSetting): string => `modules/${module.name}`;

export function originOf(setting: ModuleSetting & Partial<ProviderSetting>, folders: readonly string[] = []): Origin {
  const { source, version, types } = setting;
  const local = folders.length > 0 && { folders, digest: digestOfFolders(folders) };
  return { generator: GENERATOR, source: indexedSource(source), version, types, ...local };
}

/** Line ends do not count, since git may change them in a checkout. */
export function digestOfFolders(folders: readonly string[]): string {
  const texts = folders
    .map((folder) => path.resolve(projectDirectory(), folder))
    .flatMap((folder) => (holdsModule(folder) ? configurationFiles(folder, true) : []))
    .map((file) => fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n'));
  return createHash('sha256').update(JSON.stringify(texts)).digest('hex');
}

/** A record that cannot be read only means that all is generated again. */
export function readRecords(): Records {
  try {
    const text = fs.readFileSync(path.join(projectDirectory(), RECORD_FILE), 'utf8');
    const records = Object.entries(JSON.parse(text) as Records);
    return Object.fromEntries(records.filter(([, record]) => record?.files.every((one) => typeof one === 'string')));
  } catch {
    return {};
  }
}
