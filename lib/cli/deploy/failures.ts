import { Declined } from '../../deploy/runner/deployment';
import type { Outcome } from '../../deploy/workspace/order';
import type { Secrets } from '../../deploy/workspace/secrets';
import type { Unit } from '../../deploy/workspace/unit';
import { missingVariable } from '../../deploy/workspace/variables';
import { error, StagecraftError, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { isLocked, isStalePlan, type EngineProblem } from '../../engine/report';
import { EngineFailure } from '../../engine/root';

const RESUME = 'What was applied is in the state, so running the command again goes on from there.';

export const INTERRUPTED = error(undefined, 'Interrupted.', RESUME);

/** Each failure with the user's line, the engine's own words and what to do next. */
export function diagnoseOutcome({ failures, skipped }: Outcome, secrets: Secrets): Diagnostic[] {
  const diagnostics = failures.flatMap(({ unit, cause }) => diagnose(unit, cause));
  if (skipped.length > 0) {
    const names = skipped.map(({ name }) => name).join(', ');
    diagnostics.push(
      warning(undefined, `Not started, because of that: ${names}.`, 'They follow when the command is run again.'),
    );
  }
  return [...new Set(diagnostics)].map(({ message, details, ...rest }) => ({
    ...rest,
    message: secrets.hideIn(message),
    ...(details && { details: details.map((line) => secrets.hideIn(line)) }),
  }));
}

function diagnose(unit: Unit, cause: unknown): readonly Diagnostic[] {
  if (StagecraftError.is(cause)) return cause.diagnostics;
  if (cause instanceof Declined) return [error(undefined, `${cause.message} It was not applied.`, RESUME)];
  if (cause instanceof Error && cause.name === 'AbortError') return [INTERRUPTED];
  if (!(cause instanceof EngineFailure)) throw cause;
  const variables = cause.problems.some(isMissingVariable) ? unit.variables() : [];
  return cause.problems.map((problem) => {
    const variable = isMissingVariable(problem) && variables.find(({ name }) => problem.detail.includes(`"${name}"`));
    if (variable) return missingVariable(variable, unit);
    const source = unit.sourceOf(problem);
    return error(
      source,
      `The engine failed in "${unit.name}": ${problem.summary}`,
      fixFor(problem, unit),
      unwrapped(problem.text).split('\n').slice(2),
    );
  });
}

/** With no terminal the engine wraps its prose at 78 columns, in the middle of the phrase that one would search for. */
const unwrapped = (text: string): string => text.replace(/(?<=^(?!Error: )\S.{40,})\n(?=\S)/gm, ' ');

const isMissingVariable = ({ summary }: EngineProblem): boolean => summary === 'No value for required variable';

function fixFor(problem: EngineProblem, { directory }: Unit): string {
  if (isLocked(problem)) return 'Another run holds the state. Wait for it, or pass --lock-timeout 10m.';
  if (isStalePlan(problem)) return 'The state has changed since this plan was made. Make a new plan.';
  if (/init\s+-upgrade/.test(problem.text)) return 'Run the command again with --upgrade.';
  if (/-migrate-state/.test(problem.text))
    return `To move the state, run the engine's \`init -migrate-state\` in ${directory}.`;
  return `Correct it. ${RESUME}`;
}
