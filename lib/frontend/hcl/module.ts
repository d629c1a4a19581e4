import { readJsonFile, readNativeFile, type Attribute, type HclBlock } from './files';
import { configurationFiles, OVERRIDE, textOf } from './folder';
import { loadParser, type Parse } from './parser';

const PREFIXES: Readonly<Record<string, string>> = { resource: '', variable: 'var.' };

/** A deploy reads the same files for their variables, and again in each round. */
const parsed = new Map<string, { text: string; blocks: HclBlock[] }>();

function blocksIn(file: string, text: string, parse: Parse): HclBlock[] {
  const earlier = parsed.get(file);
  if (earlier?.text === text) return earlier.blocks;
  const blocks = (file.endsWith('.json') ? readJsonFile : readNativeFile)(file, text, parse);
  parsed.set(file, { text, blocks });
  return blocks;
}

export const addressOf = ({ type, labels }: HclBlock): string => (PREFIXES[type] ?? `${type}.`) + labels.join('.');

export const attributeOf = (block: HclBlock | undefined, name: string): Attribute | undefined =>
  block?.mayHave(name) ? block.attributes.findLast((one) => one.name === name) : undefined;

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
      const text = textOf(file);
      return text.includes(mentioning) ? blocksIn(file, text, parse) : [];
    });
    for (const block of this.blocks) {
      if (block.type === 'locals') for (const local of block.attributes) this.locals.set(local.name, local);
      const original = block.labels.length > 0 && OVERRIDE.test(block.file) ? this.find(addressOf(block)) : undefined;
      this.byAddress.set(
        addressOf(block),
        original
          ? { ...original, mayHave: () => true, attributes: [...original.attributes, ...block.attributes] }
          : block,
      );
    }
  }

  /** By an address such as `aws_vpc.main`, `data.aws_ami.a`, `module.a`, `var.a` or `output.a`, with its overrides. */
  find(address: string): HclBlock | undefined {
    return this.byAddress.get(address);
  }

  all(type: string): HclBlock[] {
    return type === 'import' || type === 'removed'
      ? this.blocks.filter((block) => block.type === type)
      : [...this.byAddress.values()].filter((block) => block.type === type);
  }

  local(name: string): Attribute | undefined {
    return this.locals.get(name);
  }
}
