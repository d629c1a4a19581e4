import fs from 'node:fs';
import path from 'node:path';
import once from 'lodash/once';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import type { Engine } from '../../engine/engine';
import type { EngineProblem } from '../../engine/report';
import { backendOfRoot, type DeclaredBackend, type Evaluate } from '../../frontend/hcl/backend';
import { configurationFiles } from '../../frontend/hcl/read/folder';
import { variablesOfRoot } from '../../frontend/hcl/root';
import type { Unit } from './unit';

/** What `cdktf synth` and cdktn write at the top of their output. */
interface CdktfManifest {
  readonly stacks?: Readonly<
    Record<string, { readonly workingDirectory?: string; readonly dependencies?: readonly string[] }>
  >;
}

/** The absolute path of what `--dir` names. */
export function existingFolder(given: string): string {
  const folder = path.resolve(given);
  if (fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  const shown = portablePath(projectDirectory(), folder);
  const cause = fs.existsSync(folder) ? `${shown} is a file, not a folder.` : `There is no folder ${shown}.`;
  throw new StagecraftError([error(undefined, cause, 'Give --dir the folder of a root module.')]);
}

/** The root in a folder, or each stack of a CDKTF output folder, in deployment order. */
export function unitsIn(folder: string, engine: Engine): Unit[] {
  if (configurationFiles(folder, true).length > 0)
    return [new FolderUnit(path.basename(folder), fs.realpathSync(folder), [], engine)];
  const stacks = cdktfStacks(folder);
  const units = new Map<string, Unit>();
  const add = (name: string, route: readonly string[]): void => {
    const { workingDirectory, dependencies = [] } = stacks[name] ?? {};
    if (units.has(name) || route.includes(name) || workingDirectory === undefined) return;
    for (const dependency of dependencies) add(dependency, [...route, name]);
    units.set(name, new FolderUnit(name, path.resolve(folder, workingDirectory), dependencies, engine));
  };
  for (const name of Object.keys(stacks)) add(name, []);
  if (units.size > 0) return [...units.values()];
  throw new StagecraftError([
    error(
      undefined,
      `${portablePath(projectDirectory(), folder)} has no .tf, .tf.json or .tofu file.`,
      'Give --dir the folder in which you would run the engine.',
    ),
  ]);
}

function cdktfStacks(folder: string): NonNullable<CdktfManifest['stacks']> {
  try {
    return (JSON.parse(fs.readFileSync(path.join(folder, 'manifest.json'), 'utf8')) as CdktfManifest).stacks ?? {};
  } catch {
    return {};
  }
}

/** Someone's own root. Nothing is written in it but what the engine writes. */
class FolderUnit implements Unit {
  readonly readsTofu: boolean;
  readonly variables = once(() => variablesOfRoot(this.directory, this.readsTofu));

  constructor(
    readonly name: string,
    readonly directory: string,
    readonly dependsOn: readonly string[],
    engine: Engine,
  ) {
    this.readsTofu = engine.name === 'OpenTofu';
  }

  backend(evaluate: Evaluate): DeclaredBackend | undefined {
    return backendOfRoot(this.directory, this.readsTofu, evaluate);
  }

  /** Once it has been initialised, the engine itself says when that is needed again. */
  initFingerprint(): string {
    return '';
  }

  assertUnchanged(): void {
    // The files are the user's, and each plan shows what they say then.
  }

  sourceOf({ file, line }: EngineProblem): string | undefined {
    return file && `${portablePath(projectDirectory(), path.resolve(this.directory, file))}:${line ?? 1}`;
  }
}
