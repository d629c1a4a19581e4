import type { BlockRecord, RepeatRecord } from '../program/program';
import { callsAround, nearestResources, providerOf, type LinkedStack } from './link';
import type { ResolvedProgram } from './resolve/resolve';
import { isBlock, type Vertex } from './vertex';
import { blocksAwaited } from './waits/causes';

export interface StagedProgram extends ResolvedProgram {
  readonly stacks: readonly StagedStack[];
}

export interface StagedStack extends LinkedStack {
  readonly stageCount: number;
  /** From 0. What is not here is in the last stage. */
  readonly earlyStages: ReadonlyMap<Vertex, number>;
}

export function stageOf(vertex: Vertex, stack: StagedStack): number {
  return stack.earlyStages.get(vertex) ?? stack.stageCount - 1;
}

/** Finds the fewest stages. An early one holds only what a later block waits for, and what that needs. */
export function stage(program: ResolvedProgram): StagedProgram {
  return { ...program, stacks: program.stacks.map((stack) => stageStack(stack, program)) };
}

function stageStack(stack: LinkedStack, { counts, importCauses }: ResolvedProgram): StagedStack {
  const earliest = new Map<Vertex, number>();
  const awaited = new Set<BlockRecord>();
  const gates = new Map<object, number>();

  /** The first stage in which a block behind the gate can be planned. */
  function opening(gate: object | undefined, resourcesOf: () => readonly BlockRecord[]): number {
    let first = gate ? gates.get(gate) : 0;
    if (gate && first === undefined) {
      first = 0;
      for (const resource of resourcesOf()) {
        awaited.add(resource);
        first = Math.max(first, (earliest.get(resource) ?? 0) + 1);
      }
      gates.set(gate, first);
    }
    return first ?? 0;
  }
  const ofRepeat = (repeat: RepeatRecord | undefined): number =>
    opening(repeat, () => blocksAwaited((repeat && counts.get(repeat)?.causes) ?? []));

  let last = 0;
  stack.order.forEach((vertex) => {
    let first = 0;
    if (last > 0)
      for (const needed of stack.edges.get(vertex) ?? []) first = Math.max(first, earliest.get(needed) ?? 0);
    // Only the blocks in a late repeat wait for it. Its length, as an argument, may well be unknown while planning.
    if (isBlock(vertex)) {
      const provider = providerOf(vertex, stack);
      const waitFor = provider && stack.dependencies.get(provider);
      const imported = importCauses.get(vertex);
      first = Math.max(
        first,
        ofRepeat(vertex.repeat),
        opening(waitFor, () => nearestResources(waitFor ?? [], stack)),
        opening(imported, () => blocksAwaited(imported ?? [])),
      );
    } else if (vertex.kind === 'import') {
      const imported = importCauses.get(vertex);
      first = Math.max(
        first,
        ofRepeat(vertex.repeat),
        opening(imported, () => blocksAwaited(imported ?? [])),
      );
    }
    if (first > 0) earliest.set(vertex, first);
    last = Math.max(last, first);
  });

  const earlyStages = new Map<Vertex, number>();
  const stageAt = (vertex: Vertex): number => earliest.get(vertex) ?? 0;
  for (const target of [...awaited].sort((one, other) => stageAt(one) - stageAt(other))) {
    // A target inside a repeated module needs the module's keys. The whole call needs none, so it goes along if it can.
    const calls = callsAround(target, stack).filter((call) => call.repeat && stageAt(call) === stageAt(target));
    const pending: Vertex[] = [target, ...calls];
    for (let vertex = pending.pop(); vertex; vertex = pending.pop()) {
      if (earlyStages.has(vertex)) continue;
      earlyStages.set(vertex, stageAt(target));
      for (const dependency of stack.edges.get(vertex) ?? []) pending.push(dependency);
    }
  }
  if (earlyStages.size > 0 && stack.modules.length > 1) finishCalls(stack, earlyStages, last);
  return { ...stack, stageCount: last + 1, earlyStages };
}

/** A module call belongs to an early stage if that leaves nothing of it, or of what it needs, to be done. */
function finishCalls({ order, edges }: LinkedStack, earlyStages: Map<Vertex, number>, last: number): void {
  const finished = new Map<Vertex, number>();
  for (const vertex of order) {
    const inner = isBlock(vertex) ? vertex.call?.module : undefined;
    const needed = (edges.get(vertex) ?? []).reduce((latest, next) => Math.max(latest, finished.get(next) ?? 0), 0);
    if (inner && needed < last && inner.blocks.some((block) => earlyStages.has(block))) earlyStages.set(vertex, needed);
    finished.set(vertex, isBlock(vertex) ? (earlyStages.get(vertex) ?? last) : needed);
  }
}
