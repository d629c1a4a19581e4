import sortBy from 'lodash/sortBy';
import type { GraphBlock } from '../../manifest/insight';
import { arrowsBetween, thinned } from './arrows';
import { linesOf, linesOfStacks } from './labels';
import type { Box, Picture } from './picture';
import { partsBy, unfold, type Group } from './unfold';

export const MOST_BOXES = 40;

const stagesOf = (blocks: Group): Group[] => partsBy(blocks, ({ stack, stage }) => `${stage} ${stack}`);

/** One box for each block, or for as large a construct as it takes to stay within `most`. A box never spans two stages. */
export function fold(blocks: readonly GraphBlock[], most = MOST_BOXES): Picture {
  const positions = new Map(blocks.map((block, at) => [block, at]));
  const staged = new Set(blocks.flatMap(({ stack, stage }) => (stage > 1 ? [stack] : [])));
  const groups = sortBy(groupsWithin(blocks, staged, most), ([first]) => first && positions.get(first));
  const boxIds: string[] = [];
  const sizes = new Map(partsBy(blocks, ({ stack }) => stack).map((all) => [all[0]?.stack, all.length]));
  const boxes = groups.map((group, at): Box => {
    const id = `n${at}`;
    for (const block of group) boxIds[positions.get(block) ?? 0] = id;
    const { stack = '', stage = 1 } = group[0] ?? {};
    const isWholeStack = sizes.size > 1 && group.length > 1 && group.length >= (sizes.get(stack) ?? 0);
    return {
      id,
      stack: isWholeStack ? undefined : stack,
      stage,
      lines: isWholeStack ? linesOfStacks(group) : linesOf(group),
      isLate: group.some(({ waitsFor }) => waitsFor.length > 0),
      isFolded: group.length > 1,
    };
  });
  const all = arrowsBetween(blocks, boxIds);
  const arrows = boxes.length < blocks.length ? thinned(all, boxes.length) : all;
  const hidden = all.length - arrows.length;
  return { boxes, arrows, caption: hidden > 0 ? `${hidden} of ${all.length} arrows are left out` : undefined };
}

/** What causes a stage, and what waits for one, is the point of the picture. So it is folded last. */
function groupsWithin(blocks: Group, staged: ReadonlySet<string>, most: number): Group[] {
  const awaited = new Set(blocks.flatMap(({ waitsFor }) => waitsFor));
  const telling = new Set(blocks.filter((block, at) => awaited.has(at) || block.waitsFor.length > 0));
  const rest = stagesOf(blocks.filter((block) => !telling.has(block)));
  const causes = stagesOf([...telling]);
  if (rest.length + causes.length <= most) {
    // Where the two compete, the rest keeps a quarter of the room.
    const spare = most - rest.length - causes.length;
    const reserved = Math.min(Math.floor(spare / 4), blocks.length - telling.size - rest.length);
    const opened = unfold(causes, spare - reserved);
    return [...opened, ...unfold(rest, most - rest.length - opened.length)];
  }
  const inStages = blocks.filter(({ stack }) => staged.has(stack));
  const apart = [...causes, ...rest.filter(([first]) => first && staged.has(first.stack))];
  const kept = apart.length < most ? apart : stagesOf(inStages);
  return [...kept, ...foldStacks(blocks, staged, Math.max(1, most - kept.length))];
}

/** The stacks of one stage, in at most `most` boxes. Those that can be deployed at the same time go together. */
function foldStacks(blocks: Group, staged: ReadonlySet<string>, most: number): Group[] {
  const plain = blocks.filter(({ stack }) => !staged.has(stack));
  const stacks = partsBy(plain, ({ stack }) => stack);
  if (stacks.length <= most) return stacks;
  const waves = new Map<string, number>();
  for (const { stack, needs } of blocks) {
    const others = needs.flatMap((need) => blocks[need]?.stack ?? []).filter((other) => other !== stack);
    waves.set(
      stack,
      others.reduce((wave, other) => Math.max(wave, (waves.get(other) ?? 0) + 1), waves.get(stack) ?? 0),
    );
  }
  const scale = Math.min(1, most / (Math.max(...waves.values()) + 1));
  return partsBy(plain, ({ stack }) => String(Math.floor((waves.get(stack) ?? 0) * scale)));
}
