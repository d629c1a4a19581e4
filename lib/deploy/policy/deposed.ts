import { withoutKeys } from '../../address/address';
import type { PlanDetail, StateInstance } from '../../engine/plan-json';
import { deletes } from '../../engine/report';
import { planWork } from './carry-out';
import { blindForecast } from './forecast';
import type { Proposal } from './check-round';
import { BlockGraph } from './graph';
import type { Situation } from './history';
import { unorderedDeposed } from './messages';
import { ask, makePlan, type Steps } from './steps';
import { dependentsIn } from './dependent-index';
import { WorkChooser } from './work';

// A `create_before_destroy` replacement that ends in a later round leaves a deposed object. The engine deletes that after
// its dependents. But it orders it against what its successor uses, and takes no notice of what it uses itself.

/** The proposal, or a round that first gets such objects out of the way. */
export function* deposedFirst(situation: Situation, proposal: Proposal): Steps<Proposal> {
  const { kind, plan, waiting, warnings } = proposal;
  const detail = plan.detail && { ...plan.detail, planned: proposal.performed ?? plan.detail.planned };
  const atRisk = detail && kind !== 'teardown' ? deposedAtRiskIn(detail) : [];
  if (!detail || atRisk.length === 0) return proposal;
  const teardown = yield* planTeardown(detail, atRisk);
  if (teardown) return { kind: 'teardown', plan: teardown, waiting, warnings: [] };
  const ahead = kind === 'full' ? yield* planAhead(situation, detail, atRisk) : undefined;
  return (
    ahead ?? {
      ...proposal,
      warnings: [...warnings, unorderedDeposed([...new Set(atRisk.map(({ address }) => address))])],
    }
  );
}

/** The deposed objects that a plan deletes along with something that they use and their successors do not. */
function deposedAtRiskIn({ state, planned }: PlanDetail): StateInstance[] {
  const going = new Set(
    planned.flatMap(({ address, action, isDeposed }) => (isDeposed && action === 'delete' ? address : [])),
  );
  const deleted = new Set(planned.filter(deletes).map(({ address }) => withoutKeys(address)));
  const ordered = new Map(
    state.flatMap(({ address, isDeposed, dependsOn }) => (isDeposed ? [] : [[address, dependsOn] as const])),
  );
  return state.filter(
    ({ address, isDeposed, dependsOn }) =>
      isDeposed &&
      going.has(address) &&
      dependsOn.some((block) => deleted.has(block) && !ordered.get(address)?.includes(block)),
  );
}

/** Destroys those that are all that is left of their instance, and that nothing which is yet to change uses. */
function* planTeardown(
  { state, planned }: PlanDetail,
  atRisk: readonly StateInstance[],
): Steps<Proposal['plan'] | undefined> {
  const pending = new Set(planned.flatMap(({ address, action }) => (action === 'no-op' ? [] : address)));
  const staying = new Set(planned.flatMap(({ address, action }) => (action === 'delete' ? [] : address)));
  const goesWhole = (address: string): boolean => pending.has(address) && !staying.has(address);
  const used = new Set(state.flatMap(({ address, dependsOn }) => (pending.has(address) ? dependsOn : [])));
  const targets = [...new Set(atRisk.map(({ address }) => address))].filter(
    (address) => goesWhole(address) && !used.has(withoutKeys(address)),
  );
  if (targets.length === 0) return undefined;
  const plan = yield* makePlan({ mode: 'destroy', refresh: false, targets });
  // A targeted destruction destroys dependents too, so it is used only if all of it was to go anyway.
  return plan.succeeded && plan.changes.length > 0 && plan.changes.every(({ address }) => goesWhole(address))
    ? plan
    : undefined;
}

/** Deletes the outermost of them, after finishing all that depends on those. What they use is left for the next round. */
function* planAhead(
  situation: Situation,
  full: PlanDetail,
  atRisk: readonly StateInstance[],
): Steps<Proposal | undefined> {
  const below = new Set(atRisk.flatMap(({ dependsOn }) => dependsOn));
  const tried = new Set(
    situation.history.rounds.flatMap(({ changes }) =>
      changes.flatMap(({ address, action }) => (action === 'delete' ? address : [])),
    ),
  );
  const outermost = atRisk
    .map(({ address }) => address)
    .filter((address) => !below.has(withoutKeys(address)) && !tried.has(address));
  const configuration = outermost.length > 0 ? yield* ask({ kind: 'configuration' }) : undefined;
  if (!configuration) return undefined;
  const graph = new BlockGraph(configuration);
  const forecast = blindForecast(situation, full, [], graph);
  const chooser = new WorkChooser(forecast, graph);
  const [above, named] = [
    graph.after(outermost),
    new Set([...outermost, ...dependentsIn(chooser.dependents.of(outermost))]),
  ];
  const wanted = full.planned.filter(
    ({ address, action, isManaged }) =>
      isManaged && action !== 'no-op' && (named.has(address) || above.has(withoutKeys(address))),
  );
  const outcome = yield* planWork(situation, { forecast, chooser, graph }, wanted, above);
  if (!('work' in outcome)) return undefined;
  const isOrdered = deposedAtRiskIn({ ...full, planned: outcome.proposal.performed }).length === 0;
  return isOrdered ? { ...outcome.proposal, waiting: [], warnings: [] } : undefined;
}
