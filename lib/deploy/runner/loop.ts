import { StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { hasSelection, mayHaveFlag } from '../../engine/flags';
import type { PlanDetail } from '../../engine/plan-json';
import { errorsOf, isStalePlan, type ApplyReport, type Progress } from '../../engine/report';
import { EngineFailure, type EngineRoot } from '../../engine/root';
import { refreshing, type Refresh } from '../policy/drift';
import { warningsOn } from '../policy/check-round';
import { afterRound, startOf, type History, type Situation } from '../policy/history';
import { notTainted } from '../policy/messages';
import { destruction, planFull, nextRound, type FullPlan } from '../policy/next';
import { faultsIn, taintsAfter } from '../policy/outcome';
import type { DependentsOption, Round } from '../policy/round';
import { inDetail, type Answers, type Outcome, type Plan, type Question, type Steps } from '../policy/steps';
import { inOriginals, Shadow } from '../workspace/shadow';

export interface LoopOptions {
  /** Absent for a root that was not synthesized. */
  readonly manifest?: Situation['manifest'] | undefined;
  readonly configuration: () => Answers['configuration'];
  readonly readers?: () => Promise<Answers['readers']>;
  readonly replace?: readonly string[] | undefined;
  readonly dependents?: DependentsOption | undefined;
  /** Each plan's changes are listed by address, so none may be read from its text. */
  readonly listsChanges?: boolean | undefined;
  readonly beforePlan?: () => void;
  /** Runs each apply, and throws if the engine could not write the state. */
  readonly guardApply?: (apply: () => Promise<ApplyReport>, round: Round) => Promise<ApplyReport>;
  /** Sees each question of the policy with its answer. */
  readonly onAnswer?: (question: Question, answer: unknown) => void;
}

/**
 * Runs the policy on one root: it answers the policy's questions, and applies the rounds. The state is the only record
 * of progress, so running the command again is how to resume.
 */
export class Loop {
  private history: History;
  /** Of the last full plan. The user may edit the files between two rounds. */
  private files: { readonly configuration: Answers['configuration'] } | undefined;

  constructor(
    readonly root: EngineRoot,
    private readonly options: LoopOptions,
  ) {
    this.history = startOf(options.replace ?? []);
  }

  get situation(): Situation {
    const { manifest = { stages: [], counts: [] }, dependents, listsChanges = false } = this.options;
    const args = this.root.setup.planArgs ?? [];
    const needsJson = listsChanges || mayHaveFlag(args, '-refresh');
    return {
      manifest,
      dependents,
      needsJson,
      isSelective: hasSelection({ args, env: process.env }),
      history: this.history,
    };
  }

  /** As it was at the last full plan. */
  configuration(): Answers['configuration'] {
    return (this.files ??= { configuration: this.options.configuration() }).configuration;
  }

  /** Plans everything that can be planned now. It changes nothing. */
  planFull(): Promise<FullPlan> {
    this.files = undefined;
    return this.run(planFull(this.situation));
  }

  /** The round to apply next, or undefined if nothing is left to change. */
  async next(fullPlan?: FullPlan): Promise<Round | undefined> {
    return this.run(nextRound(this.situation, fullPlan ?? (await this.planFull())));
  }

  destruction(): Promise<Round | undefined> {
    return this.run(destruction(this.situation));
  }

  /** `blocks` are those that the state has. */
  refreshing(blocks: readonly string[]): Promise<Refresh> {
    return this.run(refreshing(this.situation, blocks));
  }

  inDetail(plan: Plan): Promise<Plan & { readonly detail: PlanDetail }> {
    return this.run(inDetail(plan));
  }

  warningsOn(plan: Plan): Promise<Diagnostic[]> {
    return this.run(warningsOn(this.situation, plan));
  }

  /** Throws unless the loop can go on. The report of a stale plan, which changes nothing, is returned as failed. */
  async apply(round: Round, onProgress?: (progress: Progress) => void): Promise<ApplyReport> {
    const apply = (): Promise<ApplyReport> => this.root.apply(round.plan, onProgress);
    const applied = await (this.options.guardApply?.(apply, round) ?? apply());
    const report = { ...applied, problems: inOriginals(applied.problems, round.pause?.copies ?? []) };
    if (errorsOf(report).some(isStalePlan)) {
      // Another run has changed the state, so what the earlier plans showed no longer binds.
      this.history = { ...this.history, firstShown: new Map() };
      return report;
    }
    const faults = faultsIn(round, report);
    await this.taint(taintsAfter(round, report));
    if (!report.succeeded) this.root.setup.signal?.throwIfAborted();
    if (faults.length > 0) throw new EngineFailure(faults);
    this.history = afterRound(this.history, round, report);
    return { ...report, succeeded: true, problems: report.problems.filter(({ severity }) => severity !== 'error') };
  }

  async taint(addresses: readonly string[]): Promise<void> {
    for (const [at, address] of addresses.entries()) {
      await this.root.taint(address).catch((thrown: unknown) => {
        throw thrown instanceof EngineFailure
          ? new StagecraftError([notTainted(addresses.slice(at), thrown.problems)])
          : thrown;
      });
    }
  }

  private async run<Result>(steps: Steps<Result>): Promise<Result> {
    let step = steps.next();
    while (!step.done) {
      const answer = await this.answer(step.value);
      this.options.onAnswer?.(step.value, answer);
      step = steps.next(answer);
    }
    return step.value;
  }

  private async answer(question: Question): Promise<Answers[Question['kind']]> {
    switch (question.kind) {
      case 'plan':
        return this.plan(question);
      case 'show':
        return this.root.detailOf(question);
      case 'configuration':
        return this.configuration();
      case 'readers':
        return this.options.readers?.() ?? [];
    }
  }

  /** The one place that starts a plan. */
  private async plan({ request, overlay }: Extract<Question, { kind: 'plan' }>): Promise<Outcome> {
    const { engine, directory, dataDirectory, scratch, signal } = this.root.setup;
    this.options.beforePlan?.();
    const shadow =
      overlay && new Shadow({ directory, dataDirectory, readsTofu: engine.name === 'OpenTofu' }, overlay, scratch);
    try {
      const outcome = await this.root.plan(request, shadow);
      signal?.throwIfAborted();
      if (!shadow) return outcome;
      const { prefix, copies } = shadow;
      return { ...outcome, problems: inOriginals(outcome.problems, copies), shadow: { prefix, copies } };
    } finally {
      shadow?.remove();
    }
  }
}
