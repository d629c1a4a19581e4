import fs from 'node:fs';
import path from 'node:path';
import once from 'lodash/once';
import { analyseProgram } from '../analysis/analyse';
import type { StagedProgram } from '../analysis/stage';
import { refuse } from '../diagnostics/diagnostic';
import { projectDirectory, shownPath } from '../diagnostics/project';
import { readFile } from '../frontend/hcl/read/file';
import { configurationFiles, holdsModule } from '../frontend/hcl/read/folder';
import { installedByEngine, installedByGet, type Installed } from '../frontend/hcl/read/installed';
import { lowerRoot } from '../frontend/hcl/root';

interface Loaded {
  readonly program: StagedProgram;
  /** Whether the files and the installed modules are still those that it was made from. */
  isCurrent(): boolean;
}

/** A test simulates one root many times. Nothing in its program depends on the values. */
const loaded = new Map<string, Loaded>();

/** The program of a plain root, or of a module by itself. `directory` is its real path. */
export function loadRoot(folder: unknown): { directory: string; program: StagedProgram } {
  if (typeof folder !== 'string' || folder === '')
    refuse('There is nothing to simulate here.', 'Pass the path of a folder with .tf files.');
  if (!holdsModule(path.resolve(folder))) {
    const cause = !fs.existsSync(folder)
      ? 'does not exist'
      : fs.statSync(folder).isFile()
        ? 'is a file, not a folder'
        : 'has no .tf, .tf.json or .tofu file';
    refuse(
      `${shownPath(path.resolve(folder))} ${cause}.`,
      'Give the folder of a root or a module. A relative path starts from the current folder.',
    );
  }
  const directory = fs.realpathSync(folder);
  const key = JSON.stringify([projectDirectory(), directory]);
  const earlier = loaded.get(key);
  const root = earlier?.isCurrent() ? earlier : load(directory);
  loaded.set(key, root);
  return { directory, program: root.program };
}

function load(directory: string): Loaded {
  const lookups: [Parameters<Installed['folderOf']>[0], string | undefined][] = [];
  const finder = finderFor(directory);
  const installed: Installed = {
    folderOf(call) {
      lookups.push([call, finder(call)]);
      return lookups.at(-1)?.[1];
    },
    isEnginesOwn: true,
    fix: () => "Run the engine's `get` or `init` in the root. `get` needs no provider and no backend.",
  };
  const program = analyseProgram(lowerRoot(directory, { readsTofu: true, installed }));
  const modules = program.stacks.flatMap((stack) => stack.modules);
  const isWhole = modules.every(({ blocks }) => blocks.every(({ call }) => !call?.unread));
  const folders = [...new Set(modules.flatMap((module) => module.directory ?? []))];
  // The reader gives the very same body for as long as a file has the same content.
  const bodies = (): object[] =>
    folders.flatMap((one) =>
      (fs.existsSync(one) ? configurationFiles(one, true) : []).map((file) => readFile(file, 'configuration')),
    );
  const before = bodies();
  return {
    program,
    isCurrent() {
      const find = finderFor(directory);
      if (!isWhole || lookups.some(([call, found]) => find(call) !== found)) return false;
      const now = bodies();
      return now.length === before.length && now.every((body, at) => body === before[at]);
    },
  };
}

/** A module that is not local may have been installed by the engine, or by `synth get`. */
function finderFor(directory: string): Installed['folderOf'] {
  const [byEngine, byGet] = [once(() => installedByEngine(directory)), once(installedByGet)];
  return (call) => byEngine().folderOf(call) ?? byGet().folderOf(call);
}
