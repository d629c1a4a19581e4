import type { Evaluator } from '../../expr/eval/evaluate';
import { SHAPE } from '../../expr/flow/demand';
import { familyOf, isKnown, lengthBounds } from '../../expr/values';
import type { Explanation, Link } from '../../manifest/insight';
import type { RepeatRecord } from '../../program/program';
import { repeatReadBy } from '../../program/records';
import type { ResolvedProgram } from '../resolve/resolve';
import { sortByDependency } from '../sort';
import { generalValue } from '../values';
import { isExpr, isRepeat } from '../vertex';
import { labelsOf, Rank, rankOf } from '../waits/causes';
import { routeTo, type Step } from '../waits/trail';
import { describe } from './describe';

/** How well a step accounts for a proof. */
interface StepScore {
  /** By the latest count at or below it, or else by a claim. */
  readonly weight: number;
  /** The number of named steps on the longest way down. */
  readonly height: number;
}

const LONGEST_CHAIN = 40;
const CLAIM_WEIGHT = 1;
const NO_MERIT: StepScore = { weight: 0, height: 0 };

/** The lines from each count back to what decides it. */
export class Chains {
  private readonly merits = new Map<Step, StepScore>();

  constructor(private readonly program: ResolvedProgram) {}

  of(repeat: RepeatRecord): Pick<Explanation, 'chain' | 'isCut'> {
    const chain: Link[] = [];
    let source: string | undefined;
    let pass: number | undefined;
    for (const step of this.stepsFrom(repeat)) {
      const { subject } = step;
      const { name, site } = describe(step);
      if (isRepeat(subject)) pass = subject.owner ? undefined : this.program.counts.get(subject)?.pass;
      source = site?.source ?? source;
      // `n + 1` is explained by its operator: only a count that is nothing but a constant ends in one.
      if (!name || (subject.kind === 'literal' && chain.at(-1)?.step.startsWith('the operator'))) continue;
      if (chain.length === LONGEST_CHAIN) return { chain, isCut: true };
      chain.push({ source, step: name, pass });
    }
    return { chain };
  }

  /** Of several things that decide a count, it leads to the first that the count itself waits for. */
  private *stepsFrom(repeat: RepeatRecord): Generator<Step> {
    const count = this.program.counts.get(repeat);
    const start = this.program.tracers.get(repeat.stack)?.stepAt(repeat, SHAPE);
    if (!count || !start) return;
    const latest = count.causes.find(({ kind }) => Rank[kind] === rankOf(count.causes));
    if (!latest || count.known === 'synth') {
      for (let step: Step | undefined = start; step; step = this.provingStep(step)) yield step;
      return;
    }
    const [label] = [...labelsOf(count.ownCauses, latest.kind), ...labelsOf(count.causes, latest.kind)];
    const wanted = count.causes.find((cause) => cause.kind === latest.kind && cause.label === label) ?? latest;
    let last = start;
    for (last of routeTo(start, wanted)) yield last;
    const foreign = latest.kind === 'upstream' && isExpr(last.subject) ? repeatReadBy(last.subject) : undefined;
    if (foreign) yield* this.stepsFrom(foreign);
  }

  /** What a proof rests on most. An unknown that it did not need is no part of it. */
  private provingStep(step: Step): Step | undefined {
    if (step.subject.kind === 'assume') return undefined;
    const isProved = (next: Step): boolean =>
      next.rank === Rank.synth || isProvedPart(next, this.program.provers.withModules.evaluator);
    // The repeat around a count has an explanation of its own, and would always outweigh what is written here.
    const own = isRepeat(step.subject) ? step.needs[0]?.step : undefined;
    if (own && own.subject.kind !== 'literal' && isProved(own)) return own;
    let best: { step: Step; merit: StepScore } | undefined;
    for (const { step: next } of step.needs) {
      const merit = this.meritOf(next);
      const isBetter = !best || (merit.weight - best.merit.weight || merit.height - best.merit.height) > 0;
      if (isBetter && (merit.weight > 0 || isProved(next))) best = { step: next, merit };
    }
    return best?.step;
  }

  private meritOf(top: Step): StepScore {
    const unweighed = (step: Step): Step[] =>
      step.needs.map((need) => need.step).filter((next) => !this.merits.has(next));
    for (const step of this.merits.has(top) ? [] : sortByDependency([top], unweighed).order) {
      const { subject, needs, repeats } = step;
      const below = needs.map((need) => this.merits.get(need.step) ?? NO_MERIT);
      const own = isRepeat(subject) ? CLAIM_WEIGHT + repeats : subject.kind === 'assume' ? CLAIM_WEIGHT : 0;
      this.merits.set(step, {
        weight: below.reduce((most, { weight }) => Math.max(most, weight), own),
        height: below.reduce((most, { height }) => Math.max(most, height), 0) + (describe(step).name ? 1 : 0),
      });
    }
    return this.merits.get(top) ?? NO_MERIT;
  }
}

function isProvedPart({ subject, demand: { path, extent } }: Step, evaluator: Evaluator): boolean {
  const value = isExpr(subject) ? generalValue(subject, evaluator) : undefined;
  if (!value || isKnown(value)) return value !== undefined;
  if (path.length > 0 || extent === 'whole') return false;
  const { min, max } = lengthBounds(value);
  return value.kind !== 'unknown' || (min === max && familyOf(value) === 'sequence');
}
