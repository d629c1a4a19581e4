import type { Expr, For } from '../syntax/node';
import { entriesOf, itemsOf } from '../values';
import { EvaluationError } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import type { Value } from '../values/value';
import { itemsIn, type Item } from './items';
import { nestOf, type LoopNest } from './loop-nest';
import { Scope } from './scope';
import { splatItems } from './splat';

/** Most values take fewer passes than this, and so never pay for a look ahead. */
const PASSES_BETWEEN_LOOKS = 20_000;

interface RunningLoop {
  readonly expr: For;
  readonly items: readonly Item[];
  readonly scope: Scope;
  started: number;
  isLookedAt: boolean;
}

/** Evaluates a node with no effect on the node being computed. Undefined if it fails. */
type Peek = (expr: Expr, scope: Scope) => Value | undefined;

/**
 * Counts the passes of the loops that compute one value. Running up to the limit would take many seconds, so it looks
 * ahead: it adds up the lengths of the inner loops that are still to come, without running their bodies. That sum never
 * exceeds the passes that the engine would make, which goes on with the other operands and items after one has failed.
 */
export class LoopPasses {
  private made = 0;
  private nextLook = PASSES_BETWEEN_LOOKS;
  private readonly running: RunningLoop[] = [];

  constructor(private readonly peek: Peek) {}

  get count(): number {
    return this.made;
  }

  reset(): void {
    this.made = 0;
    this.nextLook = PASSES_BETWEEN_LOOKS;
  }

  add(passes: number): void {
    checkLimit((this.made += passes));
    if (this.made >= this.nextLook) this.lookAhead();
  }

  run(expr: For, items: readonly Item[], scope: Scope, pass: (frame: Scope) => void): void {
    this.add(items.length);
    const loop: RunningLoop = { expr, items, scope, started: 0, isLookedAt: false };
    this.running.push(loop);
    try {
      for (const { key, value } of items) {
        loop.started++;
        pass(new Scope(expr.loop, key, value, scope));
      }
    } finally {
      this.running.pop();
    }
  }

  private lookAhead(): void {
    const { made } = this;
    const nextLook = (this.nextLook = made + PASSES_BETWEEN_LOOKS);
    const loops = this.running.filter(({ isLookedAt }) => !isLookedAt);
    for (const loop of loops) loop.isLookedAt = true;
    let total = made;
    for (const { expr, items, scope, started } of loops) {
      total = this.withInnerPasses(total, nestOf(expr), items.slice(started), scope);
    }
    // The loops that ran to give a length will run again, and count then.
    this.made = made;
    this.nextLook = nextLook;
  }

  /** Adds to `before` the passes of the inner loops for these items. It throws as soon as that is too many. */
  private withInnerPasses(before: number, nest: LoopNest, items: readonly Item[], scope: Scope): number {
    if (!hasInnerLoops(nest)) return before;
    const { loop } = nest.expr;
    let total = before;
    for (const { key, value } of items) {
      const frame = new Scope(loop, key, value, scope);
      // These come first, since they include the filter's own loops, which may be too long to run.
      for (const inner of nest.always) total = this.withPassesOf(total, inner, frame);
      for (const inner of this.loopsBehindFilter(nest, frame)) total = this.withPassesOf(total, inner, frame);
      if (!nest.decidedBy.has(loop)) return checkLimit(before + (total - before) * items.length);
    }
    return total;
  }

  private loopsBehindFilter({ filtered, filter }: LoopNest, frame: Scope): readonly LoopNest[] {
    const verdict = filter && this.peek(filter, frame);
    return verdict?.kind === 'bool' && verdict.value ? filtered : [];
  }

  private withPassesOf(before: number, nest: LoopNest, scope: Scope): number {
    if (nest.hasCostlyLength && !hasInnerLoops(nest)) return before;
    const { collection, isSplat } = nest.expr.loop;
    const subject = this.peek(collection, scope);
    if (!subject) return before;
    const whole = isSplat ? splatItems(subject) : subject;
    const total = checkLimit(before + (entriesOf(whole)?.size ?? itemsOf(whole)?.length ?? 0));
    return hasInnerLoops(nest) ? this.withInnerPasses(total, nest, itemsIn(whole) ?? [], scope) : total;
  }
}

const hasInnerLoops = ({ always, filtered }: LoopNest): boolean => always.length + filtered.length > 0;

function checkLimit(passes: number): number {
  if (passes <= LIMITS.loopPasses) return passes;
  throw new EvaluationError(`Its loops would run more than ${LIMITS.loopPasses.toLocaleString('en')} times.`, {
    fix: 'Nest fewer loops: turn one list into a map first, and look its items up by key.',
    limit: true,
  });
}
