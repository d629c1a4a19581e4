import type { Diagnostic } from '../../diagnostics/diagnostic';
import type { ApplyReport, Change, EngineProblem, Outputs, Progress } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import { isLast, type Round } from '../policy/round';
import type { Loop } from './loop';

/** How a deploy talks to whoever runs it. Stacks may call at the same time. */
export interface Operator {
  /** What is being done while there is nothing else to show, such as "planning". A detail is for a terminal only. */
  busy(stack: string, activity: string, isDetail?: boolean): void;
  /** Shows the round and its warnings, and asks. */
  approve(stack: string, round: Round): Promise<boolean>;
  progress(stack: string, progress: Progress): void;
  applied(stack: string, round: Round, problems: readonly EngineProblem[]): void;
  notice(stack: string, notice: Diagnostic | string): void;
}

/** A round that was applied, wholly or in part. */
export interface AppliedRound {
  readonly stack: string;
  readonly kind: Round['kind'];
  readonly stage: number | undefined;
  readonly changes: readonly Change[];
}

export class Declined extends Error {
  override readonly name = 'Declined';
}

/** Another run may change the state between a plan and its approval. A new plan needs a new approval. */
const MOST_STALE_PLANS = 3;

/**
 * Applies rounds until the full one, adding each to `rounds` as it starts. Returns the outputs that the last apply
 * reported, if it was a full one.
 */
export async function converge(
  stack: string,
  loop: Loop,
  operator: Operator,
  rounds: AppliedRound[],
  next: () => Promise<Round | undefined> = () => loop.next(),
): Promise<Outputs | undefined> {
  for (let stale = 0; ;) {
    operator.busy(stack, 'planning');
    const round = await next();
    if (!round) return undefined;
    if (!(await operator.approve(stack, round))) throw new Declined(`The plan of "${stack}" was not approved.`);
    const applied = { stack, kind: round.kind, stage: round.stage, changes: round.plan.changes };
    rounds.push(applied);
    const report = await loop.apply(round, (progress) => operator.progress(stack, progress));
    if (!report.succeeded) {
      rounds.splice(rounds.indexOf(applied), 1);
      if (++stale > MOST_STALE_PLANS) throw new EngineFailure(report.problems);
      operator.notice(stack, 'The state changed after this plan was made, so nothing was applied. Planning again.');
      continue;
    }
    applied.changes = withExactAddresses(applied.changes, report);
    operator.applied(stack, round, report.problems);
    if (isLast(round)) return report.outputs;
  }
}

/** The changes of a plan that only adds are read from its text, in which the engine drops a colour's name from a key. */
function withExactAddresses(changes: readonly Change[], { completed }: ApplyReport): readonly Change[] {
  const isCreation = ({ action }: Change): boolean => action === 'create';
  const listed = new Set(changes.map(({ address }) => address));
  const unlisted = completed.filter((change) => isCreation(change) && !listed.has(change.address));
  const done = new Set(completed.map(({ address }) => address));
  return unlisted.length === 0
    ? changes
    : [...changes.filter((one) => !isCreation(one) || done.has(one.address)), ...unlisted];
}
