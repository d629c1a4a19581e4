import groupBy from 'lodash/groupBy';
import { isWithin, rootBlockOf, withoutKeys } from '../../address/address';
import { isBlock } from '../../analysis/vertex';
import type { PlannedChange } from '../../engine/plan-json';
import { errorsOf, isUnknownCount, movesLeftOut, type EngineProblem } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import type { NamedValue } from '../../program/program';
import { blockAt } from './choose';
import { trustIn, without, type Forecast, type Trust } from './forecast';
import type { BlockGraph } from './graph';
import type { Situation } from './history';
import { BY_TRIGGER, certaintyOf } from './holds/certainty';
import { blocksAt, goneKeyIn, isInValue, isReal } from './holds/failures';
import { keysMadeFromIds } from './holds/fresh-ids';
import { blocksOf } from './holds/held-count';
import { holdCounts, isCountedFromHeldTable, keyName, type Holds } from './holds/holds';
import { overlayOf } from './overlay';
import type { Waiting } from './round';
import { makePlan, type Steps } from './steps';
import { targetsOf } from './targets';

/** Finds what becomes of the objects that the full plan could not cover, by planning with the late counts held. */
export function* planWithCountsHeld(
  situation: Situation,
  blind: Forecast,
  waiting: readonly Waiting[],
  graph: BlockGraph | undefined,
): Steps<Forecast> {
  return graph
    ? yield* new HeldPlanner(situation, graph, blind, trustIn(situation, waiting, graph), waiting).run()
    : blind;
}

/** Each plan may show more to hold, to drop or to leave out, and none is undone, so this ends. */
class HeldPlanner {
  private readonly names: Set<string>;
  private readonly dropped = new Set<string>();
  private readonly blanked = new Set<NamedValue>();
  private readonly leftOut = new Set<string>();
  private readonly triggered = new Set<string>();
  private readonly seen = new Set<string>();
  /** The full plan, less the readers of the tables that are held so far. */
  private blind: Forecast;

  constructor(
    private readonly situation: Situation,
    private readonly graph: BlockGraph,
    private readonly ofFullPlan: Forecast,
    private readonly isTrusted: Trust,
    waiting: readonly Waiting[],
  ) {
    const { counts, gates = [] } = situation.manifest;
    const late = waiting.filter(({ name }) => !gates.some(({ path }) => path === name));
    const ready = new Set([...ofFullPlan.ready].map(rootBlockOf));
    this.blind = ofFullPlan;
    this.names = new Set(
      late.flatMap(({ name, blocks }) => {
        if (!counts.some(({ path, hold }) => hold && path === name)) return blocks;
        // A block that fails may lie in several late repeats. Holding one that is known would hide its changes.
        const isOuter = late.some((inner) => inner.name.startsWith(`${name}/`));
        return isOuter || blocks.some((block) => !block.startsWith('module.') && ready.has(block)) ? [] : name;
      }),
    );
  }

  *run(): Steps<Forecast> {
    const { situation, graph, ofFullPlan } = this;
    const hasSuccessor = new Set(
      ofFullPlan.detail.state.flatMap(({ address, isDeposed }) => (isDeposed ? [] : address)),
    );
    for (;;) {
      const findings = { names: this.names, dropped: this.dropped, blanked: this.blanked };
      const holds = holdCounts(findings, graph, situation.manifest.counts, ofFullPlan.detail);
      // A construct reads the length or the keys of a repeat from its table. The engine can plan that with an unknown
      // table, but the plan that knows the count has the value, and may not need the change.
      const tables = holds.counts.flatMap(({ place }) => ('table' in place ? place.table.hold.table : []));
      const blind = (this.blind = without(ofFullPlan, graph.afterLocals(tables)));
      const { ready } = blind;
      if (holds.counts.length === 0) return ofFullPlan;
      if (![...blind.unplanned].some((address) => this.isTrusted({ address }))) return blind;
      if (this.learns(() => this.dropKeysFromIds(holds, blind.detail.planned))) continue;
      const request = { targets: this.targets(), replace: situation.history.replace, json: true };
      const plan = yield* makePlan(request, { overlay: overlayOf(holds, graph), isNeeded: () => true });
      const errors = errorsOf(plan);
      if (!plan.detail || movesLeftOut(errors).length > 0) return { ...ofFullPlan, obstacles: errors };
      const waits = plan.detail.planned.filter((change) => this.isTrusted(change) && !ready.has(change.address));
      const planned = [...blind.detail.planned, ...waits];
      for (const { address, movedFrom } of planned)
        for (const one of [address, movedFrom ?? address]) this.seen.add(one);

      if (this.learns(() => this.leaveOutDoubtful(waits, planned, holds))) continue;
      const isPlanned = new Set(
        planned.flatMap(({ address, isDeposed }) => (isDeposed && hasSuccessor.has(address) ? [] : address)),
      );
      const unplanned = new Set(
        [...blind.unplanned].filter((address) => !isPlanned.has(address) && !this.leftOut.has(address)),
      );
      const mayHideMore = unplanned.size > 0 || (tables.length > 0 && errors.some(isUnknownCount));
      if (mayHideMore && this.learns(() => this.learnFrom(errors, planned, unplanned, holds))) continue;
      if (this.learns(() => this.dropKeysFromIds(holds, planned))) continue;
      const real = errors.filter((problem) => isReal(problem, holds, this.graph, this.isTrusted));
      if (real.length > 0) throw new EngineFailure(real);
      const detail = { ...blind.detail, planned, unchecked: plan.detail.unchecked };
      return { detail, ready, doubtful: this.leftOut, triggered: this.triggered, unplanned, obstacles: errors, holds };
    }
  }

