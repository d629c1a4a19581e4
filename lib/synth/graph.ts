import { has, Trait } from '../expr/node';
import { postOrder } from '../expr/walk';
import type { GraphBlock } from '../manifest/insight';
import type { BlockRecord } from '../model/block';
import { isBlock, providerOf, type Vertex } from './link';
import { declarationOf, inputsOf } from './program';
import { blocksAwaited } from './resolve/causes';
import { nearestResources } from './resolve/delays';
import { stageOf, type StagedProgram, type StagedStack } from './stage';

/** Every block of the app, with its edges to other blocks. */
export function graphOf({ stacks, counts, importCauses }: StagedProgram): GraphBlock[] {
  const positions = new Map(stacks.flatMap((stack) => stack.blocks).map((block, at) => [block, at]));
  const positionsOf = (blocks: readonly BlockRecord[]): number[] =>
    [...new Set(blocks)].flatMap((block) => positions.get(block) ?? []);
  return stacks.flatMap((stack) =>
    stack.blocks.map((block): GraphBlock => {
      const count = block.repeat && counts.get(block.repeat);
      const provider = providerOf(block, stack);
      const awaited = [
        ...blocksAwaited([...(count?.causes ?? []), ...(importCauses.get(block) ?? [])]),
        ...nearestResources((provider && stack.dependencies.get(provider)) ?? [], stack),
      ];
      return {
        stack: stack.record.name,
        address: block.address,
        path: block.construct.node.path.slice(stack.record.construct.node.path.length + 1).split('/'),
        stage: stageOf(block, stack) + 1,
        ...(count && { instances: count.instances ? count.total.min : null }),
        needs: positionsOf([...nearestBlocks(block, stack), ...foreignBlocks(block, stack), ...awaited]),
        waitsFor: positionsOf(awaited),
      };
    }),
  );
}

function nearestBlocks(block: BlockRecord, { edges }: StagedStack): BlockRecord[] {
  const reached = new Set<Vertex>(edges.get(block));
  for (const vertex of reached) if (!isBlock(vertex)) for (const next of edges.get(vertex) ?? []) reached.add(next);
  return [...reached].filter(isBlock);
}

function foreignBlocks(block: BlockRecord, { after, record }: StagedStack): BlockRecord[] {
  const exprs =
    after.size === 0 ? [] : [...inputsOf(block), ...(block.repeat?.chain ?? []).map((level) => level.source)];
  return postOrder(exprs, (expr) => has(expr, Trait.late)).flatMap((expr) => {
    const target = expr.kind === 'reference' ? declarationOf(expr.target) : undefined;
    return target && target.kind !== 'variable' && target.stack !== record ? [target] : [];
  });
}
