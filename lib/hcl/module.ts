import fs from 'node:fs';
import path from 'node:path';
import { readJsonFile, readNativeFile, type Attribute, type HclBlock } from './files';
import { loadParser, type Parse } from './parser';

const CONFIGURATION = /^[^.].*\.(tf|tofu)(\.json)?$/;
const OVERRIDE = /(^|_)override\.(tf|tofu)(\.json)?$/;
const PREFIXES: Readonly<Record<string, string>> = { resource: '', variable: 'var.' };

/** The files that the engine reads, overrides last. OpenTofu takes a `.tofu` file in place of a `.tf` of the same name. */
export function configurationFiles(directory: string, readsTofu: boolean): string[] {
  const all = fs
    .readdirSync(directory)
    .filter((name) => CONFIGURATION.test(name))
    .sort();
  const read = all.filter((name) =>
    /\.tofu(\.json)?$/.test(name) ? readsTofu : !(readsTofu && all.includes(name.replace(/\.tf(\.json)?$/, '.tofu$1'))),
  );
  return [...read.filter((name) => !OVERRIDE.test(name)), ...read.filter((name) => OVERRIDE.test(name))].map((name) =>
    path.join(directory, name),
  );
}

export const addressOf = ({ type, labels }: HclBlock): string => (PREFIXES[type] ?? `${type}.`) + labels.join('.');

export const attributeOf = (block: HclBlock | undefined, name: string): Attribute | undefined =>
  block?.attributes.findLast((one) => one.name === name);

/** The configuration in one folder. */
export class HclModule {
  readonly blocks: readonly HclBlock[];
  private readonly byAddress = new Map<string, HclBlock>();
  private readonly locals = new Map<string, Attribute>();

  /** With `mentioning`, only the files that hold that word are parsed. */
  static async read(directory: string, readsTofu: boolean, mentioning?: string): Promise<HclModule> {
    return new HclModule(directory, readsTofu, await loadParser(), mentioning);
  }

  constructor(
    readonly directory: string,
    readsTofu: boolean,
    parse: Parse,
    mentioning = '',
  ) {
    this.blocks = configurationFiles(directory, readsTofu).flatMap((file) => {
      const text = new TextDecoder().decode(fs.readFileSync(file));
      if (!text.includes(mentioning)) return [];
      return (file.endsWith('.json') ? readJsonFile : readNativeFile)(file, text, parse);
    });
    for (const block of this.blocks) {
      if (block.type === 'locals') for (const local of block.attributes) this.locals.set(local.name, local);
      const original = block.labels.length > 0 && OVERRIDE.test(block.file) ? this.find(addressOf(block)) : undefined;
      this.byAddress.set(
        addressOf(block),
        original ? { ...original, attributes: [...original.attributes, ...block.attributes] } : block,
      );
    }
  }

  /** By an address such as `aws_vpc.main`, `data.aws_ami.a`, `module.a`, `var.a` or `output.a`, with its overrides. */
  find(address: string): HclBlock | undefined {
    return this.byAddress.get(address);
  }

  all(type: string): HclBlock[] {
    return type === 'import'
      ? this.blocks.filter((block) => block.type === type)
      : [...this.byAddress.values()].filter((block) => block.type === type);
  }

  local(name: string): Attribute | undefined {
    return this.locals.get(name);
  }
}

/** The folder of each module that the engine has installed for a root, by its call path, as in `storage.mounts`. */
export function installedModules(root: string): Map<string, string> {
  const file = path.resolve(root, process.env.TF_DATA_DIR ?? '.terraform', 'modules/modules.json');
  const { Modules = [] } = (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {}) as {
    Modules?: { Key: string; Dir: string }[];
  };
  return new Map(Modules.map(({ Key, Dir }) => [Key, path.resolve(root, Dir)]));
}
