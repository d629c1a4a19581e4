import type { IConstruct } from 'constructs';
import { refuse } from '../../../diagnostics/diagnostic';
import { aspectsOn, mayHaveAspects, type Aspect } from '../aspects';

const MOST_ROUNDS = 16;
const MOST_DEPTH = 1000;

/** An app may be synthesized and simulated many times, but an aspect meets each construct once. */
const visited = new WeakMap<Aspect, WeakSet<IConstruct>>();

/** Runs until every aspect has met every construct of its scope, those that aspects add included. */
export function runAspects(root: IConstruct): void {
  if (!mayHaveAspects()) return;
  for (let round = 0; round < MOST_ROUNDS; round++) if (!visit(root, [], 0)) return;
  refuseEndless();
}

function visit(construct: IConstruct, inherited: readonly Aspect[], depth: number): boolean {
  if (depth > MOST_DEPTH) refuseEndless();
  const own = aspectsOn(construct);
  const aspects = own ? [...inherited, ...own] : inherited;
  let ran = false;
  for (const aspect of aspects) {
    const met = visited.get(aspect) ?? new WeakSet();
    if (met.has(construct)) continue;
    visited.set(aspect, met.add(construct));
    aspect.visit(construct);
    ran = true;
  }
  for (const child of construct.node.children) ran = visit(child, aspects, depth + 1) || ran;
  return ran;
}

function refuseEndless(): never {
  refuse(
    'An aspect keeps adding constructs, and is then applied to those.',
    'Make it skip the constructs that it adds.',
  );
}
