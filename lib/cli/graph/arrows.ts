import groupBy from 'lodash/groupBy';
import sortBy from 'lodash/sortBy';
import type { GraphBlock } from '../../manifest/insight';
import type { Arrow } from './picture';

export interface WeighedArrow extends Arrow {
  /** The number of dependencies between blocks that it stands for. */
  readonly weight: number;
}

/** Past this many arrows for each box, nobody can follow one. */
const ARROWS_PER_BOX = 2;

/** `boxIds` has the box of each block. */
export function arrowsBetween(blocks: readonly GraphBlock[], boxIds: readonly string[]): WeighedArrow[] {
  const arrows = new Map<string, WeighedArrow>();
  blocks.forEach(({ needs, waitsFor }, at) => {
    const awaited = new Set(waitsFor);
    for (const need of needs) {
      const [from = '', to = ''] = [boxIds[need], boxIds[at]];
      const { weight = 0, causesStage = false } = arrows.get(`${from} ${to}`) ?? {};
      if (from !== to)
        arrows.set(`${from} ${to}`, { from, to, weight: weight + 1, causesStage: causesStage || awaited.has(need) });
    }
  });
  return [...arrows.values()];
}

/** Leaves out what a longer way implies, and if that is not enough all but each box's heaviest. One that causes a stage stays. */
export function thinned(arrows: readonly WeighedArrow[], boxes: number): WeighedArrow[] {
  const direct = withoutShortcuts(arrows);
  if (direct.length <= ARROWS_PER_BOX * boxes) return direct;
  const ofEachBox = ['to', 'from'].flatMap((end) => Object.values(groupBy(direct, end)));
  const heaviest = new Set(ofEachBox.map((some) => sortBy(some, ({ weight }) => -weight)[0]));
  return direct.filter((arrow) => arrow.causesStage || heaviest.has(arrow));
}

function withoutShortcuts(arrows: readonly WeighedArrow[]): WeighedArrow[] {
  const leaving = groupBy(arrows, 'from');
  const reach = new Map<string, Set<string>>();
  for (const box of new Set(arrows.flatMap(({ from, to }) => [from, to]))) {
    const reached = new Set([box]);
    for (const one of reached) for (const { to } of leaving[one] ?? []) reached.add(to);
    reach.set(box, reached);
  }
  // Folded boxes can need each other. A way through such a circle implies nothing.
  const isBefore = (one: string, other: string): boolean =>
    reach.get(one)?.has(other) === true && !reach.get(other)?.has(one);
  return arrows.filter(
    ({ from, to, causesStage }) =>
      causesStage || !leaving[from]?.some((first) => isBefore(from, first.to) && isBefore(first.to, to)),
  );
}
