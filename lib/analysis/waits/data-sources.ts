import { has, Trait, type Expr } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import type { BlockRecord } from '../../program/program';
import { declarationOf, inputsOf, modulesIn } from '../../program/records';
import { callsAround, nearestResources, providerOf, resourcesBehind, type LinkedStack } from '../link';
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
  const others = named.filter((one) => one.kind !== 'resource' || one.call);
  const indirect = new Set(nearestResources(others, stack));
  return nearestResources(named, stack).map((one) => dependencyOn(one, indirect.has(one) ? 'indirect' : 'direct'));
}

/**
 * What to apply so that the dependencies have no change. A block with no instance has none, but an indirect dependency
 * reaches past it to what it needs, and past a module to the inputs that applying the module leaves out.
 */
export function pendingAmong(
  causes: readonly Awaited[],
  isEmpty: (block: BlockRecord) => boolean,
  stack: LinkedStack,
): Awaited[] {
  const reached = [...causes];
  const seen = new Set(causes.flatMap(({ block, dependency }) => (dependency === 'indirect' ? block : [])));
  for (const { block, dependency } of reached) {
    if (dependency !== 'indirect') continue;
    for (const needed of isEmpty(block) ? neededBy(block, stack) : neededOnlyByCall(block, stack)) {
      if (!seen.has(needed)) reached.push(dependencyOn(needed, 'indirect'));
      seen.add(needed);
    }
  }
  return reached.filter(({ block }) => !isEmpty(block));
}

const neededBy = (block: BlockRecord, stack: LinkedStack): BlockRecord[] =>
  nearestResources(stack.edges.get(block) ?? [], stack);

/** The resources that a module's inputs read, and that no block in the module needs. */
function neededOnlyByCall(call: BlockRecord, stack: LinkedStack): BlockRecord[] {
  if (!call.call?.module) return [];
  const inner = modulesIn(call.call.module).flatMap(({ blocks }) => blocks);
  const applied = inner.filter((block) => !block.call?.module);
  const covered = new Set([...inner, ...resourcesBehind(applied, stack)]);
  return neededBy(call, stack).filter((block) => !covered.has(block));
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
