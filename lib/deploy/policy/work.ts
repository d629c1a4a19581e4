import groupBy from 'lodash/groupBy';
import { isWithin, withoutKeys, withoutLastKey } from '../../address/address';
import type { PlannedChange } from '../../engine/plan-json';
import { deletes } from '../../engine/report';
import { hasDestroyProvisioner, showsInLaterPlans, unsureTriggers } from './one-time-replacements';
import type { Forecast } from './forecast';
import type { BlockGraph } from './graph';
import { destroyedId } from './holds/fresh-ids';
import type { HeldBack } from './overlay';
import type { Taint } from './round';
import { targetsOf } from './targets';
import { DependentIndex, dependentsIn } from './dependent-index';

/** What one early round does, out of all that is forecast. */
export interface Work {
  readonly changes: ReadonlySet<PlannedChange>;
  /** The instances whose objects are gone when it ends. */
  readonly deleted: readonly string[];
  readonly targets: readonly string[];
  /** Replacements that the round's own plan would not show, since it leaves out their cause. */
  readonly replace: readonly string[];
  readonly heldBack: HeldBack;
  /** Whether its plan reaches a count that is not known. */
  readonly needsHolds: boolean;
  /** Whether the engine could store an output that reads both what the round changes and what it leaves for later. */
  readonly mixesOutputs: boolean;
  readonly taints: readonly Taint[];
  /** The instances whose `replace_triggered_by` may fire in this round, though it cannot be told whether it should. */
  readonly undecided: readonly string[];
}

const addressOf = ({ address }: PlannedChange): string => address;
const writes = ({ action }: PlannedChange): boolean =>
  action === 'create' || action === 'update' || action === 'replace' || action === 'import';

/** Chooses the least work that does some changes as the plan that knows the counts would. */
export class WorkChooser {
  readonly dependents: DependentIndex;
  private readonly changes: readonly PlannedChange[];
  private readonly byAddress: Readonly<Record<string, PlannedChange[] | undefined>>;
  private readonly oldIds: ReadonlySet<string>;

  constructor(
    private readonly forecast: Forecast,
    private readonly graph: BlockGraph | undefined,
  ) {
    this.dependents = new DependentIndex(forecast.detail, graph?.isolated);
    this.changes = forecast.detail.planned.filter(({ isManaged }) => isManaged);
    this.byAddress = groupBy(this.changes, addressOf);
    this.oldIds = new Set(this.changes.flatMap((change) => destroyedId(change) ?? []));
  }

  /** Deposed objects too. */
  changesAt(address: string): readonly PlannedChange[] {
    return this.byAddress[address] ?? [];
  }

  /** A deposed object among them is deleted. Nothing is held back in the `finished` blocks, whose dependents are all wanted too. */
  workFor(wanted: readonly PlannedChange[], finished?: ReadonlySet<string>): Work {
    const direct = this.closureOf(wanted, finished, () => true);
    if (this.outliving(direct).length === 0) return direct;
    // A replacement that is only tainted now deletes nothing under a waiting instance. But the engine runs no
    // provisioner when it destroys a tainted object.
    const patient = this.closureOf(wanted, finished, ({ address }) =>
      hasDestroyProvisioner(this.graph?.blockOf(address)),
    );
    return this.outliving(patient).length < this.outliving(direct).length ? patient : direct;
  }

  /** Each waiting instance that stays, once for each block of which it uses a deleted object. */
  private outliving({ deleted }: Work): unknown[] {
    const gone = new Set(deleted);
    return this.dependents
      .of(deleted, ({ address }) => !this.forecast.ready.has(address) && !gone.has(address))
      .flatMap(({ dependents }) => dependents);
  }

  private closureOf(
    wanted: readonly PlannedChange[],
    finished: ReadonlySet<string> | undefined,
    replacesNow: (fading: PlannedChange) => boolean,
  ): Work {
    // A targeted plan cannot leave out a move.
    const chosen = new Set([...wanted, ...this.changes.filter(({ movedFrom }) => movedFrom !== undefined)]);
    const goFirst = new Set(
      wanted.filter(({ address, isDeposed }) => isDeposed || finished?.has(withoutKeys(address))),
    );
    for (let size = -1; size < chosen.size + goFirst.size;) {
      size = chosen.size + goFirst.size;
      for (const change of this.dependenciesOf([...chosen], this.deposedNear([...chosen]))) chosen.add(change);
      for (const change of this.triggersOf([...chosen])) chosen.add(change);
      for (const dependent of dependentsIn(this.dependents.of(this.deletedBy([...chosen], goFirst)))) {
        for (const change of this.changesAt(dependent).filter((one) => deletes(one) && this.canDo(one))) {
          chosen.add(change);
          goFirst.add(change);
        }
      }
      for (const change of this.fadingAfter([...chosen]))
        if (this.canDo(change) && replacesNow(change)) chosen.add(change);
    }
    return this.describe(chosen, goFirst);
  }

