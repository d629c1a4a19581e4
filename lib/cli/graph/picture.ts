import groupBy from 'lodash/groupBy';

export interface Box {
  readonly id: string;
  /** Undefined for a box that is one or more whole stacks. */
  readonly stack: string | undefined;
  readonly stage: number;
  readonly lines: readonly string[];
  /** It holds a block that waits for an earlier stage. */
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
  /** Says what was left out, if anything was. */
  readonly caption: string | undefined;
}

/** The boxes that are inside a stack, by stack and then by stage. */
export function groupsOf({ boxes }: Picture): { stack: string; stages: { stage: number; boxes: Box[] }[] }[] {
  return [...new Set(boxes.flatMap(({ stack }) => stack ?? []))].map((stack) => {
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
