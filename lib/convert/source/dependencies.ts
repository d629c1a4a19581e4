import { itemsIn } from '../../frontend/hcl/lower/settings';
import { nested, type SyntaxBlock } from '../../frontend/hcl/read/syntax';
import { printExpr } from '../../expr/syntax/print';
import type { BlockRecord, Dependent, Module } from '../../program/program';
import { namedIn } from './reads';

/** The blocks that a `depends_on` waits for. For a local, those are the blocks that it reads. */
export function dependenciesOf(owner: Dependent, module: Module): BlockRecord[] {
  const named = new Set(module.dependencies.get(owner));
  for (const one of named) {
    if (one.kind === 'local') for (const read of namedIn([one.value])) named.add(read);
    const call = one.kind === 'output' && module.blocks.find((block) => block.call?.module?.outputs.includes(one));
    if (call) named.add(call);
  }
  return [...named].filter((one): one is BlockRecord => one.kind === 'resource' || one.kind === 'data');
}

/**
 * The entries of `replace_triggered_by` as they are written, if one of them names a resource with a count or a
 * for_each. `replaceTriggeredBy` can match instances only within one repeat, and each block of HCL has its own.
 */
export function verbatimTriggersOf(block: BlockRecord, syntax: SyntaxBlock, module: Module): string[] | undefined {
  if (!module.triggers.get(block)?.some(({ block: named }) => named.repeat?.owner === named)) return undefined;
  return itemsIn(nested(syntax, 'lifecycle')[0], 'replace_triggered_by').map((item) =>
    item.kind === 'literal' ? String(item.value) : printExpr(item, { reference: ({ attribute }) => attribute }),
  );
}
