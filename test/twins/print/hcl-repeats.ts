import type { Instance, Key } from '../model/instances';
import { REPEATS, type Block } from '../model/program';
import { quoted, type Given } from './parts';

export interface HclRepeat extends Given {
  argument: 'count' | 'for_each';
  value: string;
  /** The key of the outermost repeat, inside the block. */
  key: string;
  /** The value of a local with the block's name, which `value` refers to. */
  local?: string;
}

/** Expressions for what the sources give. They are functions because reading may add a variable to the module. */
export interface Sources {
  items(): string;
  ids(): string;
  id(): string;
  note(): string;
}

export const hclObject = (fields: string[][]) =>
  fields.length === 0 ? '{}' : `{ ${fields.map(([name, value]) => `${name} = ${value}`).join(', ')} }`;
export const hclItems = (text: string) => `compact(split(",", ${text}))`;

/** The repeat as a user writes it. */
export function hclRepeat({ name, repeat }: Block, sources: Sources): HclRepeat {
  const count = (value: string, item?: string): HclRepeat => ({ argument: 'count', value, key: 'count.index', item });
  const each = (value: string): HclRepeat => ({ argument: 'for_each', value, key: 'each.key', item: 'each.value' });
  switch (repeat!.kind) {
    case 'count':
      return count(`length(${sources.items()})`, `${sources.items()}[count.index]`);
    case 'element':
      return count(`length(${sources.items()})`, `element(${sources.items()}, count.index)`);
    case 'indexes':
      return count(`length(${sources.items()})`, '"i${count.index}"');
    case 'when':
      return count(`length(${sources.items()}) > 1 ? 1 : 0`);
    case 'sized':
      return count(`length(distinct(${sources.ids()}))`, '"i${count.index}"');
    case 'set':
      return each(`toset(${sources.items()})`);
    case 'map':
      return {
        ...each(`local.${name}`),
        local: `{ for k in ${sources.items()} : k => "\${k}-\${${sources.note()}}" }`,
      };
    case 'ids':
      return each(`toset(${sources.ids()})`);
    case 'prefixed':
      return each(`toset([for item in ${sources.items()} : "\${${sources.id()}}-\${item}"])`);
    case 'static': {
      const entries = Object.entries(repeat!.entries!).map(([key, items]) => [key, quoted(items.join(','))]);
      return { ...each(hclObject(entries)), item: 'each.key', items: 'each.value' };
    }
  }
}

/** A repeat over the items of each instance of `parent`, flattened into one `for_each`. */
export function hclNestedRepeat({ name, repeat }: Block, parent: string): HclRepeat {
  const itemsOf = (instance: string) => hclItems(`${instance}.output.items`);
  const inner = repeat!.kind === 'set' ? itemsOf('one') : `range(length(${itemsOf('one')}))`;
  const pairs = `flatten([for outer, one in ${parent} : [for inner in ${inner} : { outer = outer, inner = inner }]])`;
  const items: Record<string, string> = {
    set: 'each.value.inner',
    indexes: '"i${each.value.inner}"',
    count: `${itemsOf(`${parent}[each.value.outer]`)}[each.value.inner]`,
  };
  return {
    argument: 'for_each',
    value: `local.${name}`,
    local: `{ for pair in ${pairs} : "\${pair.outer}/\${pair.inner}" => pair }`,
    key: 'each.value.outer',
    item: items[repeat!.kind],
  };
}

/**
 * The repeat of the twin. `[known, late][0]` is known while planning, and keeps every dependency of `late`. The
 * values of a map are written out with its keys. `first` is the first block that the repeat is made from.
 */
export function writtenOut(
  block: Block,
  first: Block | undefined,
  real: HclRepeat,
  instances: Instance[],
  isInRepeatedModule: boolean,
) {
  const { kind } = block.repeat!;
  const own = instances.filter((instance) => instance.block === block.name).map(({ keys }) => keys);
  const literal = (keys: Key[]) => (REPEATS[kind] === 'count' ? `${keys.length}` : `[${keys.map(quoted).join(', ')}]`);
  const inPlaceOfReal = (known: string) => ({ ...real, value: `[${known}, ${real.value}][0]` });
  if (kind === 'static') return real;

  if (block.parent && !isInRepeatedModule) {
    const pair = ([outer, inner]: Key[]) => `{ outer = ${quoted(outer!)}, inner = ${quoted(inner!)} }`;
    return inPlaceOfReal(hclObject(own.map((keys) => [quoted(keys.join('/')), pair(keys)])));
  }

  const outers = instances.filter((instance) => instance.block === block.parent).map(({ keys }) => keys[0]!);
  const innersOf = (outer: Key) => own.filter((keys) => keys[0] === outer).map((keys) => keys[1]!);
  const known = block.parent
    ? `${hclObject(outers.map((outer) => [quoted(`${outer}`), literal(innersOf(outer))]))}[var.key]`
    : literal(own.map((keys) => keys[0]!));
  if (kind === 'map') {
    const sources = instances.find((instance) => instance.block === block.name)?.sources ?? [];
    const read = instances.filter((instance) => instance.block === first!.name && sources.includes(instance.address));
    return inPlaceOfReal(`{ for k in ${known} : k => "\${k}-${read.map(() => `n${first!.note}`).join()}" }`);
  }
  return inPlaceOfReal(REPEATS[kind] === 'count' ? known : `toset(${known})`);
}
