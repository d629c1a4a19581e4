import groupBy from 'lodash/groupBy';
import type { GraphBlock } from '../../manifest/insight';

export interface Box {
  readonly id: string;
  readonly stack: string;
  readonly stage: number;
  readonly lines: readonly string[];
  readonly isLate: boolean;
  readonly isFolded: boolean;
}

export interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly causesStage: boolean;
}

export interface Picture {
  readonly boxes: readonly Box[];
  /** From what comes first to what needs it. */
  readonly arrows: readonly Arrow[];
}

export const MOST_BOXES = 40;

type Grouping = (block: GraphBlock) => string;

const typeOf = ({ address }: GraphBlock): string => address.slice(0, address.lastIndexOf('.'));

/** One box for each block, or for as large a construct as it takes to stay within `most`. A box never spans two stages. */
export function fold(blocks: readonly GraphBlock[], most = MOST_BOXES): Picture {
  const deepest = blocks.reduce((depth, { path }) => Math.max(depth, path.length), 0);
  const byConstruct = Array.from(
    { length: deepest },
    (_, at): Grouping =>
      ({ path }) =>
        path.slice(0, deepest - at).join('/'),
  );
  // What is directly in a stack has no construct to fold into, so it goes by its type.
  const groupings: Grouping[] = [
    ...byConstruct,
    (block) => (block.path.length > 1 ? (block.path[0] ?? '') : typeOf(block)),
    typeOf,
    () => 'other',
  ];
  const awaited = new Set(blocks.flatMap(({ waitsFor }) => waitsFor));
  const groupsBy = (nameOf: Grouping, apart: ReadonlySet<number>): [number, GraphBlock, string][][] => {
    const named = blocks.map((block, at): [number, GraphBlock, string] => [
      at,
      block,
      apart.has(at) ? block.path.join('/') : nameOf(block),
    ]);
    return Object.values(groupBy(named, ([, { stack, stage }, name]) => JSON.stringify([stack, stage, name])));
  };
  // What causes a stage is the point of the picture, so it is folded last.
  const choices = [awaited, new Set<number>()].flatMap((apart) =>
    groupings.map((nameOf) => () => groupsBy(nameOf, apart)),
  );
  let groups: ReturnType<typeof groupsBy> = [];
  for (const choice of choices) if ((groups = choice()).length <= most) break;

  const boxOf = new Map(groups.flatMap((members, at) => members.map(([position]) => [position, `n${at}`])));
  const boxes = groups.flatMap(([first, ...rest], at): Box[] => {
    if (!first) return [];
    const [, block, name] = first;
    const isLate = [first, ...rest].some(([, { instances }]) => instances === null);
    const times = block.instances === undefined ? '' : ` × ${block.instances ?? '?'}`;
    const lines =
      rest.length === 0
        ? [block.path.join('/') + times, typeOf(block)]
        : [name, `${rest.length + 1} blocks${isLate ? ', some × ?' : ''}`];
    return [{ id: `n${at}`, stack: block.stack, stage: block.stage, lines, isLate, isFolded: rest.length > 0 }];
  });
  const arrows = new Map<string, Arrow>();
  blocks.forEach(({ needs, waitsFor }, at) => {
    for (const need of needs) {
      const [from = '', to = ''] = [boxOf.get(need), boxOf.get(at)];
      const causesStage = waitsFor.includes(need) || (arrows.get(`${from} ${to}`)?.causesStage ?? false);
      if (from !== to) arrows.set(`${from} ${to}`, { from, to, causesStage });
    }
  });
  return { boxes, arrows: [...arrows.values()] };
}

/** The boxes by stack, then by stage. */
export function groupsOf({ boxes }: Picture): { stack: string; stages: { stage: number; boxes: Box[] }[] }[] {
  return [...new Set(boxes.map(({ stack }) => stack))].map((stack) => {
    const byStage = groupBy(
      boxes.filter((box) => box.stack === stack),
      'stage',
    );
    return {
      stack,
      stages: Object.entries(byStage).map(([stage, members]) => ({ stage: Number(stage), boxes: members })),
    };
  });
}
