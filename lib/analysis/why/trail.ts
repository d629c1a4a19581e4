import { demandKey, type Demand } from '../../expr/flow/demand';
import type { Need } from '../../expr/flow/needs';
import type { Expr } from '../../expr/syntax/node';
import type { Link } from '../../manifest/insight';

/** When a value is learnt, from the earliest. */
export const Rank = { synth: 0, plan: 1, upstream: 2, undetermined: 3, apply: 4, never: 5 } as const;

/** What a language's reader knows of one node, given the part of it that is asked for. */
export interface Look {
  readonly needs: readonly Need[];
  /** Without it, the node is as late as the latest of its needs. */
  readonly rank?: number | undefined;
  /** However early its needs are, it is not known before the engine plans. */
  readonly isForEngine?: boolean;
  /** The part asked for is proved, so nothing below it is waited for. */
  readonly isProved?: boolean;
  readonly role?: 'count' | 'forEach' | 'claim' | 'resource' | 'module' | 'data' | undefined;
  /** What a chain calls it. Nothing, if it is not a step of the user's. */
  readonly name?: string | undefined;
  /** Without it, the node is on the line of the step that uses it. */
  readonly source?: string | undefined;
  readonly pass?: number;
  /** Of a count or a reference: what it waits for, as the manifest names it. */
  readonly awaits?: readonly string[] | undefined;
  /** Where a chain goes on in another stack. */
  readonly beyond?: Step | undefined;
}

/** A node on the way back from a count. */
export interface Step extends Omit<Look, 'needs' | 'rank'> {
  readonly expr: Expr;
  readonly demand: Demand;
  readonly needs: { readonly step: Step; readonly supplies: boolean }[];
  rank: number;
  /** How well it accounts for a proof: by the latest count at or below it, or else by a claim. */
  weight: number;
  /** The number of named steps on the longest way down. */
  height: number;
}

const LONGEST_CHAIN = 40;
const CLAIM_WEIGHT = 1;

export const isCount = ({ role }: Step): boolean => role === 'count' || role === 'forEach';

/** The steps below every count of one stack or root. They are shared, and found without recursion. */
export class Trail {
  private readonly steps = new Map<Expr, Map<string, Step>>();

  constructor(private readonly look: (expr: Expr, demand: Demand) => Look) {}

  stepAt(expr: Expr, demand: Demand): Step {
    const open: { step: Step; look: Look }[] = [];
    const enter = (node: Expr, part: Demand): Step => {
      const byDemand = this.steps.get(node) ?? new Map<string, Step>();
      let step = byDemand.get(demandKey(part));
      if (step) return step;
      const look = this.look(node, part);
      step = { ...look, expr: node, demand: part, needs: [], rank: Rank.synth, weight: 0, height: 0 };
      this.steps.set(node, byDemand.set(demandKey(part), step));
      open.push({ step, look });
      return step;
    };
    const first = enter(expr, demand);
    for (let top = open.at(-1); top; top = open.at(-1)) {
      const need = top.look.needs[top.step.needs.length];
      if (need) {
        top.step.needs.push({ step: enter(need.expr, need.demand), supplies: need.supplies });
      } else {
        settle(top.step, top.look.rank);
        open.pop();
      }
    }
    return first;
  }
}

function settle(step: Step, rank: number | undefined): void {
  const below = stepsBelow(step);
  for (const next of below) {
    if (!step.isProved || next.rank < Rank.undetermined) step.rank = Math.max(step.rank, next.rank);
    step.weight = Math.max(step.weight, next.weight);
    step.height = Math.max(step.height, next.height);
  }
  step.rank = rank ?? Math.max(step.rank, step.isForEngine ? Rank.plan : Rank.synth);
  if (step.name) step.height++;
  if (step.role === 'claim') step.weight = Math.max(step.weight, CLAIM_WEIGHT);
  if (isCount(step)) step.weight = CLAIM_WEIGHT + (step.pass ?? 1);
}

const stepsBelow = ({ needs, beyond }: Step): Step[] => (beyond ? [beyond] : needs.map(({ step }) => step));

/** The needs that make a step as late as it is. A data source that is read while planning needs no explaining. */
export function decidingSteps(step: Step): Step[] {
  if (step.role === 'data' && step.rank === Rank.plan) return [];
  return stepsBelow(step).filter((next) => next === step.beyond || next.rank === step.rank);
}

/** What a proof rests on most. An unknown that it did not need is no part of it. */
function provingStep(step: Step): Step | undefined {
  if (step.role === 'claim') return undefined;
  // The repeat around a count has an explanation of its own, and would always outweigh what is written here.
  const own = isCount(step) ? step.needs[0]?.step : undefined;
  if (own && own.expr.kind !== 'literal' && (own.rank === Rank.synth || own.isProved)) return own;
  const isBetter = (one: Step, other: Step): boolean => (one.weight - other.weight || one.height - other.height) > 0;
  let best: Step | undefined;
  for (const next of stepsBelow(step)) {
    if ((next.weight > 0 || next.rank === Rank.synth || next.isProved) && (!best || isBetter(next, best))) best = next;
  }
  return best;
}

/** The way to the first count or reference that waits for one of `awaited`, last step first. Empty if there is none. */
function wayTo(awaited: ReadonlySet<string>, start: Step): Step[] {
  const cameFrom = new Map<Step, Step>();
  const pending = awaited.size > 0 ? [{ step: start, from: start }] : [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { step, from } = next;
    if (cameFrom.has(step)) continue;
    cameFrom.set(step, from);
    if (step === start || !step.awaits) {
      for (const below of decidingSteps(step).toReversed()) pending.push({ step: below, from: step });
    } else if (step.awaits.some((label) => awaited.has(label))) {
      const way: Step[] = [];
      for (let at = step; at !== start; at = cameFrom.get(at) ?? start) way.push(at);
      return way;
    }
  }
  return [];
}

/** From a count back to what decides it, and of several such things to one that it waits for itself. */
export function chainFrom(count: Step): { chain: Link[]; isCut?: true } {
  const chain: Link[] = [];
  const seen = new Set<Step>();
  let { source, pass } = count;
  let isProof = false;
  let awaited = new Set(count.awaits);
  let way: Step[] = [];
  for (let step: Step | undefined = count; step && !seen.has(step);) {
    seen.add(step);
    if (isCount(step)) [isProof, pass] = [step.rank === Rank.synth, step.pass];
    source = step.source ?? source;
    // `n + 1` is explained by its operator: only a count that is nothing but a constant ends in one.
    const isOperand = step.expr.kind === 'literal' && chain.at(-1)?.step.startsWith('the operator');
    if (step.name && !isOperand) {
      if (chain.length === LONGEST_CHAIN) return { chain, isCut: true };
      chain.push({ source, step: step.name, pass });
    }
    if (step.beyond) awaited = new Set(step.beyond.awaits);
    if (step.awaits) way = isProof ? [] : wayTo(awaited, step);
    step = isProof ? provingStep(step) : (way.pop() ?? decidingSteps(step)[0]);
  }
  return { chain };
}
