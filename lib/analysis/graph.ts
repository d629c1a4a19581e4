import { has, Trait } from '../expr/syntax/node';
import { postOrder } from '../expr/syntax/walk';
import type { GraphBlock } from '../manifest/insight';
import type { BlockRecord, Module, RepeatRecord, StackRecord } from '../program/program';
import { declarationOf, inputsOf, isConstruct, repeatReadBy, selfReadersOf } from '../program/records';
import { callsAround, nearestResources, providerOf } from './link';
import { stageOf, type StagedProgram, type StagedStack } from './stage';
import { isBlock, type Vertex } from './vertex';
import { blocksAwaited } from './waits/causes';

/** Every block of the app, with its edges to other blocks. A module is drawn as the blocks in it that have instances. */
export function graphOf({ stacks, counts, importCauses }: StagedProgram): GraphBlock[] {
  const drawnIn = (module: Module): BlockRecord[] =>
    module.blocks.flatMap((block) => {
      if (!isConstruct(block) && block.repeat && counts.get(block.repeat)?.size.total.max === 0) return [];
      const inner = block.call?.module ? drawnIn(block.call.module) : [];
      return inner.length > 0 || (block.call?.module && !isConstruct(block)) ? inner : block;
    });
  const drawn = new Map(stacks.map((stack) => [stack, drawnIn(stack)]));
  const blocks = [...drawn.values()].flat();
  const positions = new Map(blocks.map((block, at) => [block, at]));
  const isDrawn = (vertex: Vertex): vertex is BlockRecord => isBlock(vertex) && positions.has(vertex);
  /** What waits for a whole module waits for each block in it. */
  const drawnAs = (block: BlockRecord): BlockRecord[] =>
    block.call?.module && !positions.has(block) ? drawnIn(block.call.module) : [block];
  const positionsOf = (some: readonly BlockRecord[]): number[] =>
    [...new Set(some.flatMap(drawnAs))].flatMap((block) => positions.get(block) ?? []);
  const firstIn = new Map(
    blocks.toReversed().flatMap((block) => (block.repeat?.chain ?? []).map((repeat) => [repeat, block] as const)),
  );
  const lastOf = new Map(stacks.map((stack) => [stack.record, stack.order.findLast(isDrawn)]));

  return stacks.flatMap((stack) => {
    const nearest = nearestBlocks(stack, isDrawn);
    const own = drawn.get(stack) ?? [];
    const foreign = new Map(
      own.map((block) => [block, foreignBlocks(callsAround(block, stack).at(-1) ?? block, stack, firstIn)]),
    );
    const first = stack.order.find(isDrawn);
    if (first)
      foreign
        .get(first)
        ?.push(...unreadStacks(stack, [...foreign.values()].flat()).flatMap((other) => lastOf.get(other) ?? []));
    return own.map((block): GraphBlock => {
      const count = block.repeat && counts.get(block.repeat);
      const provider = providerOf(block, stack);
      const awaited = [
        ...blocksAwaited([...(count?.causes ?? []), ...(importCauses.get(block) ?? [])]),
        ...nearestResources((provider && stack.dependencies.get(provider)) ?? [], stack),
      ];
      // What is made before the last of them costs no further stage.
      const latest = awaited.reduce((stage, one) => Math.max(stage, stageOf(one, stack)), 0);
      const deciding = awaited.filter((one) => stageOf(one, stack) === latest);
      return {
        stack: stack.record.name,
        address: block.address,
        path: idsOf(block, stack),
        stage: stageOf(block, stack) + 1,
        ...(count && { instances: count.size.total.min === count.size.total.max ? count.size.total.min : null }),
        ...(block.call?.unread && { isUnread: true }),
        needs: positionsOf([...(nearest.get(block) ?? []), ...(foreign.get(block) ?? []), ...deciding]),
        waitsFor: positionsOf(deciding),
      };
    });
  });
}

function idsOf(block: BlockRecord, stack: StagedStack): string[] {
  const caller = stack.homes.get(block)?.caller;
  return caller ? [...idsOf(caller, stack), block.name] : block.path.slice(stack.record.path.length + 1).split('/');
}

/** For each vertex, the blocks that it needs with no other block between. Found once, since chains of repeats are long. */
function nearestBlocks(
  { order, edges }: StagedStack,
  isDrawn: (vertex: Vertex) => vertex is BlockRecord,
): Map<Vertex, BlockRecord[]> {
  const nearest = new Map<Vertex, BlockRecord[]>();
  for (const vertex of order) {
    const needed = edges.get(vertex) ?? [];
    // What decides the repeat of a needed block has its edge to that block already.
    const implied = new Set<Vertex>(needed.filter(isDrawn).flatMap(({ repeat }) => repeat?.chain ?? []));
    const blocks = needed.flatMap((next) =>
      isDrawn(next) ? [next] : implied.has(next) ? [] : (nearest.get(next) ?? []),
    );
    nearest.set(vertex, [...new Set(blocks)]);
  }
  return nearest;
}

/** A repeat of another stack whose length is read is drawn as its first block. */
function foreignBlocks(
  block: BlockRecord,
  stack: StagedStack,
  firstIn: ReadonlyMap<RepeatRecord, BlockRecord>,
): BlockRecord[] {
  if (stack.after.size === 0) return [];
  const provider = providerOf(block, stack);
  const sources = (block.repeat?.chain ?? []).map((level) => level.source);
  const exprs = [...inputsOf(block), ...selfReadersOf(block), ...sources, ...(provider ? inputsOf(provider) : [])];
  return postOrder(exprs, (expr) => has(expr, Trait.refers)).flatMap((expr) => {
    const repeat = expr.kind === 'instanceCount' ? repeatReadBy(expr) : undefined;
    const target = expr.kind === 'reference' ? declarationOf(expr.target) : repeat && firstIn.get(repeat);
    return target && target.kind !== 'variable' && target.stack !== stack.record ? [target] : [];
  });
}

/** Those that it only follows, as with `dependsOn`. That orders whole stacks, so the edge goes from an end to a start. */
function unreadStacks({ after }: StagedStack, read: readonly BlockRecord[]): StackRecord[] {
  const drawn = new Set(read.map(({ stack }) => stack));
  return [...after.keys()].filter((other) => !drawn.has(other));
}
