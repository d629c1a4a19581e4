import { moduleOf, withoutName } from '../../address/address';
import { plural } from '../../diagnostics/phrases';
import type { GraphBlock } from '../../manifest/insight';

export const typeOf = ({ address }: GraphBlock): string =>
  withoutName(address.slice(moduleOf(address).length) || address) || 'module';
/** `aws_s3_*` for `aws_s3_bucket`. */
export const serviceOf = (block: GraphBlock): string => typeOf(block).replace(/^([^_]+_[^_]+_).+/, '$1*');
/** `web*` for `web12`. */
export const stemOf = (id: string): string => id.replace(/(?<=\D)\d+$/, '*');

function shared<Item, Part>(items: readonly Item[], partOf: (item: Item) => Part): Part | undefined {
  const parts = new Set(items.map(partOf));
  return parts.size === 1 ? [...parts][0] : undefined;
}

/** Says what the blocks have in common. */
export function linesOf(blocks: readonly GraphBlock[]): string[] {
  const instances = shared(blocks, (block) => block.instances);
  const times = instances === undefined ? '' : ` × ${instances ?? '?'}`;
  const type = shared(blocks, typeOf) ?? shared(blocks, serviceOf);
  const ids: string[] = [];
  for (let id; (id = shared(blocks, ({ path }) => path[ids.length])) !== undefined;) ids.push(id);
  if (blocks.length === 1) return [ids.join('/') + times, blocks[0]?.isUnread ? 'module, unread' : (type ?? '')];

  const stem = shared(blocks, ({ path }) => stemOf(path[ids.length] ?? ''));
  const name = [...ids, ...(stem ? [stem] : [])].join('/');
  const isPartlyOpen = !times && blocks.some((block) => block.instances === null);
  const size = plural(blocks.length, 'block') + (isPartlyOpen ? ', some × ?' : times);
  const unread = blocks.filter(({ isUnread }) => isUnread).length;
  return [
    ...(name && type ? [name, type] : [name || (type ?? 'other')]),
    size,
    ...(unread > 0 ? [plural(unread, 'unread module')] : []),
  ];
}

export function linesOfStacks(blocks: readonly GraphBlock[]): string[] {
  const [first, ...rest] = new Set(blocks.map(({ stack }) => stack));
  const name = rest.length === 0 ? `Stack ${first}` : `Stack ${first} and ${rest.length} more`;
  return [name, plural(blocks.length, 'block')];
}
