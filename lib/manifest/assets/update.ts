import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { shownPath } from '../../diagnostics/project';
import { removeIfEmpty, type Content } from '../replace-files';
import { checked, ContentChanged, holdsBytes, isExecutable, modeOf, writeBytes, type Producer } from './bytes';
import { assetListText, readAssetList } from './list';
import { ASSET_FOLDER, ASSET_LIST_FILE, type AssetFile, type AssetRecipe, type AssetRecord } from './record';
import { zipOf } from './zip';

export interface AssetUpdate {
  /** To write before any configuration that names them. */
  readonly changed: ReadonlyMap<string, Content>;
  /** To call once no configuration names the earlier assets. */
  removeStale(): void;
}

/** What brings the output folder's assets up to date. Undefined if their list is not one that Stagecraft wrote. */
export function assetUpdate(directory: string, recipes: readonly AssetRecipe[]): AssetUpdate | undefined {
  const previous = readAssetList(directory);
  if (!previous) return undefined;
  const changed = new Map<string, Content>();
  for (const recipe of recipes) {
    const { record, zip, sources } = recipe;
    record.files.forEach((file, at) => {
      const target = path.join(directory, file.path);
      const source = sources?.[at];
      if (!source || changed.has(target) || isInPlace(directory, file)) return;
      const produce = zip ? checked(target, file, zipOf(sources)) : checked(source.file, file);
      changed.set(target, assetContent(directory, file, blaming(recipe, produce)));
    });
  }
  const records = recipes.map(({ record }) => record);
  const listFile = path.join(directory, ASSET_LIST_FILE);
  const text = assetListText(records);
  if (records.length > 0 && text !== assetListText(previous)) changed.set(listFile, text);
  return {
    changed,
    removeStale() {
      const kept = new Set(pathsOf(records));
      for (const stale of pathsOf(previous)) if (!kept.has(stale)) remove(directory, stale);
      if (records.length === 0) fs.rmSync(listFile, { force: true });
    },
  };
}

/** Whether the output folder has these very bytes. It mends the run bit, which a pipeline's artifacts often lose. */
export function isInPlace(directory: string, file: AssetFile): boolean {
  const target = path.join(directory, file.path);
  if (!holdsBytes(target, file)) return false;
  if (isExecutable(fs.statSync(target)) !== file.executable) fs.chmodSync(target, modeOf(file));
  return true;
}

export function assetContent(directory: string, file: AssetFile, produce: Producer): Content {
  // Outside the asset itself, so that what a killed run leaves is never deployed with it.
  const draftFolder = path.join(directory, ASSET_FOLDER);
  return { draftFolder, write: (draft) => writeBytes(draft, modeOf(file), produce) };
}

const pathsOf = (records: readonly AssetRecord[]): string[] =>
  records.flatMap(({ files }) => files.map((file) => file.path));

/** The hash is already in the configuration, so other bytes must not be written under it. */
function blaming({ record, site, sources = [] }: AssetRecipe, produce: Producer): Producer {
  return (sink) => {
    try {
      produce(sink);
    } catch (thrown) {
      const file = thrown instanceof ContentChanged ? thrown.file : (thrown as NodeJS.ErrnoException).path;
      if (!(thrown instanceof ContentChanged) && !sources.some((source) => source.file === file)) throw thrown;
      const message = `${shownPath(file ?? '')} changed while the asset "${record.construct}" was being synthesized.`;
      throw new StagecraftError([error(site, message, 'Finish building its files before new Asset(), and run again.')]);
    }
  };
}

/** With each folder that this leaves empty. */
function remove(directory: string, listed: string): void {
  const file = path.join(directory, listed);
  if (fs.existsSync(file) && fs.lstatSync(file).isFile()) fs.unlinkSync(file);
  for (let folder = path.posix.dirname(listed); folder !== '.'; folder = path.posix.dirname(folder))
    if (fs.existsSync(path.join(directory, folder))) removeIfEmpty(path.join(directory, folder));
}
