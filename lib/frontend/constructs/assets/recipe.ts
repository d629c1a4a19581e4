import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { projectDirectory, shownPath } from '../../../diagnostics/project';
import { ContentChanged, contentOf, measure } from '../../../manifest/assets/bytes';
import { readAssetList } from '../../../manifest/assets/list';
import { ASSET_FOLDER, PLANNED_ASSETS_VARIABLE } from '../../../manifest/assets/record';
import type { AssetFile, AssetRecipe, AssetRecord, SourceFile } from '../../../manifest/assets/record';
import { ZIP_FORMAT, zipOf } from '../../../manifest/assets/zip';
import type { Report } from '../problems';
import { rememberForSimulation } from './in-memory';
import { findSources, Unusable, type AssetRequest, type FoundFile } from './sources';

/** A larger zip needs the Zip64 extension, which not every reader has. The room below 4 GiB is for the headers. */
const ZIP_LIMITS = { files: 65_534, bytes: 4e9 };

/** Reads an asset's files and hashes them. It writes nothing. */
export function recipeFor(request: AssetRequest, site: string | undefined, report: Report): AssetRecipe | undefined {
  const { construct, zip } = request;
  // A saved round has its own bytes, so the source may have changed, or not have been built in this checkout.
  const planned = plannedAssets().find((record) => record.construct === construct);
  if (planned) return { record: planned, site, zip };
  try {
    const recipe = { ...read(request), site, zip };
    rememberForSimulation(recipe);
    return recipe;
  } catch (thrown) {
    const { message, fix } = asUnusable(thrown);
    report(`The asset "${construct}" ${message}`, fix);
    return undefined;
  }
}

function plannedAssets(): readonly AssetRecord[] {
  const file = process.env[PLANNED_ASSETS_VARIABLE];
  return file ? (JSON.parse(fs.readFileSync(file, 'utf8')) as AssetRecord[]) : [];
}

function read(request: AssetRequest): Pick<AssetRecipe, 'record' | 'sources'> {
  const { construct, zip, ignore, outdir } = request;
  const { isFolder, files: found } = findSources(request);
  if (zip) checkZipLimits(found);
  const sources = found.map((source) => ({ ...source, ...measure(contentOf(source.file)) }));
  const listing = sources.map(({ name, executable, sha256 }) => [name, executable, sha256]);
  const id = createHash('sha256')
    .update(JSON.stringify([zip && ZIP_FORMAT, listing]))
    .digest('hex');
  const home = `${ASSET_FOLDER}/${id}`;
  const files = zip
    ? [zipFile(`${home}.zip`, sources, outdir)]
    : sources.map(({ name, sha256, size, executable }) => ({ path: `${home}/${name}`, sha256, size, executable }));
  const whole = (zip || !isFolder ? files[0] : undefined) ?? { path: home, sha256: id };
  const source = shownPath(path.resolve(projectDirectory(), request.path));
  return { record: { construct, source, ignore, id, path: whole.path, sha256: whole.sha256, files }, sources };
}

/** Zipping takes many times longer than hashing, so the hash of a zip that is in the output already is used again. */
function zipFile(target: string, sources: readonly SourceFile[], outdir: string | undefined): AssetFile {
  const earlier = outdir === undefined ? undefined : readAssetList(outdir)?.find((record) => record.path === target);
  return earlier?.files[0] ?? { path: target, ...measure(zipOf(sources)), executable: false };
}

function checkZipLimits(files: readonly FoundFile[]): void {
  const fix = 'Leave some out with ignore, split it into several assets, or copy it without zip.';
  const count = (number: number): string => number.toLocaleString('en');
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (files.length > ZIP_LIMITS.files)
    throw new Unusable(`has ${count(files.length)} files, and a zip holds at most ${count(ZIP_LIMITS.files)}.`, fix);
  if (bytes > ZIP_LIMITS.bytes)
    throw new Unusable(`has ${count(bytes)} bytes, and a zip holds at most ${count(ZIP_LIMITS.bytes)}.`, fix);
}

function asUnusable(thrown: unknown): Unusable {
  if (thrown instanceof Unusable) return thrown;
  if (thrown instanceof ContentChanged) {
    const fix = 'Finish building its files before new Asset(), and run again.';
    return new Unusable(`has ${shownPath(thrown.file)}, which changed while it was being read.`, fix);
  }
  const { syscall, code = 'unknown', path: file } = thrown as NodeJS.ErrnoException;
  if (!syscall) throw thrown;
  const what = file === undefined ? 'one of its files' : shownPath(file);
  return new Unusable(`cannot read ${what} (${code}).`, 'Make it readable, or leave it out with ignore.');
}
