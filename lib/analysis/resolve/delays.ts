import { WHOLE } from '../../expr/flow/demand';
import { has, Trait } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import type { BlockRecord } from '../../frontend/constructs/block';
import { isBlock, providerOf, type LinkedStack, type Vertex } from '../link';
import { inputsOf } from '../../program/program';
import { HIDES, type Cause, type Finding, type Tracer } from './causes';

/**
 * What puts off the reading of a data source. The engine waits not only for unknown arguments, but for any pending
 * resource that the block names directly, and with `depends_on` or a condition for any that it needs at all.
 */
export function delaysOf(block: BlockRecord, stack: LinkedStack, tracer: Tracer, ofRepeat: readonly Cause[]): Finding {
  const provider = providerOf(block, stack);
  const overridden = block.overrides.flatMap(({ value }) => value ?? []);
  const inputs = [...inputsOf(block), ...overridden, ...(provider ? inputsOf(provider) : [])];
  const named = postOrder(inputs, (node) => has(node, Trait.late)).filter((node) => node.kind === 'reference');
  const below = [...inputs, ...named].map((input) => tracer.find(input, WHOLE));

  const { preconditions, postconditions } = block.options;
  const hasConditions = preconditions.length + postconditions.length > 0;
  const explicit = [block, provider].flatMap((owner) => (owner && stack.dependencies.get(owner)) ?? []);
  const needed = nearestResources(hasConditions ? [block] : explicit, stack);
  const own = needed.map((resource): Cause => ({ kind: 'apply', label: resource.address, block: resource }));
  return { own: [...ofRepeat, ...own], below, hides: HIDES.secret | HIDES.plan };
}

/** The resources among the vertices, and those that the others need before any other resource. */
export function nearestResources(vertices: readonly Vertex[], { edges }: LinkedStack): BlockRecord[] {
  const reached = new Set(vertices);
  for (const vertex of reached) {
    if (vertex.kind !== 'resource') for (const next of edges.get(vertex) ?? []) reached.add(next);
  }
  return [...reached].filter((vertex): vertex is BlockRecord => isBlock(vertex) && vertex.kind === 'resource');
}
