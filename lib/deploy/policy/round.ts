import type { Diagnostic } from '../../diagnostics/diagnostic';
import type { PlanReport } from '../../engine/report';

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
  /** Optional targets: what the counts that are hidden behind this one wait for. */
  readonly extraTargets?: readonly string[];
  /** From the count back to what it waits for, each link with its file and line. */
  readonly chain?: readonly string[];
  /** A call such as `timestamp()` that no apply will ever settle. */
  readonly never?: string;
}

/**
 * One saved plan, to be shown, approved and applied.
 * - `full`: no flags. Always the last.
 * - `targeted`: what a count waits for, and what must be done in one plan with that.
 * - `held`: the same, planned with an overlay that holds late counts at their present keys, or holds back deletions.
 * - `moves`: records pending moves in the state, which a targeted plan cannot leave out.
 * - `teardown`: destroys what uses an object that the next round deletes.
 * - `destroy`: destroys everything.
 * - `refresh`: records in the state what was changed outside the engine. Its plan's changes are that drift.
 */
export interface Round {
  readonly kind: 'full' | 'targeted' | 'held' | 'moves' | 'teardown' | 'destroy' | 'refresh';
  readonly plan: PlanReport;
  /** From 1, of `stages`, where the stages were predicted. */
  readonly stage: number | undefined;
  readonly stages: number | undefined;
  /** What this round leaves for a later one. */
  readonly waiting: readonly Waiting[];
  /** To be shown before approval. */
  readonly warnings: readonly Diagnostic[];
  /** Of a held round. One that the first release saved has none. */
  readonly pause?: Pause | undefined;
  readonly taints?: readonly Taint[] | undefined;
  /** What the full plan before it showed. */
  readonly firstShown?: ReadonlyMap<string, ShownEffect> | undefined;
}

export const isLast = ({ kind }: Pick<Round, 'kind'>): boolean =>
  kind === 'full' || kind === 'destroy' || kind === 'refresh';

/** Instances to taint once one of the causes has changed, since no later plan would see why they must be replaced. */
export interface Taint {
  readonly addresses: readonly string[];
  readonly causes: readonly string[];
}

/** How a held round differs from its engine's plan. */
export interface Pause {
  /** The replacements of which it does only the deletion. */
  readonly createdLater: readonly string[];
  /** The replacements of which it does only the creation. */
  readonly deletedLater: readonly string[];
  /** The folders of the modules whose copies are in the plan. */
  readonly copies: readonly string[];
}

/** An object that exists either stays, or is replaced with its successor created first. */
export type ShownEffect = 'stays' | 'createsFirst';

/** What to do about objects that use one which an early round deletes, where they cannot be held. */
export type DependentsOption = 'keep' | 'recreate';
