/** `ts-modules` is a TypeScript app that calls HCL modules. */
export type Form = 'ts' | 'root' | 'modules' | 'ts-modules';

/** How each kind of repeat is written, and what its instances are made from. All but `static` are late. */
export const REPEATS = {
  /** One for each item of the source, read as `items[count.index]`. */
  count: 'count',
  /** The same, read as `element(items, count.index)`, which wraps. */
  element: 'count',
  /** The same, reading only the index. */
  indexes: 'count',
  /** One if the source has more than one item. */
  when: 'count',
  /** One for each distinct id of another repeat. */
  sized: 'count',
  /** Keyed by the items of the source. */
  set: 'for_each',
  /** The same, with values that differ from the keys. */
  map: 'for_each',
  /** Keyed by the ids of the sources. */
  ids: 'for_each',
  /** Keyed by the source's id and an item. */
  prefixed: 'for_each',
  /** Keyed by `entries`, each of which gives its instance items of its own. */
  static: 'for_each',
} as const;

export interface Repeat {
  kind: keyof typeof REPEATS;
  sources: string[];
  entries?: Record<string, string[]>;
}

/** A child reads its parent's matching instance. Any other use of a repeat reads all of its instances. */
export interface Use {
  block: string;
  how: 'input' | 'trigger' | 'depends_on' | 'replace_triggered_by';
  reads: 'id' | 'note' | 'size';
}

/** One `terraform_data`. It refers only to the blocks before it. */
export interface Block {
  name: string;
  /** The repeated block that this one follows directly, and shares a repeat with. With a `repeat`, it is nested. */
  parent?: string;
  repeat?: Repeat;
  /** What it gives to the repeats whose source it is. */
  items?: string[];
  /** A new number updates it. */
  note: number;
  /** A new number replaces it. */
  version: number;
  uses: Use[];
  /** An instance is replaced when its item changes. */
  itemReplaces?: boolean;
  createBeforeDestroy?: boolean;
  /** It has a new name, and a `moved` block. */
  moved?: boolean;
  hasOutput?: boolean;
  /** An index of `HOMES`, which never falls from one block to the next. */
  home: number;
  /** The repeat is on a module call, which holds this block and its children. */
  asModule?: boolean;
}

export interface Program {
  form: Form;
  blocks: Block[];
  /** The block with `prevent_destroy`. */
  protected?: string;
  /** A provisioner fails the creation of the instance with this item, or else of all the block's instances. */
  failing?: { block: string; item?: string };
}

export type ModulePath = readonly string[];

/** The root comes twice, since a TypeScript app cannot pass a module anything made from that module's outputs. */
export const HOMES: readonly ModulePath[] = [[], ['app'], ['app', 'core'], ['edge'], []];
export const MOVED_SUFFIX = '_moved';

export const isApp = (form: Form) => form === 'ts' || form === 'ts-modules';
export const hasModules = (form: Form) => form === 'modules' || form === 'ts-modules';
export const isSingle = (block: Block) => !block.repeat && !block.parent;
export const hasLateRepeat = (block: Block) => block.repeat !== undefined && block.repeat.kind !== 'static';
export const hasItems = (block: Block) => block.items !== undefined || block.repeat?.kind === 'static';
export const isSamePath = (one: ModulePath, other: ModulePath) => one.join() === other.join();

export const findBlock = (program: Program, name: string) => program.blocks.find((block) => block.name === name);
export const blockNamed = (program: Program, name: string) => findBlock(program, name)!;
export const headOf = (program: Program, block: Block) => (block.parent ? blockNamed(program, block.parent) : block);
export const childrenOf = (program: Program, head: Block) => program.blocks.filter((one) => one.parent === head.name);
export const homeOf = (program: Program, block: Block) => HOMES[headOf(program, block).home]!;

/** The module in which the block's resource stands. */
export function moduleOf(program: Program, block: Block): ModulePath {
  const head = headOf(program, block);
  return [...homeOf(program, block), ...(head.asModule ? [head.name] : [])];
}

/** In an app, a repeat's `length` is its count, and so depends on the count's sources and not on the instances. */
export const isSizedByCount = (program: Program, block: Block) =>
  isApp(program.form) && homeOf(program, block).length === 0;

function dependenciesOf(block: Block) {
  return [
    ...(block.parent ? [block.parent] : []),
    ...(block.repeat?.sources ?? []),
    ...block.uses.map((use) => use.block),
  ];
}

/** The blocks that must be applied before the instances of this one are known. */
export function awaitedBy(program: Program, block: Block) {
  const awaited = new Set([block, headOf(program, block)].flatMap((one) => one.repeat?.sources ?? []));
  for (const name of awaited) for (const next of dependenciesOf(blockNamed(program, name))) awaited.add(next);
  return awaited;
}

/** The stages of a first deploy. */
export function stagesOf(program: Program) {
  const stages = new Map<string, number>();
  for (const block of program.blocks) {
    const after = (block.repeat?.sources ?? []).map((name) => stages.get(name)! + 1);
    stages.set(block.name, Math.max(1, ...after, ...dependenciesOf(block).map((name) => stages.get(name)!)));
  }
  return Math.max(1, ...stages.values());
}
