import { isWithin, withoutKeys, withoutLastKey } from '../../address/address';
import { StagecraftError } from '../../diagnostics/diagnostic';
import type { PlannedChange } from '../../engine/plan-json';
import { deletes, errorsOf, isLate, type EngineProblem } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import type { PlannedWork, WorkContext } from './carry-out';
import type { Forecast } from './forecast';
import type { Proposal } from './check-round';
import { BlockGraph } from './graph';
import type { Situation } from './history';
import * as say from './messages';
import type { Waiting } from './round';
import { makePlan, type Plan, type Steps } from './steps';
import { dependentsIn, type Dependency } from './dependent-index';

/** Says what becomes of the objects that outlive one which they use. For those that could not be planned, the user must choose. */
export function* handleDependents(
  { dependents, manifest, isSelective }: Situation,
  { forecast, chooser, graph }: WorkContext,
  { work, proposal }: PlannedWork,
  waiting: readonly Waiting[],
  obstacles: readonly EngineProblem[],
  files: BlockGraph | undefined,
): Steps<Proposal> {
  const { ready, unplanned } = forecast;
  const harmless = new Set([...manifest.counts.flatMap(({ guard }) => guard ?? []), ...work.deleted]);
  const updated = proposal.performed.flatMap(({ address, action }) => (action === 'update' ? address : []));
  const unseen = [
    ...chooser.dependents.of(work.deleted, ({ address }) => unplanned.has(address) && !harmless.has(address)),
    // An update may trigger the replacement of a resource whose block could not be read.
    ...chooser.dependents.of(updated, ({ address }) => unplanned.has(address) && (files?.isUnread(address) ?? true)),
  ];
  const outliving = chooser.dependents.of(
    work.deleted,
    ({ address }) => !ready.has(address) && !unplanned.has(address) && !harmless.has(address),
  );
  const changed = new Set([...work.changes].map(({ address }) => withoutKeys(address)));
  const affected = graph?.after(changed);
  const guarded = forecast.detail.state.flatMap(({ address }) => {
    const block = graph?.blockOf(address);
    const mayGo = block?.repeat?.chain.some((level) => forecast.holds?.doubts.hasHeldKeys(level));
    return block?.options.preventDestroy && mayGo && affected?.has(block.address) ? address : [];
  });
  const warnings = [
    ...(outliving.length > 0 ? [say.mayOutlive(outliving)] : []),
    ...(work.undecided.length > 0 ? [say.triggersUndecided(work.undecided)] : []),
    ...(guarded.length > 0 ? [say.mayBeRefused(guarded)] : []),
  ];
  const imported = dependentsIn(outliving).filter(
    (address) => graph?.importOf(address) && chooser.changesAt(address).some(isReplacedDeleteFirst),
  );
  if (imported.length > 0 && !dependents)
    throw new StagecraftError([say.importInTheWay(imported, graph?.importOf(imported[0] ?? '')?.site)]);
  if (unseen.length === 0) return { ...proposal, waiting, warnings };
  // With nothing in the way of a held plan, what it leaves out is outside the user's own selection.
  const isUnselected = isSelective && forecast.holds !== undefined && forecast.obstacles.length === 0;
  if (dependents === 'keep' || isUnselected)
    return { ...proposal, waiting, warnings: [...warnings, say.deletedUnder(unseen)] };
  const inTheWay = unseen.filter(({ used }) => used.some((address) => work.deleted.includes(address)));
  const plan = dependents && inTheWay.length > 0 ? yield* planRecreation(inTheWay, forecast, files) : undefined;
  if (plan?.changes.length) return { kind: 'teardown', plan, waiting, warnings: [] };
  if (dependents && inTheWay.length === 0)
    return { ...proposal, waiting, warnings: [...warnings, say.deletedUnder(unseen)] };
  throw new StagecraftError([
    say.needsChoice(
      unseen,
      waiting,
      obstacles.filter((problem) => !isLate(problem)),
      dependentsIn(inTheWay).filter((address) => (graph ?? files)?.importOf(address)),
    ),
  ]);
}

const isReplacedDeleteFirst = ({ action, createsFirst }: PlannedChange): boolean =>
  action === 'replace' && !createsFirst;

/** Destroys the dependents. The engine destroys their dependents too, whole blocks at a time, and ignores `removed`. */
function* planRecreation(
  uses: readonly Dependency[],
  { detail, unplanned }: Forecast,
  graph: BlockGraph | undefined,
): Steps<Plan> {
  const goes = new Set([
    ...unplanned,
    ...detail.planned.filter((one) => deletes(one) && !one.isDeposed).map(({ address }) => address),
  ]);
  const mixed = new Set(detail.state.flatMap(({ address }) => (goes.has(address) ? [] : withoutLastKey(address))));
  const targets = dependentsIn(uses).map((one) => (mixed.has(withoutLastKey(one)) ? one : withoutLastKey(one)));
  const plan = yield* makePlan({ mode: 'destroy', refresh: false, targets: [...new Set(targets)] });
  if (!plan.succeeded) throw new EngineFailure(errorsOf(plan));
  const mayBeKept = (address: string): boolean =>
    graph && !graph.isUnread(address)
      ? graph.forgotten.some((kept) => isWithin(withoutKeys(address), kept))
      : unplanned.has(address) && !detail.declared.includes(withoutKeys(address));
  const lost = (plan.detail?.planned ?? [])
    .flatMap((change) => (change.isManaged && deletes(change) ? change.address : []))
    .filter((address) => !goes.has(address) || mayBeKept(address));
  if (lost.length > 0) throw new StagecraftError([say.wouldLose(lost)]);
  return plan;
}