  /** Of an instance that waits for a count, only a deletion can be done early. */
  private canDo(change: PlannedChange): boolean {
    if (this.forecast.ready.has(change.address)) return true;
    // The next plan would find the address empty, and an old `import` block would bring back what was deleted.
    return (
      change.action === 'delete' ||
      (change.action === 'replace' && !change.createsFirst && !this.graph?.importOf(change.address))
    );
  }

  /** With a graph, an old object under `create_before_destroy` is held back, unless something that it uses must go. */
  private deletedBy(changes: readonly PlannedChange[], goFirst: ReadonlySet<PlannedChange>): string[] {
    const isHeldBack = (change: PlannedChange): boolean =>
      (change.createsFirst || change.isDeposed) && !goFirst.has(change);
    return changes.filter((change) => deletes(change) && !(this.graph && isHeldBack(change))).map(addressOf);
  }

  /** The deposed objects that an apply of these changes would reach: their own, and those that use one which goes. */
  private deposedNear(changes: readonly PlannedChange[]): PlannedChange[] {
    const read = this.graph?.before(changes.map(addressOf));
    const addresses = new Set(changes.map(addressOf));
    const deposed = this.changes.filter(({ isDeposed }) => isDeposed);
    const own = deposed.filter(({ address }) => addresses.has(address) || read?.has(withoutKeys(address)));
    const going = [...changes.filter(deletes), ...own].map(addressOf);
    const dependents = new Set(dependentsIn(this.dependents.of(going, ({ isDeposed }) => isDeposed)));
    return deposed.filter((change) => own.includes(change) || dependents.has(change.address));
  }

  /** What is written needs the final values of all that it reads. What is only deleted needs those to exist. */
  private dependenciesOf(changes: readonly PlannedChange[], deposed: readonly PlannedChange[]): PlannedChange[] {
    const { graph, forecast } = this;
    if (!graph) return [];
    const written = changes
      .filter(({ address, action }) => forecast.ready.has(address) && action !== 'delete')
      .map(addressOf);
    const [needed, read] = [graph.before(written), graph.before([...changes, ...deposed].map(addressOf))];
    // The engine goes on counting an instance that is gone until it has planned its deletion.
    const readWhole = this.changes.some(({ action }) => action === 'delete' || action === 'forget')
      ? graph.readWholeBy(written)
      : new Set<string>();
    const isInWhole = (block: string): boolean => [...readWhole].some((whole) => isWithin(block, whole));
    return this.changes.filter((change) => {
      const block = withoutKeys(change.address);
      if (change.action === 'create' || change.action === 'import') return read.has(block);
      return (
        needed.has(block) && !change.isDeposed && (writes(change) || (change.action !== 'no-op' && isInWhole(block)))
      );
    });
  }

  /** The engine refuses to plan an instance whose `replace_triggered_by` names one that the plan leaves out. */
  private triggersOf(changes: readonly PlannedChange[]): PlannedChange[] {
    const { graph } = this;
    if (!graph) return [];
    const read = graph.before([...changes, ...this.deposedNear(changes)].map(addressOf));
    const blocks = new Set(changes.map(({ address }) => withoutKeys(address)));
    const quiet = this.changes.filter(
      ({ address, action }) => action === 'no-op' && [read, blocks].some((some) => some.has(withoutKeys(address))),
    );
    const planned = new Set(
      [...changes.filter(({ action }) => action !== 'delete'), ...quiet].flatMap(
        ({ address }) => graph.blockOf(address) ?? [],
      ),
    );
    const sources = new Set(
      [...planned].flatMap((block) => graph.triggersOf(block).map((trigger) => trigger.block.address)),
    );
    const ofSources = this.changes.filter(({ address, isDeposed }) => !isDeposed && sources.has(withoutKeys(address)));
    return Object.values(groupBy(ofSources, ({ address }) => withoutLastKey(address))).flatMap((group) =>
      group.every(({ action }) => action === 'delete') ? group : group.filter(writes),
    );
  }

