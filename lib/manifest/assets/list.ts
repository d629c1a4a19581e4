import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { GENERATED_NOTE } from '../manifest';
import { ASSET_FOLDER, ASSET_LIST_FILE, type AssetRecord } from './record';

const digest = v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/));
/** Files are written and removed at these paths, so none may lead out of the folder of assets. */
const assetPath = v.pipe(
  v.string(),
  v.regex(new RegExp(`^${ASSET_FOLDER}/[0-9a-f]{64}(?:$|\\.zip$|/)`)),
  v.check((text) => !text.split(/[/\\]/).includes('..')),
);
const recordsSchema = v.array(
  v.object({
    construct: v.string(),
    source: v.string(),
    ignore: v.array(v.string()),
    id: digest,
    path: assetPath,
    sha256: digest,
    files: v.array(v.object({ path: assetPath, sha256: digest, size: v.number(), executable: v.boolean() })),
  }),
);
const listSchema = v.object({ '//': v.literal(GENERATED_NOTE), assets: recordsSchema });

export const areAssetRecords = (value: unknown): boolean => v.is(recordsSchema, value);

export const assetListText = (assets: readonly AssetRecord[]): string =>
  `${JSON.stringify({ '//': GENERATED_NOTE, assets }, null, 2)}\n`;

/** The assets of an output folder. Undefined if the list is damaged, or belongs to another program. */
export function readAssetList(directory: string): readonly AssetRecord[] | undefined {
  const file = path.join(directory, ASSET_LIST_FILE);
  if (!fs.existsSync(file)) return [];
  try {
    return v.parse(listSchema, JSON.parse(fs.readFileSync(file, 'utf8'))).assets;
  } catch {
    return undefined;
  }
}
