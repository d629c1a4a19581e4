import fs from 'node:fs';
import path from 'node:path';
import { type Diagnostic, error, StagecraftError } from '../diagnostics/diagnostic';
import { portablePath, projectDirectory } from '../diagnostics/project';
import type { WritableAssembly } from './assembly';
import { ASSET_LIST_FILE, type AssetRecipe } from './assets/record';
import type { AssetUpdate } from './assets/update';
import { CONFIGURATION_FILE, GENERATED_NOTE, MANIFEST_FILE, STACK_DIRECTORY } from './manifest';
import { removeIfEmpty, replaceFiles } from './replace-files';
import { refuseNewerVersion } from './version';

const HEAD_BYTES = 256;
const FIRST_COMMENT = /^\s*\{\s*"\/\/"\s*:\s*"([^"]*)"/;

/** Brings the output folder up to date. It replaces and removes only files that Stagecraft wrote. */
export function writeAssembly(assembly: WritableAssembly): void {
  try {
    update(assembly);
  } catch (thrown) {
    const { syscall, message } = thrown as NodeJS.ErrnoException;
    if (!syscall) throw thrown;
    const fix = 'Make it a folder that you can write to, on a disk with room, or choose another with --output.';
    throw new StagecraftError([error(shown(assembly.directory), `Cannot write the output folder: ${message}.`, fix)]);
  }
}

function update({ directory, manifest, configurations, assets = [] }: WritableAssembly): void {
  const assetChanges = changesToAssets(directory, assets);
  const changed = new Map(assetChanges?.changed);
  const refusals: Diagnostic[] = [];
  const current: string[] = [];

  for (const stack of manifest.stacks) {
    const file = path.join(directory, stack.directory, CONFIGURATION_FILE);
    const text = configurations.get(stack.name);
    if (text === undefined) throw new Error(`The assembly has no configuration for the stack ${stack.name}.`);
    current.push(file);
    if (holds(file, text)) continue;
    if (fs.existsSync(file) && !isGenerated(file)) refusals.push(notOurs(file));
    changed.set(file, text);
  }

  const manifestFile = path.join(directory, MANIFEST_FILE);
  const manifestText = `${JSON.stringify(manifest, null, 2)}\n`;
  let previous: readonly string[] | undefined = [];
  if (!holds(manifestFile, manifestText)) {
    if (fs.existsSync(manifestFile)) previous = listedDirectories(manifestFile);
    // Last, so that a manifest never lists a stack that is not there yet.
    changed.set(manifestFile, manifestText);
  }
  if (!previous || refusals.length > 0) {
    throw new StagecraftError(previous ? refusals : [notOurs(manifestFile), ...refusals]);
  }

  replaceFiles(changed);
  removeGone(
    previous.map((listed) => path.join(directory, listed, CONFIGURATION_FILE)),
    current,
  );
  assetChanges?.removeStale();
}

function changesToAssets(directory: string, assets: readonly AssetRecipe[]): AssetUpdate | undefined {
  const listFile = path.join(directory, ASSET_LIST_FILE);
  if (assets.length === 0 && !fs.existsSync(listFile)) return undefined;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- An app with no asset loads no zip library.
  const changes = (require('./assets/update') as typeof import('./assets/update')).assetUpdate(directory, assets);
  if (!changes && assets.length > 0) throw new StagecraftError([notOurs(listFile)]);
  return changes;
}

function removeGone(previous: readonly string[], current: readonly string[]): void {
  // By real path: where case is ignored, a stack renamed from `Web` to `web` still has the same file.
  const kept = new Set(current.map((file) => fs.realpathSync.native(file)));
  for (const file of previous) {
    if (!fs.existsSync(file) || kept.has(fs.realpathSync.native(file)) || !isGenerated(file)) continue;
    fs.unlinkSync(file);
    removeIfEmpty(path.dirname(file));
  }
}

function holds(file: string, text: string): boolean {
  if (!fs.existsSync(file)) return false;
  return fs.statSync(file).size === Buffer.byteLength(text) && fs.readFileSync(file, 'utf8') === text;
}

function isGenerated(file: string): boolean {
  if (!fs.statSync(file).isFile()) return false;
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = fs.openSync(file, 'r');
  try {
    fs.readSync(descriptor, head);
  } finally {
    fs.closeSync(descriptor);
  }
  return FIRST_COMMENT.exec(head.toString())?.[1] === GENERATED_NOTE;
}

/** The stack folders in a manifest, or nothing if the file belongs to another program. */
function listedDirectories(file: string): string[] | undefined {
  const text = fs.readFileSync(file, 'utf8');
  try {
    const { version, stacks } = JSON.parse(text) as { version: unknown; stacks: { directory: string }[] };
    const directories = stacks.map((stack) => stack.directory);
    const isOurs = Number.isInteger(version) && directories.every((listed) => STACK_DIRECTORY.test(listed));
    if (isOurs) refuseNewerVersion(version, shown(file));
    return isOurs ? directories : undefined;
  } catch (thrown) {
    if (StagecraftError.is(thrown)) throw thrown;
    return undefined;
  }
}

function notOurs(file: string): Diagnostic {
  return error(
    shown(file),
    'Synthesis would overwrite this file, which is not one that Stagecraft wrote.',
    'Choose another folder with --output, or move or delete the file if nothing needs it.',
  );
}

function shown(file: string): string {
  return portablePath(projectDirectory(), file);
}
