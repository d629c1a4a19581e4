import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { shownPath } from '../../diagnostics/project';
import { ASSET_LIST_FILE, PLANNED_ASSETS_VARIABLE } from '../../manifest/assets/record';

/** Runs the app with the assets that the saved round `plan` was made with, in place of what their sources hold now. */
export async function withPlannedAssets<Result>(
  plan: string | undefined,
  env: NodeJS.ProcessEnv,
  run: (env: NodeJS.ProcessEnv) => Promise<Result>,
): Promise<Result> {
  if (plan === undefined) return run(env);
  const { openSavedRounds } =
    require('../../deploy/runner/saved-rounds-file') as typeof import('../../deploy/runner/saved-rounds-file');
  const { assets } = openSavedRounds(plan);
  if (!assets) return run(env);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-'));
  try {
    const file = path.join(folder, ASSET_LIST_FILE);
    fs.writeFileSync(file, JSON.stringify(assets.records));
    return await run({ ...env, [PLANNED_ASSETS_VARIABLE]: file });
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** For a folder that was synthesized earlier. The engine would miss a file only in the middle of an apply. */
export function checkAssetsIn(directory: string): void {
  const listFile = path.join(directory, ASSET_LIST_FILE);
  if (!fs.existsSync(listFile)) return;
  const { readAssetList } = require('../../manifest/assets/list') as typeof import('../../manifest/assets/list');
  const { isInPlace } = require('../../manifest/assets/update') as typeof import('../../manifest/assets/update');
  const fix = 'Copy the whole folder, hidden files included, or synthesize it again.';
  const records = readAssetList(directory);
  if (!records) throw new StagecraftError([error(shownPath(listFile), 'This is not a valid list of assets.', fix)]);
  const problems = records.flatMap(({ construct, files }) => {
    const wrong = files.find((file) => !isInPlace(directory, file));
    const shown = wrong && shownPath(path.join(directory, wrong.path));
    return shown ? [error(shown, `This file of the asset "${construct}" is missing or was changed.`, fix)] : [];
  });
  if (problems.length > 0) throw new StagecraftError(problems);
}
