import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { projectDirectory } from '../diagnostics/project';
import type { Engine } from '../engine/engine';
import { configurationFiles, holdsModule } from '../frontend/hcl/read/folder';
import { lowerRoot } from '../frontend/hcl/root';
import { removeIfEmpty, replaceFiles } from '../manifest/replace-files';
import { fetchModule, fetchSchema } from './fetch';
import type { GeneratedFile } from './providers';
import type { ProviderJson } from './schema';
import { isLocalSource, patternOf, type ModuleSetting, type ProviderSetting } from './settings';

export const GENERATED_FOLDER = '.gen';
const RECORD_FILE = 'generated.json';

export interface GetRequest {
  readonly providers: readonly ProviderSetting[];
  readonly modules: readonly ModuleSetting[];
  /** The package's, since another version may write other code. */
  readonly version: string;
  readonly force: boolean;
  /** Called only if something must be fetched. */
  readonly engine: () => Promise<Engine>;
  readonly onProgress: (name: string, step: string, done?: number, total?: number) => void;
}

export interface Generated {
  readonly name: string;
  readonly files: number;
  readonly changed: boolean;
}

/** What the last run wrote, and from what, by provider or module. */
type Records = Record<string, { readonly from: string; readonly files: readonly string[] } | undefined>;

/** Writes the classes of what has changed. Nothing is replaced until all is ready, and only its own files are removed. */
export async function get(request: GetRequest): Promise<Generated[]> {
  const folder = path.join(projectDirectory(), GENERATED_FOLDER);
  const recordFile = path.join(folder, RECORD_FILE);
  const before = readRecords(recordFile);
  const after: Records = {};
  const texts = new Map<string, string>();
  const results: Generated[] = [];
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-get-'));

  async function update(name: string, inputs: unknown, make: () => Promise<GeneratedFile[]>): Promise<void> {
    const from = createHash('sha256')
      .update(JSON.stringify([request.version, inputs]))
      .digest('hex');
    const known = before[name];
    const changed =
      request.force || known?.from !== from || !known.files.every((file) => fs.existsSync(path.join(folder, file)));
    const files = changed ? await make() : [];
    for (const [done, file] of files.entries()) {
      texts.set(path.join(folder, file.path), file.print());
      request.onProgress(name, 'writing', done + 1, files.length);
      await yieldToEvents();
    }
    const record = changed ? { from, files: files.map((file) => file.path) } : known;
    after[name] = record;
    results.push({ name, files: record.files.length, changed });
  }

  try {
    for (const setting of request.providers) {
      await update(setting.name, { ...setting, place: '' }, async () => {
        request.onProgress(setting.name, 'installing, and reading the schema');
        const schema = await fetchSchema(await request.engine(), scratch, setting);
        return (require('./providers') as typeof import('./providers')).providerFiles(
          setting,
          schema,
          filterOf(setting, schema),
        );
      });
    }
    for (const setting of request.modules) {
      const local = isLocalSource(setting.source) ? localModule(setting) : undefined;
      const contents = local && configurationFiles(local, true).map((file) => fs.readFileSync(file, 'utf8'));
      await update(`modules/${setting.name}`, [{ ...setting, place: '' }, contents], async () => {
        request.onProgress(`modules/${setting.name}`, 'reading');
        const found = local ?? (await fetchModule(await request.engine(), scratch, setting));
        const [module] = lowerRoot(found, { readsTofu: true }).stacks;
        if (!module) return [];
        return [
          {
            path: `modules/${setting.name}.ts`,
            print: () => (require('./modules') as typeof import('./modules')).moduleFile(setting, module),
          },
        ];
      });
    }
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }

  if (texts.size > 0 || JSON.stringify(before) !== JSON.stringify(after)) {
    replaceFiles(texts.set(recordFile, `${JSON.stringify(after, undefined, 2)}\n`));
    removeStale(folder, before, after);
  }
  return results;
}

/** A record that cannot be read only means that all is generated again. */
function readRecords(file: string): Records {
  try {
    const records = Object.entries(JSON.parse(fs.readFileSync(file, 'utf8')) as Records);
    return Object.fromEntries(records.filter(([, record]) => record?.files.every((one) => typeof one === 'string')));
  } catch {
    return {};
  }
}

function removeStale(folder: string, before: Records, after: Records): void {
  const filesOf = (records: Records): string[] =>
    Object.values(records)
      .flatMap((record) => record?.files ?? [])
      .map((file) => path.join(folder, file));
  const kept = new Set(filesOf(after));
  const stale = filesOf(before).filter(
    (file) => !kept.has(file) && file.startsWith(folder + path.sep) && fs.existsSync(file),
  );
  for (const file of stale) fs.unlinkSync(file);
  [...new Set(stale.map((file) => path.dirname(file)))].sort().reverse().forEach(removeIfEmpty);
}

function localModule({ source, place }: ModuleSetting): string {
  const folder = path.resolve(projectDirectory(), source);
  if (holdsModule(folder)) return folder;
  throw new StagecraftError([
    error(place, `There is no module in ${source}.`, 'Give the folder of its .tf files, from that of cdk.json.'),
  ]);
}

function filterOf({ types, source, place }: ProviderSetting, schema: ProviderJson): (type: string) => boolean {
  if (!types) return () => true;
  const all = [
    ...Object.keys(schema.resource_schemas ?? {}),
    ...Object.keys(schema.data_source_schemas ?? {}).map((type) => `data.${type}`),
  ];
  const unknown = types.filter((type) => !all.some((one) => patternOf(type).test(one)));
  if (unknown.length > 0) {
    const { closest } = require('fastest-levenshtein') as typeof import('fastest-levenshtein');
    throw new StagecraftError(
      unknown.map((type) =>
        error(
          place,
          `${source} has no type "${type}".`,
          all.length > 0 ? `Did you mean "${closest(type, all)}"?` : 'Remove it.',
        ),
      ),
    );
  }
  const patterns = types.map(patternOf);
  return (type) => patterns.some((pattern) => pattern.test(type));
}
