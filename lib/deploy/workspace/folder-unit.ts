/* eslint-disable @typescript-eslint/no-require-imports -- A synthesized stack seldom needs the parser. */
import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import type { Engine } from '../../engine/engine';
import type { EngineProblem } from '../../engine/report';
import { configurationFiles, mentions } from '../../frontend/hcl/folder';
import type { Survey } from '../../frontend/hcl/survey';
import type { Tracer } from '../policy/round';
import type { DeclaredVariable, Unit } from './unit';

/** What `cdktf synth` and cdktn write at the top of their output. */
interface CdktfManifest {
  readonly stacks?: Readonly<
    Record<string, { readonly workingDirectory?: string; readonly dependencies?: readonly string[] }>
  >;
}

export function hclTracer(directory: string, engine: Engine): Tracer {
  return (failed) =>
    (require('../policy/trace') as typeof import('../policy/trace')).traceInHcl(
      directory,
      engine.name === 'OpenTofu',
      failed,
    );
}

export function surveyOf({ directory }: Unit, { name }: Engine): Promise<Survey> {
  return (require('../../frontend/hcl/survey') as typeof import('../../frontend/hcl/survey')).surveyRoot(
    directory,
    name === 'OpenTofu',
  );
}

/** Worth calling while there is something else to wait for. */
export async function loadHclReader(): Promise<void> {
  require('../policy/trace');
  await (require('../../frontend/hcl/parser') as typeof import('../../frontend/hcl/parser')).loadParser();
}

/** The absolute path of what `--dir` names. */
export function existingFolder(given: string): string {
  const folder = path.resolve(given);
  if (fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  const cause = `There is no folder ${portablePath(projectDirectory(), folder)}.`;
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
  readonly trace: Tracer;
  readonly hasVariableFiles = true;
  private readonly readsTofu: boolean;
  private declared: Promise<DeclaredVariable[]> | undefined;

  constructor(
    readonly name: string,
    readonly directory: string,
    readonly dependsOn: readonly string[],
    engine: Engine,
  ) {
    this.readsTofu = engine.name === 'OpenTofu';
    this.trace = hclTracer(directory, engine);
  }

  /** What goes wrong here goes wrong again, and is reported, if the trace is ever needed. */
  readAhead(): void {
    if (!mentions(this.directory, this.readsTofu, /count|for_each|module|enabled/)) return;
    const { framesOf } = require('../../frontend/hcl/frames') as typeof import('../../frontend/hcl/frames');
    framesOf(this.directory, this.readsTofu).catch(() => undefined);
  }

  variables(): Promise<DeclaredVariable[]> {
    if (!this.declared && !mentions(this.directory, this.readsTofu, /variable/)) return Promise.resolve([]);
    const { attributeOf, HclModule } =
      require('../../frontend/hcl/module') as typeof import('../../frontend/hcl/module');
    return (this.declared ??= HclModule.read(this.directory, this.readsTofu, 'variable').then((module) =>
      module.all('variable').map((block) => ({
        name: block.labels.join(),
        isRequired: attributeOf(block, 'default') === undefined,
        isSensitive: attributeOf(block, 'sensitive')?.literal() === 'true',
        isComplex: !/^"?(string|number|bool)"?$/.test(attributeOf(block, 'type')?.text ?? 'string'),
        source: `${portablePath(projectDirectory(), block.file)}:${block.line}`,
      })),
    ));
  }

  /** Once it has been initialised, the engine itself says when that is needed again. */
  initFingerprint(): string | undefined {
    return fs.existsSync(path.resolve(this.directory, process.env.TF_DATA_DIR ?? '.terraform')) ? '' : undefined;
  }

  assertUnchanged(): void {
    // The files are the user's, and each plan shows what they say then.
  }

  sourceOf({ file, line }: EngineProblem): string | undefined {
    return file && `${portablePath(projectDirectory(), path.resolve(this.directory, file))}:${line ?? 1}`;
  }
}
