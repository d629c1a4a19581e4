import { demandKey, type Demand } from '../../expr/flow/demand';
import type { Expr } from '../../expr/syntax/node';
import type { BlockRecord, RepeatRecord } from '../../program/program';
import { isRepeat } from '../vertex';
import { blocksAwaited, distinctCauses, keysText, Rank, rankOf, type Awaited, type Cause } from './causes';

/** What the engine may have to know: an expression, the keys of a repeat, or one of the three below. */
export type Subject =
  | Expr
  | RepeatRecord
  | { readonly kind: 'argument'; readonly block: BlockRecord; readonly name: string; readonly value: Expr }
  /** All that puts off the reading of a data source. */
  | { readonly kind: 'delay'; readonly block: BlockRecord }
  /** That a block has no pending change. */
  | { readonly kind: 'settled'; readonly cause: Awaited };

export interface Need {
  readonly expr: Subject;
  readonly demand: Demand;
  /** The demanded part is taken from here, rather than only decided by it. */
  readonly supplies: boolean;
}

/** What the engine must know in order to know one part of one subject. */
export interface Rule {
  readonly needs: readonly Need[];
  readonly causes?: readonly Cause[];
  /** The one instance of a repeat that is read below, or with no key that any may be. */
  readonly picks?: readonly [repeat: RepeatRecord, key: string | undefined] | undefined;
}

/** One part of one subject, on the way back from a count to what decides it. */
export interface Step {
  readonly subject: Subject;
  readonly demand: Demand;
  readonly needs: { readonly step: Step; readonly supplies: boolean }[];
  /** Its own, not those of its needs. A repeat's own are all that it has. */
  readonly causes: readonly Cause[];
  readonly picks: Rule['picks'];
  rank: number;
  /** The longest row of repeats at or below it, each made from the next. */
  repeats: number;
  /** The nearest steps below that have causes, or where ways part. They keep the reading of a long chain linear. */
  shortcuts: readonly Step[];
}

const NONE: readonly never[] = [];

/** The steps below every count of one stack. They are shared, and found without recursion. */
export class Trail {
  private readonly steps = new Map<Subject, Map<string, Step>>();

  constructor(private readonly ruleFor: (subject: Subject, demand: Demand) => Rule) {}

  stepAt(subject: Subject, demand: Demand): Step {
    const open: { step: Step; needs: Rule['needs'] }[] = [];
    const enter = (node: Subject, part: Demand): Step => {
      const byDemand = this.steps.get(node) ?? new Map<string, Step>();
      let step = byDemand.get(demandKey(part));
      if (step) return step;
      const { needs, causes = NONE, picks } = this.ruleFor(node, part);
      step = { subject: node, demand: part, needs: [], causes, picks, rank: Rank.synth, repeats: 0, shortcuts: NONE };
      this.steps.set(node, byDemand.set(demandKey(part), step));
      open.push({ step, needs });
      return step;
    };
    const first = enter(subject, demand);
    for (let top = open.at(-1); top; top = open.at(-1)) {
      const need = top.needs[top.step.needs.length];
      if (need) {
        top.step.needs.push({ step: enter(need.expr, need.demand), supplies: need.supplies });
      } else {
        settle(top.step);
        open.pop();
      }
    }
    return first;
  }
}

function settle(step: Step): void {
  const below = step.needs.map((need) => need.step);
  step.repeats = below.reduce((most, { repeats }) => Math.max(most, repeats), 0) + Number(isRepeat(step.subject));
  step.rank = rankOf(step.causes);
  if (isRepeat(step.subject)) return;
  step.rank = below.reduce((latest, { rank }) => Math.max(latest, rank), step.rank);
  const addsNothing = ({ causes, picks, shortcuts, subject }: Step): boolean =>
    causes.length === 0 && !picks && shortcuts.length === 1 && subject.kind !== 'delay';
  const waiting = below.filter(({ rank }) => rank > Rank.synth);
  step.shortcuts = [...new Set(waiting.flatMap((next) => (addsNothing(next) ? next.shortcuts : next)))];
}

