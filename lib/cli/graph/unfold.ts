import groupBy from 'lodash/groupBy';
import sortBy from 'lodash/sortBy';
import sumBy from 'lodash/sumBy';
import type { GraphBlock } from '../../manifest/insight';
import { serviceOf, stemOf, typeOf } from './labels';

/** The blocks of one box. */
export type Group = readonly GraphBlock[];

const MOST_PICKED = 12;

/** The prefix keeps a name such as `__proto__`, or a number, from changing the order. */
export const partsBy = (blocks: Group, keyOf: (block: GraphBlock) => string): Group[] =>
  Object.values(groupBy(blocks, (block) => `:${keyOf(block)}`));

/** The ways to divide a group, the most telling first. Each has at least two parts. */
function divisionsOf(group: Group): Group[][] {
  const [first] = group;
  const depth = first?.path.findIndex((id, at) => group.some(({ path }) => path[at] !== id)) ?? -1;
  const level = depth < 0 ? (first?.path.length ?? 0) : depth;
  const idOf = ({ path }: GraphBlock): string => path[level] ?? '';
  // What is directly in a construct has none of its own to fold into.
  const looseBy = (keyOf: (block: GraphBlock) => string) => (block: GraphBlock) =>
    block.path.length > level + 1 ? `/${idOf(block)}` : keyOf(block);
  const stem = (block: GraphBlock): string => stemOf(idOf(block));
  return [idOf, looseBy(typeOf), looseBy(serviceOf), stem, typeOf, serviceOf]
    .map((keyOf) => partsBy(group, keyOf))
    .filter((parts) => parts.length > 1);
}

/** Into at most `most` parts. Where no way is that coarse, the parts that stand out by their size leave the rest. */
function divide(group: Group, most: number): Group[] {
  const divisions = divisionsOf(group);
  const fitting = divisions.find((parts) => parts.length <= most);
  if (fitting) return fitting;
  const parts = sortBy(sortBy(divisions, 'length')[0] ?? [], (part) => -part.length);
  const usual = parts[Math.min(most - 1, MOST_PICKED)]?.length ?? 1;
  const largest = parts.filter((part) => part.length > usual);
  return largest.length === 0 ? [group] : [...largest, parts.slice(largest.length).flat()];
}

/**
 * Opens groups level by level, for at most `spare` more boxes. The groups that came out of one are opened together or
 * not at all, so that like constructs look alike.
 */
export function unfold(groups: readonly Group[], spare: number): Group[] {
  if (sumBy(groups, 'length') <= groups.length + spare) return groups.flat().map((block) => [block]);
  const done: Group[] = [];
  let left = spare;
  let level: Group[][] = groups.map((group) => [group]);
  while (level.length > 0) {
    const next: Group[][] = [];
    // The small ones go first, and leave what they do not need of their share to the large.
    sortBy(level, (siblings) => sumBy(siblings, 'length')).forEach((siblings, at, all) => {
      const share = Math.floor(left / (all.length - at));
      const folded = siblings.filter((group) => group.length > 1);
      const opened = folded.map((group) =>
        siblings.length === 1 ? divide(group, share + 1) : (divisionsOf(group)[0] ?? [group]),
      );
      const cost = sumBy(opened, 'length') - folded.length;
      if (cost === 0 || cost > share) {
        done.push(...siblings);
      } else {
        left -= cost;
        done.push(...siblings.filter((group) => group.length === 1));
        next.push(opened.flat());
      }
    });
    level = next;
  }
  return done;
}
