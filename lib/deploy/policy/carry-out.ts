import { StagecraftError } from '../../diagnostics/diagnostic';
import { changesAmong, type PlannedChange } from '../../engine/plan-json';
import { withoutObjects, withoutOutputs } from '../../engine/plan-text';
import { errorsOf, type Change, type EngineProblem } from '../../engine/report';
import { compare, identityOf } from './compare-plan';
import type { Forecast } from './forecast';
import type { Proposal } from './check-round';
import type { BlockGraph } from './graph';
import type { Situation } from './history';
import { deviatesFromForecast, importInTheWay } from './messages';
import { overlayOf, targetsFor } from './overlay';
import { makePlan, type Steps } from './steps';
import type { Work, WorkChooser } from './work';

export interface PlannedWork {
  readonly work: Work;
  readonly proposal: Pick<Proposal, 'kind' | 'plan' | 'pause' | 'taints'> & {
    readonly performed: readonly PlannedChange[];
  };
}

export interface WorkContext {
  readonly forecast: Forecast;
  readonly chooser: WorkChooser;
  /** Without it there is no overlay. */
  readonly graph: BlockGraph | undefined;
}

/**
 * Has the engine plan some changes with all that must go with them. Whatever else its plan does is added to the work,
 * which may then need more. Gives the engine's problems if the two cannot be made to agree.
 */
export function* planWork(
  { history, isSelective }: Situation,
  { forecast, chooser, graph }: WorkContext,
  changes: readonly PlannedChange[],
  finished?: ReadonlySet<string>,
): Steps<PlannedWork | { readonly obstacles: readonly EngineProblem[] }> {
  const wanted = new Set(changes);
  for (;;) {
    const work = chooser.workFor([...wanted], finished);
    const helpers = targetsFor(work.heldBack);
    const holds = work.needsHolds ? forecast.holds : undefined;
    const isHeld = holds !== undefined || helpers.length > 0;
    const overlay = graph && (isHeld || work.mixesOutputs) ? overlayOf(holds, graph, work.heldBack) : undefined;
    const request = {
      targets: [...new Set([...work.targets, ...helpers])],
      replace: [...new Set([...history.replace, ...work.replace])],
    };
    const plan = yield* makePlan(request, { overlay, isNeeded: ({ succeeded }) => succeeded });
    if (!plan.detail) return { obstacles: errorsOf(plan) };

    const { performed, deviations } = compare(plan.detail, work, forecast, chooser.dependents, plan.shadow);
    if (deviations.length > 0) {
      const before = wanted.size;
      for (const change of deviations.flatMap((address) => chooser.changesAt(address))) wanted.add(change);
      if (wanted.size > before) continue;
      return { obstacles: [deviatesFromForecast(deviations)] };
    }
    const waits = ({ address }: Change | PlannedChange): boolean => !forecast.ready.has(address);
    const replaced = performed.filter(({ action }) => action === 'replace');
    const isPerformed = new Set(performed);
    const skipped = new Set(plan.detail.planned.filter((change) => !isPerformed.has(change)).map(identityOf));
    const pause = plan.shadow && {
      createdLater: replaced.filter(waits).map(({ address }) => address),
      deletedLater: replaced
        .filter(({ address, createsFirst }) => createsFirst && !work.deleted.includes(address))
        .map(({ address }) => address),
      copies: plan.shadow.copies,
    };
    const imported = pause?.createdLater.filter((address) => graph?.importOf(address)) ?? [];
    if (imported.length > 0)
      throw new StagecraftError([importInTheWay(imported, graph?.importOf(imported[0] ?? '')?.site)]);
    return {
      work,
      proposal: {
        kind: pause && isHeld ? 'held' : 'targeted',
        plan: {
          ...plan,
          changes: changesAmong(performed).map((change) =>
            change.action === 'replace' && waits(change) ? { ...change, action: 'delete' } : change,
          ),
          text: withoutObjects(pause ? withoutOutputs(plan.text) : plan.text, (address, isDeposed) =>
            skipped.has(identityOf({ address, isDeposed })),
          ),
        },
        performed,
        pause,
        // What the user's own selection leaves out is left alone, as the engine leaves it.
        taints: work.taints.filter(
          ({ addresses }) => !(isSelective && addresses.some((one) => forecast.unplanned.has(one))),
        ),
      },
    };
  }
}
