import { withoutKeys } from '../../address/address';
import { StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import type { PlannedChange } from '../../engine/plan-json';
import { deletes } from '../../engine/report';
import { createdIn, type Situation } from './history';
import * as say from './messages';
import { readersOfDeleted } from './readers';
import type { ShownEffect, Round } from './round';
import type { Plan, Steps } from './steps';

/** A round that has not been checked yet. */
export interface Proposal extends Pick<Round, 'kind' | 'waiting' | 'warnings' | 'pause' | 'taints'> {
  readonly plan: Plan;
  /** What its apply does, where that is less than its plan lists. */
  readonly performed?: readonly PlannedChange[];
}

/**
 * Every round passes here before it is shown, and nothing else makes a `Round`. It stops what it does not understand, and
 * what is worse than an earlier plan of this run showed. `full` is the full plan that the round follows from.
 */
export function* checkRound(situation: Situation, proposal: Proposal, full: Plan): Steps<Round> {
  const { kind, plan, waiting, pause, taints } = proposal;
  const { history, dependents } = situation;
  const { file, succeeded, hasChanges, changes, problems, text } = plan;
  const performed = proposal.performed ?? plan.detail?.planned ?? [];
  if (!succeeded || (!plan.detail && changes.some(deletes)))
    throw new Error('A plan that was not read cannot be checked.');
  const unknown = plan.detail?.planned.filter(({ action }) => action === 'unknown') ?? [];
  if (unknown.length > 0) throw new StagecraftError([say.unknownActions(unknown.map(({ address }) => address))]);

  const firstShown = new Map([...effectsIn(full), ...history.firstShown]);
  const created = createdIn(history);
  const ended = performed.filter((change) => change.isManaged && deletes(change) && !change.isDeposed);
  const again = ended.filter(({ address }) => created.has(address));
  const worse = ended.filter(
    (change) => !created.has(change.address) && isWorseThan(change, firstShown.get(change.address)),
  );
  if (worse.length > 0 && kind !== 'destroy' && !dependents)
    throw new StagecraftError([say.worseThanShown(worse, firstShown)]);

  const warnings = [
    ...proposal.warnings,
    ...(again.length > 0 ? [say.replacedAgain(again.map(({ address }) => address))] : []),
    ...(kind === 'destroy' ? [] : yield* warningsOn(situation, plan, performed)),
  ];
  const report = { file, succeeded, hasChanges, changes, problems, text };
  return { kind, plan: report, waiting, warnings, pause, taints, firstShown, ...stageOf(situation, proposal) };
}

/** Those that hold for any plan, also one that is only shown. */
export function* warningsOn(
  { manifest }: Situation,
  plan: Plan,
  performed = plan.detail?.planned ?? [],
): Steps<Diagnostic[]> {
  if (!plan.detail) return [];
  const deleted = performed.filter((change) => change.isManaged && deletes(change));
  return [
    ...say.deletionsOnClaims(deleted, manifest.counts, plan.detail.unchecked),
    ...(yield* readersOfDeleted(
      deleted.map(({ address }) => address),
      plan.detail.outputs,
    )).map(say.deletedUnderReader),
  ];
}

function effectsIn({ detail }: Plan): [string, ShownEffect][] {
  return (detail?.planned ?? []).flatMap(
    ({ address, action, isManaged, isDeposed, createsFirst }): [string, ShownEffect][] => {
      if (!isManaged || isDeposed || action === 'create' || action === 'delete') return [];
      return action !== 'replace' ? [[address, 'stays']] : createsFirst ? [[address, 'createsFirst']] : [];
    },
  );
}

const isWorseThan = ({ createsFirst }: PlannedChange, firstShown: ShownEffect | undefined): boolean =>
  firstShown === 'stays' || (firstShown === 'createsFirst' && !createsFirst);

function stageOf(
  { manifest: { stages } }: Situation,
  { kind, plan, waiting }: Proposal,
): Pick<Round, 'stage' | 'stages'> {
  const awaited = new Set(waiting.flatMap((one) => one.awaited));
  const changed = new Set(
    plan.changes.map(({ address }) => withoutKeys(address)).filter((address) => awaited.has(address)),
  );
  const early = stages.findIndex(({ resources }) => resources.some((address) => changed.has(address))) + 1;
  const stage = kind === 'full' ? stages.length : early;
  const isForeseen = stage > 0 && (kind === 'full' || stage < stages.length);
  return isForeseen ? { stage, stages: stages.length } : { stage: undefined, stages: undefined };
}
