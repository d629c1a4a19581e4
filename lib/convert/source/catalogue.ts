import fs from 'node:fs';
import path from 'node:path';
import memoize from 'lodash/memoize';
import { typeOfInstance } from '../../codegen/infer/blocks';
import { Inference } from '../../codegen/infer/inference';
import { ANY, STRING, type StaticType } from '../../codegen/infer/types';
import type { GeneratedFile } from '../../codegen/providers';
import { GENERATED_FOLDER, recordNameOf } from '../../codegen/records';
import { fieldsOf, type BlockJson, type Field } from '../../codegen/schema';
import { canonicalSource } from '../../codegen/schemas';
import { nameOf, type ModuleSetting, type ProviderSetting } from '../../codegen/settings';
import { className, Namer } from '../../codegen/spelling';
import { portablePath, projectDirectory } from '../../diagnostics/project';
import type { Site } from '../../diagnostics/site';
import { textOf } from '../../frontend/hcl/lower/settings';
import { readFile } from '../../frontend/hcl/read/file';
import { isLocalSource } from '../../frontend/hcl/read/folder';
import { reject } from '../../frontend/hcl/read/syntax';
import { providerNameOf, requirementFor } from '../../frontend/hcl/requirements';
import { satisfies } from '../../program/constraints';
import type { BlockRecord, ProviderRecord } from '../../program/program';
import type { Draft } from '../../program/records';
import type { Folder, Folders } from './folder';
import type { Inlining } from './inlining';

export const LOCK_FILE = '.terraform.lock.hcl';
const BUILT_IN = 'terraform.io/builtin/terraform';

export interface GeneratedClass {
  readonly name: string;
  /** From the project's folder, with no extension. */
  readonly file: string;
  /** Undefined for a module. */
  readonly fields?: ReadonlyMap<string, Field>;
}

type Listed = Draft<ProviderSetting> & { types: string[] };

const typeKeyOf = ({ kind, mode, type }: BlockRecord): string => (kind === 'data' ? `${mode ?? kind}.${type}` : type);
export const fieldsByName = memoize((fields: readonly Field[]) => new Map(fields.map((field) => [field.name, field])));

/** The providers and the modules that the project lists in `cdk.json`, and the classes that are generated for them. */
export class Catalogue {
  readonly providers = new Map<string, Listed>();
  readonly modules = new Map<string, ModuleSetting>();
  readonly inference: Inference = new Inference((block) => this.typeOfInstance(block));
  private readonly classes = new Map<string, GeneratedClass & { readonly block: BlockJson }>();
  private readonly moduleNames = new Namer([], '-');

  constructor(
    private readonly folders: Folders,
    inlining: Inlining,
    root: string,
  ) {
    for (const { directory = '', providers, blocks, checks = [], caller } of inlining.modules()) {
      const folder = folders.at(directory);
      const [settings] = folder.blocksOf('terraform');
      for (const name of folder.requirements.keys()) this.list(folder, name, settings?.site ?? caller?.site);
      for (const one of providers) this.list(folder, one.name, one.site, textOf(folders.syntaxOf(one), 'version'));
      for (const block of [...blocks, ...checks.flatMap(({ data }) => data ?? [])]) {
        if (block.call && !inlining.classOf(block)) this.listModule(block);
        const listed = block.call ? undefined : this.list(folder, providerNameOf(folders.syntaxOf(block)), block.site);
        if (listed && !listed.types.includes(typeKeyOf(block))) listed.types.push(typeKeyOf(block));
      }
    }
    this.pin(path.join(root, LOCK_FILE));
  }

  /** To be told of the classes once they are generated. */
  readonly onProvider = ({ name }: ProviderSetting, files: readonly GeneratedFile[]): void => {
    for (const { path: file, declares } of files) {
      if (!declares) continue;
      const { className: own, type = '', block } = declares;
      const generated = { name: own, file: `${GENERATED_FOLDER}/${file.replace(/\.ts$/, '')}` };
      this.classes.set(`${name} ${type}`, { ...generated, block, fields: fieldsByName(fieldsOf(block)) });
    }
  };

