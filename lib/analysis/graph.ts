import { has, Trait } from '../expr/syntax/node';
import { postOrder } from '../expr/syntax/walk';
import type { GraphBlock } from '../manifest/insight';
import type { BlockRecord } from '../frontend/constructs/block';
import type { RepeatRecord } from '../frontend/constructs/repeat';
import type { StackRecord } from '../frontend/constructs/stack';
import { isBlock, providerOf, type Vertex } from './link';
import { afterthoughtsOf, declarationOf, inputsOf, repeatReadBy } from '../program/program';
import { blocksAwaited } from './resolve/causes';
import { nearestResources } from './resolve/delays';
import { stageOf, type StagedProgram, type StagedStack } from './stage';

/** Every block of the app, with its edges to other blocks. */
export function graphOf({ stacks, counts, importCauses }: StagedProgram): GraphBlock[] {
  const blocks = stacks.flatMap((stack) => stack.blocks);
  const positions = new Map(blocks.map((block, at) => [block, at]));
  const positionsOf = (some: readonly BlockRecord[]): number[] =>
    [...new Set(some)].flatMap((block) => positions.get(block) ?? []);
  const firstIn = new Map(
    blocks.toReversed().flatMap((block) => (block.repeat?.chain ?? []).map((repeat) => [repeat, block] as const)),
  );
  const lastOf = new Map(stacks.map((stack) => [stack.record, stack.order.findLast(isBlock)]));

  return stacks.flatMap((stack) => {
    const nearest = nearestBlocks(stack);
    const foreign = new Map(stack.blocks.map((block) => [block, foreignBlocks(block, stack, firstIn)]));
    const [first] = stack.order.filter(isBlock);
    if (first)
      foreign
        .get(first)
        ?.push(...unreadStacks(stack, [...foreign.values()].flat()).flatMap((other) => lastOf.get(other) ?? []));
    return stack.blocks.map((block): GraphBlock => {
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
        path: block.construct.node.path.slice(stack.record.construct.node.path.length + 1).split('/'),
        stage: stageOf(block, stack) + 1,
        ...(count && { instances: count.total.min === count.total.max ? count.total.min : null }),
        needs: positionsOf([...(nearest.get(block) ?? []), ...(foreign.get(block) ?? []), ...deciding]),
        waitsFor: positionsOf(deciding),
      };
    });
  });
}

/** For each vertex, the blocks that it needs with no other block between. Found once, since chains of repeats are long. */
function nearestBlocks({ order, edges }: StagedStack): Map<Vertex, BlockRecord[]> {
  const nearest = new Map<Vertex, BlockRecord[]>();
  for (const vertex of order) {
    const needed = edges.get(vertex) ?? [];
    // What decides the repeat of a needed block has its edge to that block already.
    const implied = new Set<Vertex>(needed.filter(isBlock).flatMap(({ repeat }) => repeat?.chain ?? []));
    const blocks = needed.flatMap((next) =>
      isBlock(next) ? [next] : implied.has(next) ? [] : (nearest.get(next) ?? []),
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
  const exprs = [...inputsOf(block), ...afterthoughtsOf(block), ...sources, ...(provider ? inputsOf(provider) : [])];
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
