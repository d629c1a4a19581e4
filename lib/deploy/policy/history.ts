import { respell, respellTyped } from '../../address/address';
import type { ApplyReport, Change } from '../../engine/report';
import type { StackManifest } from '../../manifest/manifest';
import type { DependentsOption, ShownEffect, Round, Waiting } from './round';

/** All that the policy knows before it asks anything. */
export interface Situation {
  /** Empty for a root that was not synthesized. */
  readonly manifest: Pick<StackManifest, 'stages' | 'counts' | 'gates'>;
  readonly dependents: DependentsOption | undefined;
  /** The user limits the deploy with `-target` or `-exclude`. */
  readonly isSelective: boolean;
  /** The text of a plan will not do: its changes are listed, or nothing in it shows what the state holds. */
  readonly needsJson: boolean;
  readonly history: History;
}

/** What this run has done to one root. A rerun starts with none: all that it needs is in the state. */
export interface History {
  readonly rounds: readonly PastRound[];
  /** What `--replace` names, and no round has replaced yet. */
  readonly replace: readonly string[];
  /** What the earliest full plan that covered an object would do to it. */
  readonly firstShown: ReadonlyMap<string, ShownEffect>;
}

/** A round that was applied. */
export interface PastRound {
  readonly kind: Round['kind'];
  readonly waiting: readonly Waiting[];
  readonly changes: readonly Change[];
}

export const startOf = (replace: readonly string[]): History => ({ rounds: [], replace, firstShown: new Map() });

export function afterRound(history: History, round: Round, { completed }: Pick<ApplyReport, 'completed'>): History {
  const { kind, waiting, plan, firstShown = [] } = round;
  const replaced = new Set(completed.flatMap(({ address, action }) => (action === 'update' ? [] : respell(address))));
  return {
    rounds: [...history.rounds, { kind, waiting, changes: plan.changes }],
    replace: history.replace.filter((address) => !replaced.has(respellTyped(address))),
    firstShown: new Map([...firstShown, ...history.firstShown]),
  };
}

/** The instances that this run has given a new object. */
export function createdIn({ rounds }: History): Set<string> {
  const creates = ({ action }: Change): boolean => action === 'create' || action === 'import' || action === 'replace';
  return new Set(rounds.flatMap(({ changes }) => changes.filter(creates).map(({ address }) => address)));
}
