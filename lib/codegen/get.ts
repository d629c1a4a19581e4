import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Diagnostic } from '../diagnostics/diagnostic';
import { projectDirectory } from '../diagnostics/project';
import type { Engine } from '../engine/engine';
import { removeIfEmpty, replaceFiles } from '../manifest/replace-files';
import { fetchModule, fetchSchema } from './fetch';
import { filterOf } from './filter';
import { digestOf } from './modules/configuration';
import { Copies } from './modules/copies';
import { openModule } from './modules/open';
import { OutputTypes } from './modules/output-types';
import type { GeneratedFile } from './providers';
import { COPIES, GENERATED_FOLDER, GENERATOR, originOf, readRecords, RECORD_FILE, recordNameOf } from './records';
import type { Records, Written } from './records';
import { Schemas } from './schemas';
import type { ModuleSetting, ProviderSetting } from './settings';

export interface GetRequest {
  readonly providers: readonly ProviderSetting[];
  readonly modules: readonly ModuleSetting[];
  /** The package's, since another version may write other code. */
  readonly version: string;
  readonly force: boolean;
  /** Called only if something must be fetched. */
  readonly engine: () => Promise<Engine>;
  readonly onProgress: (name: string, step: string, done?: number, total?: number) => void;
  readonly onWarning: (warning: Diagnostic) => void;
  /** Called with the files of each provider that is written. */
  readonly onProvider?: (setting: ProviderSetting, files: readonly GeneratedFile[]) => void;
}

export interface Generated {
  readonly name: string;
  readonly files: number;
  readonly changed: boolean;
}

/** Writes the classes and the copies of what has changed. Nothing is replaced until all is ready, and only its own files are removed. */
export async function get(request: GetRequest): Promise<Generated[]> {
  const folder = path.join(projectDirectory(), GENERATED_FOLDER);
  const recordFile = path.join(projectDirectory(), RECORD_FILE);
  const before = readRecords();
  const after: Records = {};
  const texts = new Map<string, string>();
  const results: Generated[] = [];
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-get-'));

  const schemas = new Schemas(request.providers, async (setting) => {
    request.onProgress(setting.name, 'installing, and reading the schema');
    return fetchSchema(await request.engine(), scratch, setting);
  });
  const copies = new Copies(path.join(scratch, 'copies'), request.force, async (wanted) =>
    fetchModule(await request.engine(), scratch, wanted),
  );

  const fingerprint = (inputs: unknown): string => digestOf([request.version, GENERATOR, inputs]);

  /** The last run's record, if that still holds. */
  function current(name: string, from: string): Written | undefined {
    const known = request.force ? undefined : before[name];
    return known?.from === from && known.files.every((file) => fs.existsSync(path.join(folder, file)))
      ? known
      : undefined;
  }

  function report(name: string, record: Written, changed: boolean): void {
    after[name] = record;
    results.push({ name, files: record.files.length, changed });
  }

  async function updateProvider(setting: ProviderSetting): Promise<void> {
    const from = fingerprint({ ...setting, place: '' });
    const origin = originOf(setting);
    const known = current(setting.name, from);
    if (known) {
      report(setting.name, { ...known, origin }, false);
      return;
    }
    const schema = await schemas.ofListed(setting);
    const { providerFiles } = require('./providers') as typeof import('./providers');
    const files = providerFiles(setting, schema, filterOf(setting, schema));
    request.onProvider?.(setting, files);
    for (const [done, file] of files.entries()) {
      texts.set(path.join(folder, file.path), file.print());
      request.onProgress(setting.name, 'writing', done + 1, files.length);
      await yieldToEvents();
    }
    report(setting.name, { from, origin, files: files.map((file) => file.path) }, true);
  }

  async function updateModule(setting: ModuleSetting): Promise<void> {
    const name = recordNameOf(setting);
    const { module, digests, localFolders, warnings } = await openModule(setting, copies, () =>
      request.onProgress(name, 'installing'),
    );
    const outputTypes = new OutputTypes(setting, module, schemas);
    const from = fingerprint([{ ...setting, place: '' }, digests, outputTypes.listedVersions()]);
    const origin = originOf(setting, localFolders);
    const known = current(name, from);
    if (known && !(await outputTypes.fetchAny(known.untyped ?? {}))) report(name, { ...known, origin }, false);
    else {
      const { types, untyped } = await outputTypes.infer();
      const { moduleFile } = require('./modules/class') as typeof import('./modules/class');
      texts.set(path.join(folder, `${name}.ts`), moduleFile(setting, module, types));
      report(name, { from, origin, files: [`${name}.ts`], untyped }, true);
    }
    [...warnings, ...outputTypes.warningsAbout(after[name]?.untyped ?? {})].forEach(request.onWarning);
  }

  function updateCopies(): void {
    const files = [...copies.files()].map(([file, text]) => [`${COPIES}/${file}`, text] as const);
    if (files.length === 0) return;
    const changed = request.force || files.some(([file, text]) => !holds(path.join(folder, file), text));
    if (changed) for (const [file, text] of files) texts.set(path.join(folder, file), text);
    report(COPIES, { from: '', files: files.map(([file]) => file) }, changed);
  }

  try {
    for (const setting of request.providers) await updateProvider(setting);
    for (const setting of request.modules) await updateModule(setting);
    updateCopies();
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }

  if (texts.size > 0 || JSON.stringify(before) !== JSON.stringify(after)) {
    replaceFiles(texts.set(recordFile, `${JSON.stringify(after, undefined, 2)}\n`));
    removeStale(folder, before, after);
  }
  return results;
}

const holds = (file: string, text: string): boolean => fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text;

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
  const parents = new Set(stale.map((file) => path.dirname(file)));
  for (const parent of parents) if (parent !== folder) parents.add(path.dirname(parent));
  [...parents].sort().reverse().forEach(removeIfEmpty);
}
