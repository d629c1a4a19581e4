import { blockNamed, headOf, homeOf, isSizedByCount, type Block, type Program, type Repeat } from './program';

export type Key = string | number;

/** What the model says of one instance. Addresses here leave out the suffix of a moved block. */
export interface Instance {
  address: string;
  block: string;
  /** One for each repeat around it, outermost first. */
  keys: Key[];
  items: string[];
  /** The instances that its count, its arguments and its `depends_on` refer to. */
  uses: string[];
  /** Those of them that its own count is made from. */
  sources: string[];
  /** What ends it: a new `id` of another instance, a change to its `output`, or either by `replace_triggered_by`. */
  triggers: Trigger[];
}

export interface Trigger {
  address: string;
  block: string;
  on: 'id' | 'output' | 'lifecycle';
}

type IdOf = (address: string) => string;

/** Works out every instance of a program, with no engine and no part of the library. */
export function instancesOf(program: Program, idOf: IdOf): Instance[] {
  const instances: Instance[] = [];
  const allOf = (name: string) => instances.filter((instance) => instance.block === name);

  for (const block of program.blocks) {
    for (const outer of block.parent ? allOf(block.parent) : [undefined]) {
      const reach = (name: string) => (outer?.block === name ? [outer] : allOf(name));
      const uses = block.uses.flatMap((use) => {
        const used = blockNamed(program, use.block);
        const names = use.reads === 'size' && isSizedByCount(program, used) ? used.repeat!.sources : [use.block];
        return names.flatMap(reach).map(({ address }) => address);
      });
      const triggers = block.uses.flatMap(({ block: name, how, reads }) => {
        if (how === 'replace_triggered_by') return triggersOn(reach(name), 'lifecycle');
        return how === 'trigger' && reads !== 'size' ? triggersOn(reach(name), reads === 'id' ? 'id' : 'output') : [];
      });

      const { repeat } = block;
      const entries = repeat ? entriesOf(repeat, repeat.sources.flatMap(reach), idOf) : [{ key: undefined, from: [] }];
      for (const { key, from } of entries) {
        const keys = [...(outer?.keys ?? []), ...(key === undefined ? [] : [key])];
        const sources = from.map(({ address }) => address);
        instances.push({
          address: addressOf(program, block, keys),
          block: block.name,
          keys,
          items: repeat?.entries?.[key!] ?? block.items ?? [],
          uses: [...new Set([...sources, ...uses])],
          sources,
          triggers: [...triggers, ...triggersOfRepeat(block, from)],
        });
      }
    }
  }
  return instances;
}

function entriesOf(repeat: Repeat, sources: Instance[], idOf: IdOf): { key: Key; from: Instance[] }[] {
  const items = [...new Set(sources.flatMap((source) => source.items))];
  const keyed = (keys: Key[]) => keys.map((key) => ({ key, from: sources }));
  switch (repeat.kind) {
    case 'count':
    case 'element':
    case 'indexes':
      return keyed([...items.keys()]);
    case 'when':
      return keyed(items.length > 1 ? [0] : []);
    case 'sized':
      return keyed([...sources.keys()]);
    case 'set':
    case 'map':
      return keyed(items);
    case 'ids':
      return sources.map((source) => ({ key: idOf(source.address), from: [source] }));
    case 'prefixed':
      return keyed(items.map((item) => `${idOf(sources[0]!.address)}-${item}`));
    case 'static':
      return keyed(Object.keys(repeat.entries!));
  }
}

const triggersOn = (instances: Instance[], on: Trigger['on']) =>
  instances.map(({ address, block }) => ({ address, block, on }));

function triggersOfRepeat({ repeat, itemReplaces }: Block, from: Instance[]) {
  const kind = repeat?.kind;
  if (kind === 'ids' || kind === 'prefixed') return triggersOn(from, 'id');
  const isItemLate = kind === 'count' || kind === 'element';
  return itemReplaces && isItemLate ? triggersOn(from, 'output') : [];
}

function addressOf(program: Program, block: Block, keys: Key[]) {
  const head = headOf(program, block);
  const index = (own: Key[]) =>
    own.length === 0 ? '' : `[${JSON.stringify(own.length > 1 ? own.join('/') : own[0])}]`;
  return [
    ...homeOf(program, block).map((name) => `module.${name}`),
    ...(head.asModule ? [`module.${head.name}${index(keys.slice(0, 1))}`] : []),
    `terraform_data.${block.name}${index(keys.slice(head.asModule ? 1 : 0))}`,
  ].join('.');
}