  /** Undefined for the engine's own provider. */
  providerOf(owner: BlockRecord | ProviderRecord): ProviderSetting | undefined {
    const folder = this.folders.of(owner);
    const name = owner.kind === 'provider' ? owner.name : providerNameOf(folder.syntaxOf(owner));
    const source = canonicalSource(requirementFor(name, folder.requirements).source);
    const same = [...this.providers.values()].filter((listed) => canonicalSource(listed.source) === source);
    return same.find((listed) => listed.name === name) ?? same[0];
  }

  classOf(owner: BlockRecord | ProviderRecord): (GeneratedClass & { readonly block?: BlockJson }) | undefined {
    if (owner.kind === 'provider' || !owner.call)
      return this.classes.get(
        `${this.providerOf(owner)?.name ?? ''} ${owner.kind === 'provider' ? '' : typeKeyOf(owner)}`,
      );
    const setting = this.moduleOf(owner);
    return setting && { name: className(setting.name, 'module'), file: `${GENERATED_FOLDER}/${recordNameOf(setting)}` };
  }

  moduleOf(call: BlockRecord): ModuleSetting | undefined {
    return this.modules.get(JSON.stringify(this.sourceOf(call)));
  }

  private sourceOf(block: BlockRecord): Pick<ModuleSetting, 'source' | 'version'> {
    const { source = '', version } = block.call ?? {};
    if (!isLocalSource(source)) return { source, version };
    const directory = path.resolve(this.folders.of(block).directory, source.replaceAll('\\', '/'));
    const relative = portablePath(projectDirectory(), directory);
    return { source: relative === '..' ? '../' : relative.startsWith('../') ? relative : `./${relative}`, version };
  }

  private listModule(block: BlockRecord): void {
    const wanted = this.sourceOf(block);
    if (this.moduleOf(block)) return;
    const named = nameOf(
      'module',
      isLocalSource(wanted.source)
        ? `./${path.basename(path.resolve(projectDirectory(), wanted.source))}`
        : wanted.source,
    );
    const name = this.moduleNames.take(/^[a-z]/.test(named) ? named : `module${named}`);
    this.modules.set(JSON.stringify(wanted), { name, ...wanted, place: block.site.source ?? '' });
  }

  private list(folder: Folder, name: string, site: Site | undefined, ownVersion?: string): Listed | undefined {
    const { source, version } = requirementFor(name, folder.requirements);
    if (source === BUILT_IN) return undefined;
    const same = [...this.providers.values()].filter((one) => canonicalSource(one.source) === canonicalSource(source));
    const listed = same.find((one) => one.name === name) ??
      same[0] ?? { name, source, version: undefined, types: [], place: site?.source ?? '' };
    if (this.providers.has(listed.name) && same.length === 0)
      reject(
        site ?? { source: undefined },
        `This cannot be converted: "${name}" is the name of ${source} here, and of another provider elsewhere.`,
        'Convert without --constructs, so that the module keeps its own names.',
      );
    const constraints = [listed.version, version, ownVersion].flatMap((one) => one?.split(',') ?? []);
    listed.version = [...new Set(constraints.map((one) => one.trim()))].join(', ') || undefined;
    this.providers.set(listed.name, listed);
    return listed;
  }

  /** The classes must fit the release that the stack will run, which is the one in the lock file. */
  private pin(lockFile: string): void {
    const locks = fs.existsSync(lockFile) ? readFile(lockFile, 'configuration').blocks : [];
    for (const listed of this.providers.values()) {
      const lock = locks.find(
        ({ labels: [source = ''] }) => canonicalSource(source) === canonicalSource(listed.source),
      );
      const version = textOf(lock, 'version');
      if (version && (!listed.version || satisfies(version, listed.version))) listed.version = version;
    }
  }

  private typeOfInstance(block: BlockRecord): StaticType {
    if (block.type !== 'terraform_data') {
      const schema = this.classOf(block)?.block;
      return schema ? typeOfInstance(schema, undefined) : ANY;
    }
    const input = block.args.get('input');
    const type = input ? this.inference.typeOf(input) : ANY;
    const attributes = { id: { type: STRING }, input: { type }, output: { type } };
    return { kind: 'object', attributes: new Map(Object.entries(attributes)), isOpen: true };
  }
}
