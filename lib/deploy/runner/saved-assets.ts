import fs from 'node:fs';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { shownPath } from '../../diagnostics/project';
import { checked, ContentChanged, readRange, type Sink } from '../../manifest/assets/bytes';
import { assetListText, readAssetList } from '../../manifest/assets/list';
import { ASSET_LIST_FILE, type AssetFile, type AssetRecord } from '../../manifest/assets/record';
import { assetContent, isInPlace } from '../../manifest/assets/update';
import { CONFIGURATION_FILE } from '../../manifest/manifest';
import { replaceFiles, type Content } from '../../manifest/replace-files';
import type { Unit } from '../workspace/unit';

export { areAssetRecords } from '../../manifest/assets/list';

export interface SavedAssets {
  /** All of the app's, so that the app can run without their sources. */
  readonly records: readonly AssetRecord[];
  /** Of those whose bytes the file has, in its order. */
  readonly ids: readonly string[];
}

/** A stack may be given an asset's path by a stack that it reads, so those count too. */
export function assetsFor(outdir: string, planned: readonly Unit[], all: readonly Unit[]): SavedAssets | undefined {
  const records = readAssetList(outdir) ?? [];
  if (records.length === 0) return undefined;
  const reached = new Set(planned);
  for (const { dependsOn } of reached) for (const unit of all) if (dependsOn.includes(unit.name)) reached.add(unit);
  const texts = [...reached].map(({ directory }) => fs.readFileSync(path.join(directory, CONFIGURATION_FILE), 'utf8'));
  for (const unit of reached) unit.assertUnchanged();
  const ids = new Set(records.map(({ id }) => id).filter((id) => texts.some((text) => text.includes(id))));
  return { records, ids: [...ids] };
}

const carried = ({ records, ids }: SavedAssets): AssetRecord[] =>
  ids.flatMap((id) => records.find((record) => record.id === id) ?? []);

const filesOf = (assets: SavedAssets): AssetFile[] => carried(assets).flatMap(({ files }) => files);

export const sizeOf = (assets: SavedAssets): number => filesOf(assets).reduce((sum, { size }) => sum + size, 0);

/** Gives the bytes of each file, one after another. */
export function packAssets(assets: SavedAssets, outdir: string, sink: Sink): void {
  for (const file of filesOf(assets)) {
    const source = path.join(outdir, file.path);
    try {
      checked(source, file)(sink);
    } catch (thrown) {
      if (!(thrown instanceof ContentChanged) && fs.existsSync(source)) throw thrown;
      const message = `${shownPath(source)} was changed or removed during this run, by another synth perhaps. Nothing was saved.`;
      throw new StagecraftError([error(undefined, message, 'Run the command again.')]);
    }
  }
}

/** Puts the files where the plan names them. False, with nothing written, if the bytes from `start` on are not theirs. */
export function unpackAssets(assets: SavedAssets, outdir: string, descriptor: number, start: number): boolean {
  const changed = new Map<string, Content>();
  let next = start;
  for (const file of filesOf(assets)) {
    const [target, offset] = [path.join(outdir, file.path), next];
    next += file.size;
    const produce = checked(target, file, (sink) => readRange(descriptor, sink, offset, file.size));
    if (!isInPlace(outdir, file)) changed.set(target, assetContent(outdir, file, produce));
  }
  // Once they are listed, the next synthesis removes those that it does not need.
  const listed = readAssetList(outdir);
  const added = carried(assets).filter(({ id }) => !listed?.some((record) => record.id === id));
  if (listed && added.length > 0) changed.set(path.join(outdir, ASSET_LIST_FILE), assetListText([...listed, ...added]));
  try {
    replaceFiles(changed);
    return true;
  } catch (thrown) {
    if (thrown instanceof ContentChanged) return false;
    throw thrown;
  }
}
