import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError, type Diagnostic } from '../../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../../diagnostics/project';
import { has, Trait, type Expr } from '../../../expr/syntax/node';
import { postOrder } from '../../../expr/syntax/walk';
import type { BlockRecord, Dependency, Module, ModuleCall } from '../../../program/program';
import { declarationOf, localOf, outputOf, type Draft } from '../../../program/records';
import { readDeclarations, type Declarations } from '../read/declarations';
import { holdsModule, isLocalSource } from '../read/folder';
import type { Installed } from '../read/installed';
import { reject } from '../read/syntax';
import { lowerModule, type Caller, type Placement } from './module';

/** Each call is lowered by itself, so modules that each call the next twice would take for ever. */
const MOST_CALLS = 10_000;

/** A folder that a module is read from, and the way there. */
export interface Location {
  /** With links resolved, as the engine names its files. */
  readonly directory: string;
  /** The value of `path.module`. */
  readonly folder: string | undefined;
  /** The names of the calls that lead to it. */
  readonly keys: readonly string[];
  readonly outer: Location | undefined;
}

/** Lowers modules together with all that they call. */
export class ModuleTree {
  /** One warning for each module that could not be read. */
  readonly unread: Diagnostic[] = [];
  private readonly folders = new Map<string, Declarations>();
  private calls = 0;

  constructor(
    private readonly installed: () => Installed,
    private readonly readsTofu: boolean,
    /** Where the engine will run, if that is known. */
    private readonly workingDirectory: string | undefined,
  ) {}

  /** Throws a `StagecraftError` for a mistake in this module's own files. */
  lower(location: Location, placement: Omit<Placement, 'folder' | 'directory'>): Module {
    const { directory, folder } = location;
    const declarations = this.folders.get(directory) ?? readDeclarations(directory, this.readsTofu);
    this.folders.set(directory, declarations);
    const { module, calls, dependsOn } = lowerModule(declarations, { ...placement, folder, directory });
    for (const caller of calls) this.open(caller, location);
    const named = dependsOn.filter(([, items]) => items.length > 0);
    (module as Draft<Module>).dependencies = new Map(named.map(([owner, items]) => [owner, dependenciesIn(items)]));
    return module;
  }

  /** Gives a call its module, or else the reason why that cannot be read. */
  open(caller: Caller, from: Location): void {
    const { block } = caller;
    const { call } = block;
    if (!call) return;
    try {
      block.call = {
        ...call,
        module: this.lower(this.locate(block, call, from), { stack: block.stack, caller }),
        unread: undefined,
      };
    } catch (thrown) {
      const problem = problemOf(thrown, block);
      if (!problem) throw thrown;
      this.leaveUnread(block, problem);
    }
  }

  leaveUnread(block: Draft<BlockRecord>, problem: Diagnostic): void {
    const message = `${problem.message} So ${block.address} is unread, and the counts and stages inside it are not known.`;
    const unread = { ...problem, severity: 'warning', message } as const;
    block.call &&= { ...block.call, module: undefined, unread };
    this.unread.push(unread);
  }

  private locate({ name, site }: BlockRecord, { source, version }: ModuleCall, from: Location): Location {
    if (++this.calls > MOST_CALLS)
      reject(
        site,
        `More than ${MOST_CALLS.toLocaleString('en')} module calls come before this one, which is the most that Stagecraft reads.`,
        'Split the root.',
      );
    const keys = [...from.keys, name];
    const isLocal = isLocalSource(source);
    const found = isLocal
      ? path.resolve(from.directory, source.replaceAll('\\', '/'))
      : this.installed().folderOf({ key: keys.join('.'), source, version });
    if (isLocal && found !== undefined && !holdsModule(found)) {
      const shown = portablePath(projectDirectory(), found);
      const cause = fs.existsSync(found)
        ? `${shown} has no .tf, .tf.json or .tofu file.`
        : `There is no folder ${shown}.`;
      const start = isProject(from) ? 'cdk.json' : 'this file';
      reject(site, cause, `Give as the source the folder of the module's files, starting from the folder of ${start}.`);
    }
    const asFolder = path.join(from.directory, source);
    if (found === undefined && fs.existsSync(asFolder) && holdsModule(asFolder)) {
      const cause = `The source "${source}" does not start with ./ or ../, so the engine does not read it as a folder.`;
      reject(site, cause, `Write "./${source}".`);
    }
    // The source is not quoted, since a URL may hold a password.
    if (found === undefined || !holdsModule(found))
      return reject(site, 'This module is not installed.', this.installed().fix(version));
    const directory = fs.realpathSync(found);
    for (let outer: Location | undefined = from; outer; outer = outer.outer) {
      if (outer.directory !== directory || isProject(outer)) continue;
      const fix = 'Remove this call, or point its source at another folder. No count or condition can end such a loop.';
      const name = outer.keys.length === 0 ? 'root module' : `module in ${portablePath(projectDirectory(), directory)}`;
      reject(site, `The ${name} calls itself here.`, fix);
    }
    const isInPlace = isLocal ? from.folder !== undefined || from.keys.length === 0 : this.installed().isEnginesOwn;
    const folder =
      isInPlace && this.workingDirectory !== undefined ? portablePath(this.workingDirectory, directory) : undefined;
    return { directory, folder, keys, outer: from };
  }
}

/** An app calls modules from the project's folder, which is itself no module. */
const isProject = ({ keys, folder }: Location): boolean => keys.length === 0 && folder === undefined;

function problemOf(thrown: unknown, { site }: BlockRecord): Diagnostic | undefined {
  if (StagecraftError.is(thrown)) return thrown.diagnostics[0];
  const { code, path: file } = thrown as NodeJS.ErrnoException;
  if (code === undefined || file === undefined) return undefined;
  const message = `${portablePath(projectDirectory(), file)} cannot be read (${code}).`;
  return error(site, message, 'Check its permissions, and where it leads if it is a link.');
}

function dependenciesIn(items: readonly Expr[]): Dependency[] {
  const found = postOrder(items, (expr) => has(expr, Trait.refers)).flatMap((expr): Dependency | [] => {
    if (expr.kind !== 'reference') return [];
    const declared = declarationOf(expr.target) ?? localOf(expr.target);
    return (declared?.kind === 'resource' && outputOf(declared, expr.attribute)) || (declared ?? []);
  });
  return [...new Set(found)];
}
