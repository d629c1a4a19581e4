import { changesAmong, type PlanDetail } from '../../engine/plan-json';
import type { Additions } from '../../engine/plan-text';
import type { PlanReport } from '../../engine/report';
import type { PlanOutcome, PlanRequest } from '../../engine/root';
import type { Configuration } from './configuration';
import type { Overlay } from './overlay';

// The policy does no I/O. It yields each question, and the runner sends the answer back. So the same answers always
// lead to the same round, and a test can replay them with no engine.

export type Steps<Result> = Generator<Question, Result, unknown>;

export type Question =
  | { readonly kind: 'plan'; readonly request: PlanRequest; readonly overlay?: Overlay | undefined }
  | { readonly kind: 'show'; readonly file: string }
  | { readonly kind: 'configuration' }
  | { readonly kind: 'readers' };

export interface Answers {
  readonly plan: Outcome;
  readonly show: PlanDetail;
  /** Undefined if Stagecraft cannot read what the engine could. */
  readonly configuration: Configuration | undefined;
  readonly readers: readonly Reader[];
}

export interface Outcome extends PlanOutcome {
  /** Set if the plan was made with an overlay. */
  readonly shadow?: ShadowFacts | undefined;
}

export interface ShadowFacts {
  /** What the shadow added in front of an absolute path. */
  readonly prefix: string;
  /** The folders of the modules that it copied. */
  readonly copies: readonly string[];
}

/** A deployed stack that reads outputs of this one. */
export interface Reader {
  readonly name: string;
  readonly outputs: readonly string[];
}

/** A plan that has been read. */
export interface Plan extends PlanReport {
  /** Absent if it was not saved, has no changes, or only adds and was read from its text. */
  readonly detail: PlanDetail | undefined;
  readonly isSaved: boolean;
  readonly shadow: ShadowFacts | undefined;
}

export function* ask<Asked extends Question>(question: Asked): Steps<Answers[Asked['kind']]> {
  return (yield question) as Answers[Asked['kind']];
}

export interface MakePlanOptions {
  readonly overlay?: Overlay | undefined;
  /** Whether the text of a plan that only adds is enough. Reading the JSON starts the engine again. */
  readonly trustsText?: (additions: Additions, outcome: Outcome) => boolean;
  /** Whether the changes of a plan that ended like this matter. */
  readonly isNeeded?: (outcome: Outcome) => boolean;
}

export function* makePlan(request: PlanRequest, { overlay, trustsText, isNeeded }: MakePlanOptions = {}): Steps<Plan> {
  const outcome = yield* ask({ kind: 'plan', request, overlay });
  const { additions, shadow, ...report } = outcome;
  const plan = { ...report, shadow, changes: [], detail: undefined };
  if (!outcome.isSaved || !(isNeeded?.(outcome) ?? outcome.hasChanges)) return plan;
  return additions && trustsText?.(additions, outcome)
    ? { ...plan, changes: additions.changes }
    : yield* inDetail(plan);
}

export function* inDetail(plan: Plan): Steps<Plan & { readonly detail: PlanDetail }> {
  const detail = plan.detail ?? (yield* ask({ kind: 'show', file: plan.file }));
  return { ...plan, changes: changesAmong(detail.planned), detail };
}
