import { has, Trait, type Expr } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import type { BlockRecord } from '../../program/program';
import { declarationOf, inputsOf } from '../../program/records';
import { callsAround, nearestResources, providerOf, type LinkedStack } from '../link';
import type { Awaited } from './causes';

/** Besides its arguments: what must be known before a data source is read. */
export function otherInputsOf(block: BlockRecord, stack: LinkedStack): Expr[] {
  const provider = providerOf(block, stack);
  const overridden = block.overrides.flatMap(({ value }) => value ?? []);
  return [...inputsOf(block).slice(block.args.size), ...overridden, ...(provider ? inputsOf(provider) : [])];
}

/** The engine puts off a data source for any pending change to a resource that it names directly, known value or not. */
export function resourcesNamedIn(exprs: readonly Expr[], { record }: LinkedStack): Awaited[] {
  return postOrder(exprs, (node) => has(node, Trait.late)).flatMap((node) => {
    const block = node.kind === 'reference' ? declarationOf(node.target) : undefined;
    if (node.kind !== 'reference' || block?.kind !== 'resource' || block.call || block.stack !== record) return [];
    return dependencyOn(block, 'direct', node.attribute);
  });
}

/**
 * Those that its `depends_on` names, or that of a module around it. Behind anything but a resource, and with a
 * condition of its own, it waits for all that those need too.
 */
export function resourcesDependedOn(block: BlockRecord, stack: LinkedStack): Awaited[] {
  const { preconditions, postconditions } = block.options;
  if (preconditions.length + postconditions.length > 0)
    return nearestResources([block], stack).map((one) => dependencyOn(one, 'indirect'));
  const owners = [block, ...callsAround(block, stack)].flatMap((owner) => [owner, providerOf(owner, stack)]);
  const named = owners.flatMap((owner) => (owner && stack.dependencies.get(owner)) ?? []);
  return nearestResources(named, stack).map((one) =>
    dependencyOn(one, named.includes(one) && !one.call ? 'direct' : 'indirect'),
  );
}

function dependencyOn(block: BlockRecord, dependency: Awaited['dependency'], attribute = ''): Awaited {
  return {
    kind: 'apply',
    label: attribute ? `${block.address}.${attribute}` : block.address,
    block,
    attribute: undefined,
    dependency,
  };
}
