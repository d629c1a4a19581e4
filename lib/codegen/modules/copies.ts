import fs from 'node:fs';
import path from 'node:path';
import { StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory, realPathSoFar } from '../../diagnostics/project';
import { COPIES_FOLDER, COPIES_INDEX, HASHED_SOURCE, indexedSource } from '../../frontend/hcl/read/installed';
import type { ModuleCopy } from '../../frontend/hcl/read/installed';
import { replaceFiles } from '../../manifest/replace-files';
import { withoutCredentials } from '../credentials';
import type { Download } from '../fetch';
import type { ModuleSetting } from '../settings';
import { digestOf, readConfiguration, type Configuration, type RemoteCall } from './configuration';

type Call = Pick<ModuleCopy, 'source' | 'version'>;

interface IndexEntry extends ModuleCopy {
  /** Of its files, so that a copy that was changed or damaged is fetched again. */
  readonly digest: string;
}

export interface Copy extends Configuration {
  readonly entry: IndexEntry;
  /** Where its package can be read during this run. */
  readonly packageFolder: string;
}

/** Who asks for a module: its line in `cdk.json`, and what to do before a download. */
export interface Requester {
  readonly place: string;
  readonly onDownload: () => void;
}

const SOURCE_ARGUMENT = /(\bsource"?\s*[=:]\s*)("(?:[^"\\\n]|\\.)*")/g;
/** For a source that is no known call: one in a comment, or in a file with a syntax error. */
const SECRET = /^[^$]*(\/\/[^/$]*@|[?&][\w-]*(key|token|secret|signature)[\w-]*=)[^$]*$/i;

const keyOf = ({ source, version }: Call): string => digestOf([indexedSource(source), version]).slice(0, 12);

/** The copies of modules that one run ends with. New ones wait in `staging`, so that nothing is replaced yet. */
export class Copies {
  private readonly earlier: ReadonlyMap<string, IndexEntry>;
  private readonly copies = new Map<string, Copy>();
  private readonly failures = new Map<string, Diagnostic>();
  private readonly labels = new Map<string, string>();

  constructor(
    private readonly staging: string,
    force: boolean,
    private readonly fetch: (wanted: Omit<ModuleSetting, 'name'>) => Promise<Download>,
  ) {
    this.earlier = new Map(force ? [] : readIndex().map((entry) => [keyOf(entry), entry]));
  }

  find(call: Call): Copy | undefined {
    return this.copies.get(keyOf(call));
  }

  failureOf(call: Call): Diagnostic | undefined {
    return this.failures.get(keyOf(call));
  }

  /** Installs a module and all that it calls. One that cannot be had is left out, and has a `failureOf`. */
  async install(call: Call, requester: Requester, downloaded?: Download): Promise<void> {
    const key = keyOf(call);
    if (this.copies.has(key) || this.failures.has(key)) return;
    const kept = this.intact(key, []);
    if (kept) {
      this.copies.set(key, kept);
      for (const inner of kept.calls) await this.install(inner, requester);
      return;
    }
    let download = downloaded;
    try {
      if (!download) requester.onDownload();
      download ??= await this.fetch({ source: call.source, version: call.version, place: requester.place });
    } catch (thrown) {
      const [failure] = StagecraftError.is(thrown) ? thrown.diagnostics : [];
      if (!failure) throw thrown;
      this.failures.set(key, failure);
      return;
    }
    const configuration = readConfiguration(download.folder, download.packageFolder);
    this.copies.set(key, this.stage(call, configuration));
    for (const inner of configuration.calls) await this.install(inner, requester, download.called(inner.keys));
  }

  /** The text of every file, by its path in `COPIES_FOLDER`. The index is last, so that it names nothing too early. */
  files(): Map<string, string> {
    const texts = new Map<string, string>();
    for (const [key, { files }] of this.copies) for (const [file, text] of files) texts.set(`${key}/${file}`, text);
    const entries = [...this.copies.values()].map(({ entry }) => entry);
    return texts.size === 0
      ? texts
      : texts.set(path.basename(COPIES_INDEX), `${JSON.stringify(entries, undefined, 2)}\n`);
  }

  /** Names a file of a new copy by its source, since `staging` will be gone when the message is read. */
  relabel(diagnostic: Diagnostic): Diagnostic {
    const relabelled = (text: string): string =>
      [...this.labels].reduce((result, [folder, label]) => result.replaceAll(folder, () => label), text);
    const { source, message, fix } = diagnostic;
    return { ...diagnostic, source: source && relabelled(source), message: relabelled(message), fix: relabelled(fix) };
  }

  /** A hashed source cannot be fetched, so a copy that calls one is of use only together with the copy of that. */
  private intact(key: string, callers: readonly string[]): Copy | undefined {
    const entry = this.earlier.get(key);
    const folder = path.join(projectDirectory(), COPIES_FOLDER);
    const packageFolder = path.join(folder, key);
    if (!entry || !fs.existsSync(packageFolder)) return undefined;
    const configuration = readConfiguration(path.join(folder, entry.folder), packageFolder);
    const hashed = configuration.calls.filter(({ source }) => source.startsWith(HASHED_SOURCE)).map(keyOf);
    const isIntact =
      digestOf([...configuration.files]) === entry.digest &&
      hashed.every((inner) => callers.includes(inner) || this.intact(inner, [...callers, key]));
    return isIntact ? { ...configuration, entry, packageFolder } : undefined;
  }

  private stage({ source, version }: Call, { folder, files, calls }: Configuration): Copy {
    const key = keyOf({ source, version });
    const packageFolder = path.join(realPathSoFar(this.staging), key);
    const texts = new Map([...files].map(([file, text]) => [file, withHashedSources(text, calls)]));
    replaceFiles(new Map([...texts].map(([file, text]) => [path.join(packageFolder, file), text])));
    const label = withoutCredentials(source).replace(/(?<![:/])\/\/.*|\?.*/, '');
    this.labels.set(portablePath(projectDirectory(), packageFolder), label);
    const digest = digestOf([...texts]);
    const entry = { source: indexedSource(source), version, folder: path.posix.join(key, folder), digest };
    return { folder, files: texts, calls, entry, packageFolder };
  }
}

/** The index finds a module by the hash as well as by the source, so the copy needs no credential. */
function withHashedSources(text: string, calls: readonly RemoteCall[]): string {
  return text.replace(SOURCE_ARGUMENT, (whole, start: string, quoted: string) => {
    const source = unquoted(quoted);
    const isSource = SECRET.test(source) || calls.some((call) => call.source === source);
    return isSource && indexedSource(source) !== source ? `${start}"${indexedSource(source)}"` : whole;
  });
}

function unquoted(quoted: string): string {
  try {
    return JSON.parse(quoted) as string;
  } catch {
    return quoted.slice(1, -1);
  }
}

/** An index that cannot be read only means that all is fetched again. */
function readIndex(): IndexEntry[] {
  try {
    const entries = JSON.parse(fs.readFileSync(path.join(projectDirectory(), COPIES_INDEX), 'utf8')) as IndexEntry[];
    return entries.filter(({ source, folder }) => [source, folder].every((text) => typeof text === 'string'));
  } catch {
    return [];
  }
}
