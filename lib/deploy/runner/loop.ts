import { withoutKeys } from '../../address/address';
import { StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import type { PlanDetail } from '../../engine/plan-json';
import { namesDeposed } from '../../engine/plan-text';
import { deletes, errorsOf, isLocked, isStalePlan, isUnknownCount, movesLeftOut } from '../../engine/report';
import type { ApplyReport, Change, EngineProblem, PlanReport, Progress } from '../../engine/report';
import { EngineFailure, type EngineRoot, type PlanRequest } from '../../engine/root';
import type { GateManifest, StackManifest } from '../../manifest/manifest';
import { chooseRound, unforeseenProblems, type Choice, type Past } from '../policy/choose';
import { stepPastUsers, unhinderedStep, type Step } from '../policy/dependents';
import { deposedAtRiskIn, planAhead, planTeardown } from '../policy/deposed';
import { findHazards } from '../policy/hazards';
import { deletionsOnClaims, mayOutlive, moveFirst, stuck, unorderedDeposed } from '../policy/messages';
import type { Dependents, Planner, Round, Tracer, Waiting } from '../policy/round';
import type { Survey } from '../policy/survey';
import { planHeld } from './held-round';

export interface LoopOptions {
  /** Absent for a root that was not synthesized. */
  readonly manifest?: Pick<StackManifest, 'stages' | 'counts' | 'gates'> | undefined;
  readonly trace?: Tracer | undefined;
  readonly survey?: () => Survey;
  readonly replace?: readonly string[] | undefined;
  readonly dependents?: Dependents | undefined;
  readonly beforePlan?: () => void;
}

/** A full plan, and what follows from it. */
export interface Outlook {
  readonly plan: PlanReport;
  readonly choice: Choice;
}

const NO_FORESIGHT = { stages: [], counts: [] };

/**
 * The rounds of one root. The state is the only record of progress: `next` starts from it each time, so running the
 * command again is how to resume.
 */
export class Loop {
  private readonly manifest: NonNullable<LoopOptions['manifest']>;
  private readonly guards: ReadonlySet<string>;
  private readonly past: Past[] = [];
  private readonly excused = new Set<string>();
  private readonly planner: Planner = {
    plan: (request) => this.plan(request),
    detailOf: (plan) => this.root.detailOf(plan),
  };
  private replace: readonly string[];
  private hasRecordedMoves = false;

  constructor(
    readonly root: EngineRoot,
    private readonly options: LoopOptions = {},
  ) {
    this.manifest = options.manifest ?? NO_FORESIGHT;
    this.guards = new Set(this.manifest.counts.flatMap((count) => count.guard ?? []));
    this.replace = options.replace ?? [];
  }

  /** Plans everything that can be planned now. It changes nothing. */
  async look(): Promise<Outlook> {
    const plan = await this.plan({});
    const unforeseen = unforeseenProblems(plan, this.manifest);
    const isTraceable = unforeseen.length > 0 && chooseRound(plan, this.manifest, [], []).kind !== 'fail';
    const failed = {
      problems: unforeseen,
      changes: plan.changes,
      detail: (): Promise<PlanDetail> => this.root.detailOf(plan),
    };
    const traced = isTraceable && this.options.trace ? await this.options.trace(failed) : [];
    return { plan, choice: chooseRound(plan, this.manifest, traced, this.past) };
  }

  /** The round to apply next, or undefined if nothing is left to change. */
  async next(outlook?: Outlook): Promise<Round | undefined> {
    const { plan, choice } = outlook ?? (await this.look());
    switch (choice.kind) {
      case 'done':
        return undefined;
      case 'fail':
        throw new EngineFailure(errorsOf(plan));
      case 'stuck':
        throw new StagecraftError(stuck(choice));
      case 'full':
        return this.deposedFirst(this.round('full', plan, [], await this.claimWarnings(plan)));
      case 'targeted':
        return this.deposedFirst(await this.earlyRound(plan, choice));
    }
  }

  /** Without refreshing if it must: the engine cannot refresh while a count is unknown, as in a half-deployed stack. */
  async destruction(): Promise<Round | undefined> {
    let plan = await this.plan({ mode: 'destroy', replace: [] });
    if (!plan.succeeded && !errorsOf(plan).some(isLocked))
      plan = await this.plan({ mode: 'destroy', replace: [], refresh: false });
    if (!plan.succeeded) throw new EngineFailure(errorsOf(plan));
    return plan.hasChanges ? this.round('destroy', plan, []) : undefined;
  }

  /** Throws unless the loop can go on. The report of a stale plan, which changes nothing, is returned as failed. */
  async apply(round: Round, onProgress?: (progress: Progress) => void): Promise<ApplyReport> {
    const report = await this.root.apply(round.plan, onProgress);
    const errors = errorsOf(report);
    if (errors.some(isStalePlan)) return report;
    if (!report.succeeded) this.root.setup.signal?.throwIfAborted();
    // A held instance that is gone fails its precondition, or what reads it fails. In any partial apply, OpenTofu may
    // evaluate an output that reads a skipped resource. The next plan finds any real fault again.
    const isHarmless = ({ file, context }: EngineProblem): boolean =>
      round.kind === 'held'
        ? file !== undefined
        : round.kind !== 'full' && round.kind !== 'destroy' && /^output\b/.test(context ?? '');
    const isExpected = report.failed.length === 0 && errors.every(isHarmless);
    if (!report.succeeded && !isExpected) throw new EngineFailure(errors);

    const done = new Set(report.completed.map(({ address }) => address));
    this.replace = this.replace.filter((address) => !done.has(address));
    this.hasRecordedMoves ||= round.kind === 'moves';
    if (round.kind === 'targeted' || round.kind === 'held')
      this.past.push({ waiting: round.waiting, changes: this.triedIn(round, report) });
    return { ...report, succeeded: true, problems: report.problems.filter((problem) => problem.severity !== 'error') };
  }

  /** A change that a halted round never reached is not one that came back. It is excused once, so that the loop ends. */
  private triedIn({ plan }: Round, { succeeded, completed }: ApplyReport): readonly Change[] {
    if (succeeded) return plan.changes;
    const written = new Set(completed.filter(({ action }) => action !== 'delete').map(({ address }) => address));
    const tried = plan.changes.filter(({ address }) => written.has(address) || this.excused.has(address));
    for (const { address } of plan.changes) if (!written.has(address)) this.excused.add(address);
    return tried;
  }

  private async earlyRound(full: PlanReport, choice: Choice & { kind: 'targeted' }): Promise<Round> {
    const { targets: awaited, essential, waiting } = choice;
    const pendingMoves = (plan: PlanReport): string[] => movesLeftOut(plan.problems);
    let targets = awaited;
    let plan = await this.plan({ targets });
    if (pendingMoves(plan).length > 0) {
      targets = [...targets, ...pendingMoves(plan)];
      plan = await this.plan({ targets });
      const wanted = new Set(awaited.map(withoutKeys));
      const deletesBystander = plan.changes.some(
        (change) => deletes(change) && !wanted.has(withoutKeys(change.address)),
      );
      if (!plan.succeeded || deletesBystander) return this.pastMoves(full, plan, targets, waiting);
    }
    if (!plan.succeeded) throw new EngineFailure(errorsOf(plan));
    if (plan.changes.length === 0) {
      const others = errorsOf(full).filter((problem) => !isUnknownCount(problem));
      throw others.length > 0 ? new EngineFailure(others) : new StagecraftError(stuck({ waiting, restless: [] }));
    }
    if (!plan.changes.some(deletes)) return this.round('targeted', plan, waiting);
    // What only went along may need a replacement that no count waits for. It can just as well come later.
    const needed = new Set(waiting.flatMap((one) => one.awaited));
    if (essential && plan.changes.some((change) => deletes(change) && !needed.has(withoutKeys(change.address)))) {
      return this.earlyRound(full, { kind: 'targeted', targets: essential, waiting });
    }

    const detail = await this.root.detailOf(plan);
    const early = { targets, plan, detail, waiting, guards: this.guards };
    const onClaims = deletionsOnClaims(plan.changes, this.manifest.counts, detail);
    const roundOf = (step: Step): Round => this.round(step.kind, step.plan, waiting, [...onClaims, ...step.warnings]);
    if (findHazards(detail, this.guards).length === 0) return roundOf(unhinderedStep(early));
    const held = await this.heldRound(targets, detail, waiting);
    if (!Array.isArray(held)) return held;
    const step = await stepPastUsers(this.planner, early, {
      full: this.closedProviders(waiting).length > 0 ? undefined : await this.root.detailOf(full),
      survey: this.options.survey?.(),
      dependents: this.options.dependents,
      obstacles: held,
    });
    return roundOf(step);
  }

  /** A held round that halts under `create_before_destroy` leaves deposed objects, which the engine would not order. */
  private async deposedFirst(round: Round): Promise<Round> {
    const { kind, plan, waiting, warnings } = round;
    if (kind === 'teardown' || !namesDeposed(plan.text) || plan.changes.filter(deletes).length < 2) return round;
    const detail = await this.root.detailOf(plan);
    const atRisk = deposedAtRiskIn(detail).map(({ address }) => address);
    if (atRisk.length === 0) return round;
    const teardown = await planTeardown(this.planner, detail);
    if (teardown) return this.round('teardown', teardown, waiting, warnings);
    const ahead = kind === 'full' && (await planAhead(this.planner, detail, this.guards));
    if (ahead) return this.round('targeted', ahead, waiting, warnings);
    return { ...round, warnings: [...warnings, unorderedDeposed([...new Set(atRisk)])] };
  }

  /** A block that is both moved and waiting can be neither targeted nor left out. */
  private async pastMoves(
    full: PlanReport,
    failed: PlanReport,
    targets: readonly string[],
    waiting: readonly Waiting[],
  ): Promise<Round> {
    const held = failed.succeeded ? [] : await this.heldRound(targets, () => this.root.detailOf(full), waiting);
    if (!Array.isArray(held)) return held;
    const plan = this.hasRecordedMoves ? failed : await this.plan({ mode: 'refresh-only', replace: [] });
    if (!plan.succeeded && errorsOf(plan).every(isUnknownCount)) throw new StagecraftError([moveFirst(waiting)]);
    if (!plan.succeeded || plan === failed) throw new EngineFailure(errorsOf(plan));
    return this.round('moves', plan, waiting);
  }

  /** Or what stands in its way. */
  private async heldRound(
    targets: readonly string[],
    known: PlanDetail | (() => Promise<PlanDetail>),
    waiting: readonly Waiting[],
  ): Promise<Round | EngineProblem[]> {
    const { counts } = this.manifest;
    if (!this.options.manifest) return [];
    const detail = typeof known === 'function' ? { ...(await known()), covered: new Map() } : known;
    const outcome = await planHeld(this.root, { targets, replace: this.replace }, counts, waiting, detail, this.guards);
    if ('obstacles' in outcome) return [...outcome.obstacles];
    const covered = new Set([...outcome.detail.covered.keys()].map(withoutKeys));
    if (this.closedProviders(waiting).some((gate) => gate.resources.some((address) => covered.has(address)))) return [];
    const warnings = [
      ...deletionsOnClaims(outcome.plan.changes, counts, outcome.detail),
      ...mayOutlive(outcome.detail, counts),
    ];
    return this.round('held', outcome.plan, waiting, warnings);
  }

  /** What a provider plans while its server is being replaced cannot be trusted. */
  private closedProviders(waiting: readonly Waiting[]): GateManifest[] {
    const { gates = [] } = this.manifest;
    return gates.filter((gate) => gate.kind === 'provider' && waiting.some(({ name }) => name === gate.path));
  }

  /** Asks the engine for the details only if a guard is about to run and something behind it is deleted. */
  async claimWarnings(plan: PlanReport): Promise<Diagnostic[]> {
    const running = new Set(plan.changes.map(({ address }) => address).filter((address) => this.guards.has(address)));
    if (deletionsOnClaims(plan.changes, this.manifest.counts, { unchecked: running }).length === 0) return [];
    return deletionsOnClaims(plan.changes, this.manifest.counts, await this.root.detailOf(plan));
  }

  private async plan(request: PlanRequest): Promise<PlanReport> {
    this.options.beforePlan?.();
    const plan = await this.root.plan({ replace: this.replace, ...request });
    this.root.setup.signal?.throwIfAborted();
    return plan;
  }

  private round(
    kind: Round['kind'],
    plan: PlanReport,
    waiting: readonly Waiting[],
    warnings: readonly Diagnostic[] = [],
  ): Round {
    const { stages } = this.manifest;
    const awaited = new Set(waiting.flatMap((one) => one.awaited));
    const changed = new Set(
      plan.changes.map(({ address }) => withoutKeys(address)).filter((address) => awaited.has(address)),
    );
    const early = stages.findIndex(({ resources }) => resources.some((address) => changed.has(address))) + 1;
    const stage = kind === 'full' ? stages.length : early;
    const isForeseen = stage > 0 && (kind === 'full' || stage < stages.length);
    return {
      kind,
      plan,
      waiting,
      warnings,
      stage: isForeseen ? stage : undefined,
      stages: isForeseen ? stages.length : undefined,
    };
  }
}