/**
 * All that a step waits for, less the resources that count only because they decide the repeat of another awaited
 * resource. That one waits for them itself, and naming them again would make a chain of stages quadratic.
 */
export function causesOf(start: Step): Cause[] {
  const reached: { cause: Cause; subject: Subject }[] = [];
  const seen = new Map<Step, Set<string>>();
  const pending = [{ step: start, isInDelay: false, keys: undefined as Awaited['keys'] }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { step } = next;
    // What a data source is read from is no concern of its readers, unless it puts the reading off.
    const isInDelay = next.isInDelay || step.subject.kind === 'delay';
    const keys = picked(next.keys, step.picks);
    const [identity, seenWith] = [`${isInDelay}${keysText(keys)}`, seen.get(step) ?? new Set<string>()];
    if (seenWith.has(identity)) continue;
    seen.set(step, seenWith.add(identity));
    for (const cause of step.causes) {
      if (!isInDelay || cause.kind !== 'plan')
        reached.push({ cause: keys ? withKeys(cause, keys) : cause, subject: step.subject });
    }
    for (const below of step.shortcuts.toReversed()) pending.push({ step: below, isInDelay, keys });
  }
  const awaited = blocksAwaited(reached.map(({ cause }) => cause));
  const behind = new Set<Subject>(awaited.flatMap((block) => block.repeat?.chain ?? []));
  return distinctCauses(
    reached.filter(({ cause, subject }) => cause.kind !== 'apply' || !behind.has(subject)).map(({ cause }) => cause),
  );
}

/** Each key doubles the ways to a step at worst, so past this many the oldest is forgotten, which is always safe. */
const MOST_KEYS = 3;

function picked(keys: Awaited['keys'], picks: Rule['picks']): Awaited['keys'] {
  if (!picks) return keys;
  const [repeat, key] = picks;
  const kept = [...(keys ?? [])].filter(([other]) => other !== repeat).concat(key === undefined ? [] : [[repeat, key]]);
  return kept.length > 0 ? new Map(kept.slice(-MOST_KEYS)) : undefined;
}

function withKeys(cause: Cause, keys: NonNullable<Awaited['keys']>): Cause {
  if (cause.kind !== 'apply') return cause;
  const own = [...keys].filter(([repeat]) => cause.block.repeat?.chain.includes(repeat));
  return own.length > 0 ? { ...cause, keys: new Map([...own, ...(cause.keys ?? [])]) } : cause;
}

/** The shortest way from a step to one that has this cause as its own, both included. Only as much is searched as is read. */
export function* routeTo(start: Step, wanted: Cause): Generator<Step> {
  yield start;
  const passed = new Set<Step>();
  for (let from: Step | undefined = start; from && !passed.has(from);) {
    passed.add(from);
    const leg = legTo(from, wanted);
    yield* leg;
    const end = leg.at(-1);
    from = end && isRepeat(end.subject) ? end : undefined;
  }
}

/** To the cause, or to a repeat that waits for it. */
function legTo(start: Step, wanted: Cause): Step[] {
  const cameFrom = new Map([[start, start]]);
  for (const [step] of cameFrom) {
    const hasCause = step.causes.some(({ kind, label }) => kind === wanted.kind && label === wanted.label);
    if (hasCause && (step !== start || !isRepeat(step.subject))) {
      const leg: Step[] = [];
      for (let at = step; at !== start; at = cameFrom.get(at) ?? start) leg.push(at);
      return leg.reverse();
    }
    if (step !== start && isRepeat(step.subject)) continue;
    for (const { step: next } of step.needs)
      if (next.rank >= Rank[wanted.kind] && !cameFrom.has(next)) cameFrom.set(next, step);
  }
  return [];
}
