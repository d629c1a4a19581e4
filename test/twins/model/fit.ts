import { instancesOf } from './instances';
import { childrenOf, findBlock, hasModules, homeOf, isSamePath, moduleOf } from './program';
import type { Block, Program, Use } from './program';

/**
 * Makes a program one that its form can express, so that the generator, the edits and the shrinker may change it
 * freely. It drops what refers to a missing block, and rewrites a use that the engine would refuse.
 */
export function fitted(original: Program): Program {
  const program = withoutOrphans(original);
  if (!hasModules(program.form)) {
    for (const block of program.blocks) {
      block.home = 0;
      delete block.asModule;
    }
  }
  for (const block of program.blocks) {
    if (block.parent && !block.repeat && !block.uses.some((use) => use.block === block.parent))
      block.uses.push({ block: block.parent, how: 'input', reads: 'id' });
    block.uses = block.uses.map((use) => expressible(program, block, use));
  }

  // The engines refuse a `replace_triggered_by` that names a repeat with no instances.
  const present = new Set(instancesOf(program, (address) => address).map(({ block }) => block));
  for (const block of program.blocks) {
    block.uses = block.uses.filter(
      (use) => use.how !== 'replace_triggered_by' || use.block === block.parent || present.has(use.block),
    );
  }
  return program;
}

export function withoutOrphans(original: Program): Program {
  const program: Program = { ...original, blocks: [] };
  const exists = (name: string) => findBlock(program, name) !== undefined;
  for (const block of copyOf(original.blocks)) {
    if ((block.parent && !exists(block.parent)) || block.repeat?.sources.some((name) => !exists(name))) continue;
    program.blocks.push({ ...block, uses: block.uses.filter((use) => exists(use.block)) });
  }
  return program;
}

export const copyOf = <Data>(data: Data): Data => JSON.parse(JSON.stringify(data));

function expressible(program: Program, block: Block, use: Use): Use {
  const used = findBlock(program, use.block)!;
  const isParent = use.block === block.parent;
  if (use.how === 'input' || use.how === 'trigger') {
    const hasSize = used.repeat !== undefined && !used.parent && !isParent;
    return use.reads === 'size' && !hasSize ? { ...use, reads: 'id' } : use;
  }

  // In TypeScript, naming a repeat names its children too.
  const canBeNamed =
    isParent ||
    (!used.parent &&
      childrenOf(program, used).length === 0 &&
      isSamePath(moduleOf(program, block), homeOf(program, used)));
  if (use.how === 'depends_on') return { ...use, how: canBeNamed ? use.how : 'input', reads: 'id' };

  // `replace_triggered_by` takes no module, and no index but the block's own.
  const canTrigger = isParent ? !block.repeat || used.asModule : canBeNamed && !used.asModule;
  return { ...use, how: canTrigger ? use.how : 'trigger', reads: 'id' };
}
