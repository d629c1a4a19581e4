import { withoutKeys } from '../../address/address';
import { StagecraftError } from '../../diagnostics/diagnostic';
import type { Additions } from '../../engine/plan-text';
import { errorsOf, isLate, isLocked, missingImportTarget } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import { chooseRound, unpredictedProblems, type Choice } from './choose';
import { deposedFirst } from './deposed';
import { earlyRound } from './early';
import { checkRound, type Proposal } from './check-round';
import { BlockGraph } from './graph';
import { createdIn, type Situation } from './history';
import { stuck } from './messages';
import { withoutImports } from './overlay';
import type { Round } from './round';
import { ask, inDetail, makePlan, type Outcome, type Plan, type Steps } from './steps';
import { traceFailedPlan } from './trace';

/** A plan with no `-target`, and the choice of the round that follows it. */
export interface FullPlan {
  readonly plan: Plan;
  readonly choice: Choice;
}

/** Plans everything that can be planned now. */
export function* planFull(situation: Situation): Steps<FullPlan> {
  const { manifest, history, needsJson } = situation;
  const hasProviderGate = manifest.gates?.some(({ kind }) => kind === 'provider') ?? false;
  const plan = yield* makePlan(
    { replace: history.replace },
    {
      isNeeded: (outcome) => outcome.hasChanges && (hasProviderGate || errorsOf(outcome).every(isLate)),
      // Before an early round, even a creation can affect an object that an earlier run made.
      trustsText: ({ refreshed }, { succeeded }) =>
        !needsJson && ((succeeded && !hasProviderGate) || refreshed <= createdIn(history).size),
    },
  );
  return yield* withChoice(situation, (yield* behindImports(situation, plan)) ?? plan);
}

/** A plan that shows the unknown counts which the failure of an import hides, if there are any. It cannot be applied. */
function* behindImports({ history }: Situation, plan: Plan): Steps<Plan | undefined> {
  const blocks = errorsOf(plan)
    .flatMap((problem) => missingImportTarget(problem) ?? [])
    .map(withoutKeys);
  const configuration = blocks.length > 0 ? yield* ask({ kind: 'configuration' }) : undefined;
  if (!configuration) return undefined;
  const isNeeded = (outcome: Outcome): boolean => !outcome.succeeded && errorsOf(outcome).every(isLate);
  const bare = yield* makePlan(
    { replace: history.replace },
    { overlay: withoutImports(blocks, new BlockGraph(configuration)), isNeeded },
  );
  return bare.detail && bare;
}

function* withChoice(situation: Situation, plan: Plan): Steps<FullPlan> {
  const { manifest, history } = situation;
  const problems = unpredictedProblems(plan, manifest);
  const isTraceable = problems.length > 0 && chooseRound(plan, manifest, [], []).kind !== 'fail';
  const configuration = isTraceable ? yield* ask({ kind: 'configuration' }) : undefined;
  const traced = configuration ? traceFailedPlan(configuration, { ...plan, problems }) : [];
  // With the variables that the engine had, a branch that is never known may be one that is not taken.
  if (!plan.detail && plan.isSaved && traced.some(({ never }) => never))
    return yield* withChoice(situation, yield* inDetail(plan));
  return {
    plan,
    choice: chooseRound(
      plan,
      manifest,
      traced,
      history.rounds.filter(({ kind }) => kind === 'targeted' || kind === 'held'),
    ),
  };
}

/** The round to apply next, or undefined if nothing is left to change. */
export function* nextRound(situation: Situation, fullPlan?: FullPlan): Steps<Round | undefined> {
  const { plan, choice } = fullPlan ?? (yield* planFull(situation));
  if (choice.kind === 'done') return undefined;
  if (choice.kind === 'fail') throw new EngineFailure(errorsOf(plan));
  const { detail } = plan;
  let proposal: Proposal | undefined;
  if (choice.kind === 'full') proposal = { kind: 'full', plan, waiting: [], warnings: [] };
  else if (choice.kind === 'targeted')
    proposal = detail
      ? yield* earlyRound(situation, { ...plan, detail }, choice)
      : yield* additionsRound(situation, choice);
  if (proposal) return yield* checkRound(situation, yield* deposedFirst(situation, proposal), plan);
  // The text may have misled: the engine drops what looks like the name of a colour from a key.
  if (!detail && plan.isSaved) return yield* nextRound(situation, yield* withChoice(situation, yield* inDetail(plan)));
  throw choice.kind === 'stuck' ? new StagecraftError(stuck(choice)) : new EngineFailure(errorsOf(plan));
}

/** An early round of a first deploy, in which nothing exists that could be harmed. Undefined if it turns out not to be that. */
function* additionsRound(
  { history }: Situation,
  { targets, waiting }: Extract<Choice, { kind: 'targeted' }>,
): Steps<Proposal | undefined> {
  const isFirst = ({ changes, refreshed }: Additions): boolean =>
    changes.length > 0 && refreshed <= createdIn(history).size;
  const plan = yield* makePlan(
    { targets, replace: history.replace },
    { isNeeded: ({ succeeded, additions }) => succeeded && !!additions && isFirst(additions), trustsText: () => true },
  );
  return plan.changes.length > 0 ? { kind: 'targeted', plan, waiting, warnings: [] } : undefined;
}

/** Without refreshing if it must: the engine cannot refresh while a count is unknown, as in a half-deployed stack. */
export function* destruction(situation: Situation): Steps<Round | undefined> {
  const reading = {
    isNeeded: ({ succeeded, hasChanges }: Pick<Plan, 'succeeded' | 'hasChanges'>) => succeeded && hasChanges,
  };
  let plan = yield* makePlan({ mode: 'destroy' }, reading);
  if (!plan.succeeded && !errorsOf(plan).some(isLocked))
    plan = yield* makePlan({ mode: 'destroy', refresh: false }, reading);
  if (!plan.succeeded) throw new EngineFailure(errorsOf(plan));
  return plan.hasChanges
    ? yield* checkRound(situation, { kind: 'destroy', plan, waiting: [], warnings: [] }, plan)
    : undefined;
}