  private learns(step: () => void): boolean {
    const size = (): number => this.names.size + this.dropped.size + this.blanked.size + this.leftOut.size;
    const before = size();
    step();
    if (size() === before) return false;
    this.leaveOutTriggered();
    return true;
  }

  /** The engine refuses to plan an instance whose `replace_triggered_by` names one that the plan leaves out. */
  private leaveOutTriggered(): void {
    const instances = groupBy([...new Set([...this.seen, ...this.blind.unplanned, ...this.leftOut])], withoutKeys);
    for (const block of this.graph.stack.order.filter(isBlock)) {
      const lacksSource = this.graph.triggersOf(block).some(({ block: source, matching }) => {
        const isLeftOut = (instances[source.address] ?? []).map((address) => this.leftOut.has(address));
        return isLeftOut.includes(true) && (matching || !isLeftOut.includes(false));
      });
      if (lacksSource) for (const address of instances[block.address] ?? []) this.leftOut.add(address);
    }
  }

  /** None at first, so that the user's own selection holds. Every block stays in the graph, to pass on `create_before_destroy`. */
  private targets(): string[] {
    if (this.leftOut.size === 0) return [];
    const all = [...this.seen, ...(this.situation.isSelective ? [] : this.blind.unplanned)];
    const kept = all.filter((address) => !this.leftOut.has(address) && this.isTrusted({ address }));
    const named = new Set(kept.map(withoutKeys));
    const carriers = this.graph.blocks.flatMap(({ address, options }) =>
      options.createBeforeDestroy && !named.has(address) ? address : [],
    );
    return targetsOf(kept, [...this.leftOut, ...carriers]);
  }

  private dropKeysFromIds(holds: Holds, planned: readonly PlannedChange[]): void {
    const gone = keysMadeFromIds(
      holds.counts,
      this.graph.configuration,
      this.blind.detail,
      this.lessMisled(planned, holds),
    );
    for (const [{ name }, parent, key] of gone) this.dropped.add(keyName(name, parent, key));
  }

  private lessMisled(planned: readonly PlannedChange[], holds: Holds): PlannedChange[] {
    const { counts } = this.situation.manifest;
    return planned.filter(
      ({ address, action }) => action !== 'delete' || !isCountedFromHeldTable(address, holds, counts),
    );
  }

  private leaveOutDoubtful(waits: readonly PlannedChange[], planned: readonly PlannedChange[], holds: Holds): void {
    const byBlock = groupBy(this.lessMisled(planned, holds), ({ address }) => withoutKeys(address));
    for (const change of waits.filter(({ isManaged, isDeposed }) => isManaged && !isDeposed)) {
      const { address, action, reason } = change;
      const block = this.graph.blockOf(address);
      if (action === 'create' || action === 'delete') {
        if (isCountedFromHeldTable(address, holds, this.situation.manifest.counts) || this.graph.isUnread(address))
          this.leftOut.add(address);
      } else if (action === 'update' || action === 'replace') {
        const certainty = block
          ? certaintyOf(change, block, this.graph, holds.doubts, (one) => byBlock[one] ?? [])
          : 'doubtful';
        if (certainty === 'doubtful') this.leftOut.add(address);
        if (certainty !== 'certain' && reason === BY_TRIGGER) this.triggered.add(address);
        else this.triggered.delete(address);
      }
    }
  }

  private learnFrom(
    errors: readonly EngineProblem[],
    planned: readonly PlannedChange[],
    unplanned: ReadonlySet<string>,
    holds: Holds,
  ): void {
    const { counts } = this.situation.manifest;
    const plannedBlocks = new Set(planned.flatMap(({ address, isDeposed }) => (isDeposed ? [] : withoutKeys(address))));
    const held = holds.counts.flatMap(blocksOf);
    // What is inside a held call comes after it, and so does what reads a construct's table.
    const inside = this.graph.blocks
      .filter(({ address }) => held.some((outer) => isWithin(address, outer)))
      .map(({ address }) => address);
    const [behind, values] = [new Set([...inside, ...this.graph.after(inside)]), this.graph.valuesAfter(inside)];
    const isHeld = (path: string): boolean => holds.counts.some(({ name }) => name === path);
    const failed = new Set<string>();
    for (const problem of errors) {
      const blocks = blocksAt(problem, this.graph);
      const gone = goneKeyIn(problem, holds);
      if (isUnknownCount(problem)) {
        // One level at a time, since holding a count that is known would hide its new keys.
        const table = counts.findLast(
          ({ path, hold, resources }) => hold && !isHeld(path) && resources.includes(blockAt(problem) ?? ''),
        );
        // The engine names a line, which several calls of a module may share.
        const open = blocks.map(({ address }) => address).filter((address) => !plannedBlocks.has(address));
        const hidden = open.filter((address) => behind.has(address));
        for (const name of table ? [table.path] : hidden.length > 0 ? hidden : open) this.names.add(name);
      } else if (gone !== undefined) {
        this.dropped.add(gone);
      } else if (!isReal(problem, holds, this.graph, this.isTrusted)) {
        for (const { address } of blocks) failed.add(address);
        for (const named of values) if (isInValue(problem, named, this.graph)) this.blanked.add(named);
      }
    }
    for (const address of unplanned) if (failed.has(withoutKeys(address))) this.leftOut.add(address);
  }
}