  /** The replacements that depend on these changes, and that a plan made after them might not show any more. */
  private fadingAfter(changes: readonly PlannedChange[]): PlannedChange[] {
    const affected = this.graph?.after(this.effective(changes).map(addressOf));
    return this.changes.filter(
      (change) =>
        change.action === 'replace' &&
        (affected ? affected.has(withoutKeys(change.address)) : true) &&
        !this.forecast.triggered.has(change.address) &&
        !showsInLaterPlans(change, this.oldIds),
    );
  }

  private effective(changes: readonly PlannedChange[]): PlannedChange[] {
    return changes.filter((change) => this.canDo(change) && (writes(change) || deletes(change)));
  }

  /** A creation fires no trigger, so it is a cause only where there is no other. */
  private withCauses(tainted: readonly string[], done: readonly PlannedChange[]): Taint[] {
    return Object.entries(groupBy(tainted, withoutKeys)).map(([block, addresses]) => {
      const before = this.graph?.before([block]);
      const causes = done.filter(({ address }) => before?.has(withoutKeys(address)));
      const changed = causes.filter(({ action }) => action !== 'create');
      return { addresses, causes: (changed.length > 0 ? changed : causes).map(addressOf) };
    });
  }

  private describe(chosen: ReadonlySet<PlannedChange>, goFirst: ReadonlySet<PlannedChange>): Work {
    const { graph, forecast } = this;
    const addresses = new Set([...chosen].map(addressOf));
    const standing = this.deposedNear([...chosen]).filter(
      (change) => !goFirst.has(change) && graph?.blockOf(change.address),
    );
    const reached = [...addresses, ...standing.map(addressOf)];
    const blocks = new Set([...(graph?.before(reached) ?? []), ...reached.map(withoutKeys)]);
    const inPlan = this.changes.filter(({ address }) => blocks.has(withoutKeys(address)));
    const isKept = (address: string): boolean =>
      addresses.has(address) ||
      this.changesAt(address).every(({ action, isDeposed }) => isDeposed || action === 'no-op');
    const leftOut = [
      ...inPlan.map(addressOf).filter((address) => !isKept(address)),
      ...[...forecast.doubtful, ...forecast.unplanned].filter((address) => blocks.has(withoutKeys(address))),
    ];
    const named = new Set([...addresses, ...leftOut].map(withoutKeys));
    const kept = inPlan.filter(({ address }) => isKept(address) && named.has(withoutKeys(address)));

    const waits = (address: string): boolean => !forecast.ready.has(address);
    const blocksOf = (changes: readonly PlannedChange[]): string[] => [
      ...new Set(changes.flatMap(({ address }) => graph?.blockOf(address)?.address ?? [])),
    ];
    const planned = new Set(
      this.changes.filter(({ address }) => !waits(address)).map(({ address }) => withoutKeys(address)),
    );
    const later = [
      ...this.changes.filter((change) => change.action !== 'no-op' && !chosen.has(change)).map(addressOf),
      ...(graph?.blocks ?? []).flatMap(({ address, kind, call }) =>
        kind === 'data' || call || planned.has(address) ? [] : address,
      ),
    ];
    const afterLeftOut = graph?.after(leftOut);
    const unsure = unsureTriggers(this.effective([...chosen]), forecast, graph);
    const fading = this.fadingAfter([...chosen]).filter((change) => !this.canDo(change) || !chosen.has(change));
    return {
      changes: chosen,
      deleted: this.deletedBy(
        [...chosen].filter((change) => this.canDo(change)),
        goFirst,
      ),
      targets: [...targetsOf(kept.map(addressOf), leftOut), ...kept.flatMap(({ movedFrom }) => movedFrom ?? [])],
      replace: [...chosen].flatMap(({ address, action }) =>
        action === 'replace' && waits(address) && afterLeftOut?.has(withoutKeys(address)) ? address : [],
      ),
      heldBack: {
        keep: blocksOf([...chosen].filter((change) => change.createsFirst && !goFirst.has(change))),
        wait: blocksOf([...standing, ...[...chosen].filter((one) => one.action === 'delete' && !goFirst.has(one))]),
      },
      needsHolds: reached.some(waits),
      mixesOutputs: graph?.hasOutputAfter(blocks, later) ?? false,
      taints: this.withCauses([...new Set([...fading.map(addressOf), ...unsure.taints])], this.effective([...chosen])),
      undecided: unsure.undecided,
    };
  }
}
