import fs from 'node:fs';
import path from 'node:path';
import type { EngineProblem } from '../../engine/report';
import type { StandIn } from '../../engine/root';
import { amend } from '../../frontend/hcl/amend';
import { dataDirectoryOf } from '../../frontend/hcl/read/data-directory';
import { configurationFiles } from '../../frontend/hcl/read/folder';
import { ENGINE_INDEX, engineModulesOf } from '../../frontend/hcl/read/installed';
import { relocate } from '../../frontend/hcl/relocate';
import type { ModuleChanges, Overlay } from '../policy/overlay';
import type { Unit } from './unit';

const ADDED_FILE = 'stagecraft_round.tf.json';
/** The engine merges overrides in the order of their names, and this one must come last. */
const OVERRIDE_FILE = '~stagecraft_round_override.tf.json';
const COPIES = '.stagecraft-modules';
const COPY = /\.stagecraft-modules[/\\](\d+)/g;
const READS_PLACE = /abspath|fileset/;

/**
 * A root with an overlay, for the engine to plan in, so that the user's files are never touched. Each folder from the
 * top of the disk down to the root is rebuilt from links, so that relative paths lead to the real files. A module that
 * the overlay changes is copied once for each call, and the engine's list of modules points at the copies.
 */
export class Shadow implements StandIn {
  readonly directory: string;
  readonly dataDirectory: string;
  /** What the shadow adds in front of an absolute path. */
  readonly prefix: string;
  private readonly home: string;
  /** The `path.module` of each copy's original. */
  private readonly originals: string[] = [];

  constructor(
    private readonly unit: Pick<Unit, 'directory' | 'readsTofu'> & { readonly dataDirectory?: string | undefined },
    overlay: Overlay,
    scratch: string,
  ) {
    const root = fs.realpathSync(unit.directory);
    this.home = fs.realpathSync(fs.mkdtempSync(path.join(scratch, 'shadow-')));
    this.prefix = path.join(this.home, 'disk');
    this.directory = path.join(this.prefix, path.relative(path.parse(root).root, root));
    this.dataDirectory = path.join(this.home, 'data');

    const files = configurationFiles(root, unit.readsTofu);
    linkEntries(root, this.directory, [
      ...files.map((file) => path.basename(file)),
      path.basename(path.dirname(scratch)),
    ]);
    for (
      let [real, own] = [root, this.directory];
      own !== this.prefix;
      [real, own] = [path.dirname(real), path.dirname(own)]
    )
      linkEntries(path.dirname(real), path.dirname(own), [path.basename(real)]);
    this.write(files, this.directory, undefined, overlay.get(''));

    const modules = engineModulesOf(root).map((module) =>
      module.Key === '' ? module : { ...module, Dir: this.folderFor(module.Dir, overlay.get(module.Key)) },
    );
    linkEntries(unit.dataDirectory ?? dataDirectoryOf(root), this.dataDirectory, [path.dirname(ENGINE_INDEX)]);
    fs.mkdirSync(path.join(this.dataDirectory, path.dirname(ENGINE_INDEX)));
    fs.writeFileSync(path.join(this.dataDirectory, ENGINE_INDEX), JSON.stringify({ Modules: modules }));
  }

  /** For a problem of a plan that was made here, or of its apply. */
  get copies(): readonly string[] {
    return this.originals;
  }

  /** This removes links, and never what they lead to. */
  remove(): void {
    fs.rmSync(this.home, { recursive: true, force: true });
  }

  private folderFor(original: string, changes: ModuleChanges | undefined): string {
    const real = path.resolve(fs.realpathSync(this.unit.directory), original);
    // The list may still name a module that the root no longer calls.
    const files = fs.existsSync(real) ? configurationFiles(real, this.unit.readsTofu) : [];
    if (!changes && !files.some((file) => READS_PLACE.test(fs.readFileSync(file, 'utf8')))) return original;
    const copy = `${COPIES}/${this.originals.push(original) - 1}`;
    this.write(files, path.join(this.directory, copy), original, changes);
    return copy;
  }

  private write(
    files: readonly string[],
    folder: string,
    modulePath: string | undefined,
    changes: ModuleChanges | undefined,
  ): void {
    fs.mkdirSync(folder, { recursive: true });
    // With `wx`, nothing can be written through a link.
    const put = (name: string, text: string): void => fs.writeFileSync(path.join(folder, name), text, { flag: 'wx' });
    for (const file of files) {
      const text = new TextDecoder().decode(fs.readFileSync(file));
      put(
        path.basename(file),
        relocate(file, changes ? amend(file, text, changes.amendments) : text, { modulePath, prefix: this.prefix }),
      );
    }
    if (!changes) return;
    put(ADDED_FILE, JSON.stringify(changes.added, null, 2));
    put(OVERRIDE_FILE, JSON.stringify(changes.overrides, null, 2));
  }
}

/** Names the user's files in place of a shadow's copies. */
export function inOriginals(problems: readonly EngineProblem[], copies: readonly string[]): EngineProblem[] {
  const mend = (text: string): string => text.replace(COPY, (copy, at: string) => copies[Number(at)] ?? copy);
  return problems.map((problem) => ({
    ...problem,
    file: problem.file && mend(problem.file),
    text: mend(problem.text),
  }));
}

function linkEntries(real: string, own: string, except: readonly string[]): void {
  fs.mkdirSync(own, { recursive: true });
  for (const name of namesIn(real))
    if (!except.includes(name)) fs.symlinkSync(path.join(real, name), path.join(own, name));
}

/** A folder above the root may be one that this user can pass through but not list. A root may have no data folder. */
function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch (thrown) {
    if (['EACCES', 'EPERM', 'ENOENT'].includes((thrown as NodeJS.ErrnoException).code ?? '')) return [];
    throw thrown;
  }
}
