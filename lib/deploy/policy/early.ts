import { StagecraftError } from '../../diagnostics/diagnostic';
import type { PlanDetail, PlannedChange } from '../../engine/plan-json';
import { deletes, errorsOf, isUnknownCount, movesLeftOut, type EngineProblem } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import { planWork, type WorkContext } from './carry-out';
import type { Choice } from './choose';
import { handleDependents } from './dependents';
import { blindForecast, type Forecast } from './forecast';
import type { Proposal } from './check-round';
import { BlockGraph } from './graph';
import type { Situation } from './history';
import * as say from './messages';
import type { Waiting } from './round';
import { ask, makePlan, type Plan, type Steps } from './steps';
import { planWithCountsHeld } from './held-plan';
import { isSelected } from './targets';
import { dependentsIn } from './dependent-index';
import { WorkChooser } from './work';

type Targeted = Extract<Choice, { kind: 'targeted' }>;

/** The round that applies what the counts wait for, where objects exist that it may affect. */
export function* earlyRound(
  situation: Situation,
  full: Plan & { detail: PlanDetail },
  choice: Targeted,
): Steps<Proposal> {
  const { waiting } = choice;
  const configuration = yield* ask({ kind: 'configuration' });
  const graph = configuration && new BlockGraph(configuration);
  const blind = blindForecast(situation, full.detail, waiting, graph);
  const forecast = yield* planWithCountsHeld(situation, blind, waiting, graph);
  // Each way that fails leaves one that knows less, and that asks the user about what it cannot see.
  const ways: [Forecast, BlockGraph | undefined][] = [[forecast, graph]];
  if (forecast.holds) ways.push([blind, graph]);
  if (graph) ways.push([blind, undefined]);

  const obstacles = [...forecast.obstacles];
  let failure: readonly EngineProblem[] = [];
  for (const [known, files] of ways) {
    const workContext = { forecast: known, graph: files, chooser: new WorkChooser(known, files) };
    const wanted = changesFor(choice, workContext);
    if (wanted.length === 0) {
      const others = errorsOf(full).filter((problem) => !isUnknownCount(problem));
      throw others.length > 0
        ? new EngineFailure(others)
        : new StagecraftError(say.stuck({ waiting, perpetualDiffs: [] }));
    }
    const outcome = yield* planWork(situation, workContext, wanted);
    if ('work' in outcome) return yield* handleDependents(situation, workContext, outcome, waiting, obstacles, graph);
    failure = outcome.obstacles;
    obstacles.unshift(...failure);
    if (movesLeftOut(failure).length > 0) break;
  }
  const hasMoves =
    movesLeftOut(failure).length > 0 || full.detail.planned.some(({ movedFrom }) => movedFrom !== undefined);
  if (hasMoves && !situation.history.rounds.some(({ kind }) => kind === 'moves')) return yield* movesRound(waiting);
  throw new EngineFailure(failure);
}

/** What the counts wait for, and what may as well go along because it deletes nothing more. */
function changesFor({ targets, essential = targets }: Targeted, { forecast, chooser }: WorkContext): PlannedChange[] {
  const pending = forecast.detail.planned.filter(
    ({ address, action, isManaged, isDeposed }) =>
      isManaged && !isDeposed && action !== 'no-op' && forecast.ready.has(address),
  );
  const select = (selection: readonly string[]): PlannedChange[] =>
    pending.filter(({ address }) => isSelected(address, selection));
  const writes = (changes: PlannedChange[]): PlannedChange[] =>
    changes.filter(({ action }) => action !== 'delete' && action !== 'forget');
  // An instance that goes is in no count already, unless it puts off the reading of a data source.
  const wanted =
    [writes(select(essential)), select(essential), writes(select(targets))].find((some) => some.length > 0) ?? [];
  const deletions = (changes: readonly PlannedChange[]): number =>
    [...chooser.workFor(changes).changes].filter(deletes).length;
  const addIfHarmless = (more: readonly PlannedChange[]): void => {
    if (more.length > 0 && deletions([...wanted, ...more]) === deletions(wanted)) wanted.push(...more);
  };
  if (essential !== targets) addIfHarmless(writes(select(targets)));
  // The sooner a dependent of a deleted object is pointed at the new one, the better.
  const dependents = new Set(dependentsIn(chooser.dependents.of(chooser.workFor(wanted).deleted)));
  addIfHarmless(pending.filter(({ address, action }) => action === 'update' && dependents.has(address)));
  return wanted;
}

/** A block that is both moved and waiting can be neither targeted nor left out, unless its count can be held. */
function* movesRound(waiting: readonly Waiting[]): Steps<Proposal> {
  const plan = yield* makePlan({ mode: 'refresh-only' }, { isNeeded: ({ succeeded }) => succeeded });
  if (plan.succeeded) return { kind: 'moves', plan, waiting, warnings: [] };
  throw errorsOf(plan).every(isUnknownCount)
    ? new StagecraftError([say.moveFirst(waiting)])
    : new EngineFailure(errorsOf(plan));
}
