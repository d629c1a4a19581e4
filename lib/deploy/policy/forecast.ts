import { rootBlockOf, withoutKeys } from '../../address/address';
import type { PlanDetail } from '../../engine/plan-json';
import type { EngineProblem } from '../../engine/report';
import type { BlockGraph } from './graph';
import type { Situation } from './history';
import type { Holds } from './holds/holds';
import { isHelper } from './overlay';
import type { Waiting } from './round';

/** What the engine would do to the objects that exist if it knew the counts, as far as that can be told now. */
export interface Forecast {
  /** Its `planned` has all that the full plan covers, and what a plan with held counts shows for the rest. */
  readonly detail: PlanDetail;
  /** The instances that the full plan covers. Only these can be created or updated before the counts are known. */
  readonly ready: ReadonlySet<string>;
  /** Instances that fail with held counts, or whose change holding may have caused. They are left alone. */
  readonly doubtful: ReadonlySet<string>;
  /** Instances that are replaced only if a held instance that triggers it is still wanted. */
  readonly triggered: ReadonlySet<string>;
  /** Instances that could not be planned at all, and why not. */
  readonly unplanned: ReadonlySet<string>;
  readonly obstacles: readonly EngineProblem[];
  readonly holds: Holds | undefined;
}

export type Trust = (one: { readonly address: string }) => boolean;

/** What the full plan alone tells. */
export function blindForecast(
  situation: Situation,
  full: PlanDetail,
  waiting: readonly Waiting[],
  graph: BlockGraph | undefined,
): Forecast {
  const covered = full.planned.filter(trustIn(situation, waiting, graph));
  // The engine plans a deposed object even where it cannot plan its block, but no target reaches it without that block.
  const plannable = new Set(covered.flatMap(({ address, isDeposed }) => (isDeposed ? [] : withoutKeys(address))));
  const isRemoved = (block: string): boolean => !full.declared.includes(block);
  const planned = covered.filter(
    ({ address }) => plannable.has(withoutKeys(address)) || isRemoved(withoutKeys(address)),
  );
  const ready = new Set(planned.map(({ address }) => address));
  const unplanned = new Set(
    full.state.flatMap(({ address, isManaged }) => (isManaged && !ready.has(address) ? address : [])),
  );
  return {
    detail: { ...full, planned },
    ready,
    doubtful: new Set(),
    triggered: new Set(),
    unplanned,
    obstacles: [],
    holds: undefined,
  };
}

/** As if the full plan had not covered these blocks. */
export function without(forecast: Forecast, blocks: ReadonlySet<string>): Forecast {
  const { detail, unplanned } = forecast;
  const isLeft = ({ address }: { readonly address: string }): boolean => !blocks.has(withoutKeys(address));
  const planned = detail.planned.filter(isLeft);
  const lost = detail.state.flatMap((instance) => (instance.isManaged && !isLeft(instance) ? instance.address : []));
  const ready = new Set(planned.map(({ address }) => address));
  return { ...forecast, detail: { ...detail, planned }, ready, unplanned: new Set([...unplanned, ...lost]) };
}

/** What a provider plans while its server is being replaced cannot be trusted, and neither can what reads that. */
export function trustIn(
  { manifest: { gates = [] } }: Situation,
  waiting: readonly Waiting[],
  graph: BlockGraph | undefined,
): Trust {
  const served = gates.flatMap(({ kind, path, resources }) =>
    kind === 'provider' && waiting.some(({ name }) => name === path) ? resources : [],
  );
  const untrusted = new Set([...served, ...(graph?.after(served) ?? [])]);
  return ({ address }) =>
    !isHelper(address) && !untrusted.has(withoutKeys(address)) && !served.includes(rootBlockOf(address));
}
