import path from 'node:path';
import type { Files } from '../../../expr/eval/files';
import { contentOf } from '../../../manifest/assets/bytes';
import { ASSET_FOLDER, OUTDIR_FROM_STACK, type AssetRecipe } from '../../../manifest/assets/record';
import { zipOf } from '../../../manifest/assets/zip';

/** By id, which stands for the content. So the apps of one test file can share this. */
const recipes = new Map<string, AssetRecipe>();

export function rememberForSimulation(recipe: AssetRecipe): void {
  recipes.set(recipe.record.id, recipe);
}

/** Lets a simulated module read an asset at its `path`, though nothing has been written there. */
export function withAssets(disk: Files): Files {
  return {
    ...disk,
    kindOf(given) {
      const found = find(given);
      if (!found) return disk.kindOf(given);
      if (found.at >= 0) return 'file';
      return found.below.length > 0 ? 'directory' : undefined;
    },
    list(given) {
      const found = find(given);
      return found ? [...new Set(found.below.map((rest) => rest.split('/', 1).join()))] : disk.list(given);
    },
    read(given) {
      const found = find(given);
      if (!found) return disk.read(given);
      const { zip, sources = [] } = found.recipe;
      const source = sources[found.at];
      if (!source) return undefined;
      const chunks: Buffer[] = [];
      (zip ? zipOf(sources) : contentOf(source.file))((chunk) => chunks.push(Buffer.from(chunk)));
      return Buffer.concat(chunks);
    },
  };
}

/** For a path into an asset: which of its files that is, or else what its files have after that path. */
function find(given: string): { recipe: AssetRecipe; at: number; below: string[] } | undefined {
  const normal = path.posix.join(given, '.');
  if (!normal.startsWith(`${OUTDIR_FROM_STACK}${ASSET_FOLDER}/`)) return undefined;
  const wanted = normal.slice(OUTDIR_FROM_STACK.length);
  const recipe = recipes.get(wanted.split(/[/.]/)[1] ?? '');
  if (!recipe) return undefined;
  const paths = recipe.record.files.map((file) => file.path);
  const at = paths.indexOf(wanted);
  const below = at >= 0 ? [] : paths.filter((one) => one.startsWith(`${wanted}/`));
  return { recipe, at, below: below.map((one) => one.slice(wanted.length + 1)) };
}
