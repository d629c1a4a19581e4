import type { Diagnostic } from '../../diagnostics/diagnostic';
import type { PlanDetail } from '../../engine/plan-json';
import type { Change, EngineProblem, PlanReport } from '../../engine/report';
import type { PlanRequest } from '../../engine/root';

/** Something that the engine cannot plan yet: a count, an import, or the blocks of a provider. */
export interface Waiting {
  /** A construct path, or in HCL the block's address. */
  readonly name: string;
  readonly source: string | undefined;
  /** The blocks that cannot be planned, without keys. */
  readonly blocks: readonly string[];
  /** The attributes or resources that it waits for. Empty if they could not be traced. */
  readonly waitsFor: readonly string[];
  /** The resources that those belong to, fit for `-target`. */
  readonly awaited: readonly string[];
  /** Where only some of their instances are awaited, or they are in a keyed module: what to give to `-target`. */
  readonly targets?: readonly string[];
  /** What counts that are hidden behind this one wait for. */
  readonly along?: readonly string[];
  /** From the count back to what it waits for, each link with its file and line. */
  readonly chain?: readonly string[];
  /** A call such as `timestamp()` that no apply will ever settle. */
  readonly never?: string;
}

/**
 * One saved plan, to be shown, approved and applied.
 * - `full`: no flags. Always the last.
 * - `targeted`: only what a count waits for.
 * - `held`: that, and whatever uses an object that it deletes, with the late counts held at their present keys.
 * - `moves`: records pending moves in the state, which a targeted plan cannot leave out.
 * - `teardown`: destroys what uses an object that the next round deletes.
 * - `destroy`: destroys everything.
 */
export interface Round {
  readonly kind: 'full' | 'targeted' | 'held' | 'moves' | 'teardown' | 'destroy';
  readonly plan: PlanReport;
  /** From 1, of `stages`, where the stages were foreseen. */
  readonly stage: number | undefined;
  readonly stages: number | undefined;
  /** What this round leaves for a later one. */
  readonly waiting: readonly Waiting[];
  /** To be shown before approval. */
  readonly warnings: readonly Diagnostic[];
}

/** Asks the engine, and changes nothing. */
export interface Planner {
  plan(request: PlanRequest): Promise<PlanReport>;
  detailOf(plan: PlanReport): Promise<PlanDetail>;
}

/** What to do about objects that use one which an early round deletes, where they cannot be held. */
export type Dependents = 'keep' | 'recreate';

/** A full plan that failed only on unknown counts. */
export interface FailedPlan {
  /** Those that the manifest did not foresee. */
  readonly problems: readonly EngineProblem[];
  readonly changes: readonly Change[];
  /** Starts the engine. */
  readonly detail: () => Promise<PlanDetail>;
}

/** Finds what those counts wait for, by reading the configuration. */
export type Tracer = (failed: FailedPlan) => Promise<readonly Waiting[]>;
