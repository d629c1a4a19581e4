import { Declined } from '../../deploy/runner/deployment';
import { missingOutputs } from '../../deploy/runner/missing-outputs';
import type { Session } from '../../deploy/runner/session';
import { describeLocation } from '../../deploy/state/backend';
import { UnreadableState } from '../../deploy/state/store';
import type { Outcome } from '../../deploy/workspace/order';
import type { Unit } from '../../deploy/workspace/unit';
import { missingVariable } from '../../deploy/workspace/variables';
import { error, StagecraftError, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { isLocked, isStalePlan, type EngineProblem } from '../../engine/report';
import { EngineFailure } from '../../engine/root';
import { explainEncryption } from './encryption';
import { diagnoseLock } from './locks';

const RESUME = 'What was applied is in the state, so the next run goes on from there.';
const CHECK_ACCESS =
  "Check the backend's settings, your credentials and any encryption key. If the state is damaged, restore it from a backup.";
const IN_A_BACKEND_BLOCK = /^\s*\d+:\s+backend "/m;
const ABOUT_THE_STATE =
  /\b(load|loading|read|reading|refresh|refreshing|inspecting|parse|decrypt)\w* .*\bstates?\b|\bstate file\b|\bbackend\b|existing workspaces/i;

/** Only a run that has begun an apply has progress to speak of. `plan` never has. */
const withResume = (fix: string, session: Session | undefined): string =>
  session?.hasBegunApply ? `${fix} ${RESUME}` : fix;

/** Each failure with the user's line, the engine's own words and what to do next. */
export async function diagnoseOutcome({ failures, skipped }: Outcome, session: Session): Promise<Diagnostic[]> {
  const diagnostics = (await Promise.all(failures.map(({ unit, cause }) => diagnose(cause, session, unit)))).flat();
  if (skipped.length > 0) {
    const names = skipped.map(({ name }) => name).join(', ');
    diagnostics.push(
      warning(
        undefined,
        `These stacks were not started, because of the error above: ${names}.`,
        'Resolve that error, then run the command again.',
      ),
    );
  }
  return [...new Set(diagnostics)];
}

/** Throws `cause` again if it is a fault of this package. */
export async function diagnose(cause: unknown, session?: Session, unit?: Unit): Promise<readonly Diagnostic[]> {
  if (StagecraftError.is(cause)) return cause.diagnostics;
  if (cause instanceof Declined)
    return [
      error(
        undefined,
        `${cause.message} It was not applied.`,
        withResume('To apply it, run the command again and type yes.', session),
      ),
    ];
  if (cause instanceof Error && cause.name === 'AbortError')
    return [error(undefined, 'Interrupted.', withResume('Run the command again.', session))];
  if (cause instanceof UnreadableState) {
    const details = cause.problems.flatMap(({ text }) => unwrapped(text).split('\n'));
    const encryption = explainEncryption(cause.problems);
    if (encryption) return [error(undefined, `${cause.message} It ${encryption.cause}.`, encryption.fix, details)];
    return [
      error(
        undefined,
        `${cause.message} Stagecraft stops here, because treating it as empty could create every resource again.`,
        cause.fix ?? CHECK_ACCESS,
        details,
      ),
    ];
  }
  if (!(cause instanceof EngineFailure)) throw cause;
  const failed = unit ?? session?.setup.units.find(({ directory }) => directory === cause.directory);
  if (!session || !failed)
    return cause.problems.map((problem) => error(undefined, problem.summary, CHECK_ACCESS, detailsOf(problem)));
  // The engine has one such error for each value that it misses.
  const missing = cause.problems.some(readsMissingOutput)
    ? await missingOutputs(failed, session).catch(() => undefined)
    : undefined;
  const others = missing ? cause.problems.filter((problem) => !readsMissingOutput(problem)) : cause.problems;
  const diagnosed = await Promise.all(others.map((problem) => diagnoseProblem(problem, failed, session)));
  return missing ? [missing, ...diagnosed] : diagnosed;
}

const readsMissingOutput = ({ summary, text }: EngineProblem): boolean =>
  summary === 'Invalid index' && text.includes('data.terraform_remote_state.');

async function diagnoseProblem(problem: EngineProblem, unit: Unit, session: Session): Promise<Diagnostic> {
  const encryption = explainEncryption([problem]);
  if (encryption) {
    const whose = problem.text.includes('remote state')
      ? `A state that "${unit.name}" reads`
      : `The state of "${unit.name}"`;
    return error(unit.sourceOf(problem), `${whose} ${encryption.cause}.`, encryption.fix, detailsOf(problem));
  }
  if (isLocked(problem)) return diagnoseLock(problem, unit, session);
  const variable =
    isMissingVariable(problem) && unit.variables().find(({ name }) => problem.detail.includes(`"${name}"`));
  if (variable) return missingVariable(variable, unit);
  const message = `The engine failed in "${unit.name}": ${problem.summary}`;
  const instead = insteadOfMigrating(problem, unit, session);
  if (instead) return error(undefined, message, instead);
  return error(unit.sourceOf(problem), message, fixFor(problem, unit, session), detailsOf(problem));
}

const detailsOf = ({ text }: EngineProblem): string[] => unwrapped(text).split('\n').slice(2);

/** With no terminal the engine wraps its prose at 78 columns, in the middle of the phrase that one would search for. */
const unwrapped = (text: string): string => text.replace(/(?<=^(?!Error: )\S.{40,})\n(?=\S)/gm, ' ');

const isMissingVariable = ({ summary }: EngineProblem): boolean => summary === 'No value for required variable';

/** The engine's own advice, `init -migrate-state`, copies one state over another. It is not passed on. */
function insteadOfMigrating({ text }: EngineProblem, { name }: Unit, { setup }: Session): string | undefined {
  if (/state\s+migration|input\s+is\s+disabled/.test(text)) {
    const move = setup.commandLine(['state', 'move', name]);
    return `The root still has a local state, in terraform.tfstate or terraform.tfstate.d. To move it to the backend, run \`${move}\`. If the backend has a newer one, move the local one out of the root.`;
  }
  if (!/-migrate-state|-reconfigure/.test(text)) return undefined;
  const reconfigure = setup.commandLine(['engine', name], ['init', '-reconfigure']);
  return `Run \`${reconfigure}\`, which copies no state. If the root was initialised with -backend-config, give those settings as --backend-config instead.`;
}

function fixFor(problem: EngineProblem, unit: Unit, session: Session): string {
  const { summary, text, file } = problem;
  if (isStalePlan(problem)) return 'The state has changed since this plan was made. Make a new plan.';
  if (/init\s+-upgrade/.test(text)) return 'Run the command again with --upgrade.';
  if (summary === 'Error releasing the state lock')
    return 'The state may still be locked. If so, the next run gives the command that releases it.';
  if (summary.includes('remote state'))
    return 'This stack reads the state of another. Deploy that one first, in the same environment, and check that you may read its state.';
  if (IN_A_BACKEND_BLOCK.test(text))
    return 'Give the setting that the engine names, in the backend block or as --backend-config <key=value or file>.';
  if (file === undefined && ABOUT_THE_STATE.test(text))
    return `The state is ${describeLocation(session.connectionOf(unit).location)}. ${CHECK_ACCESS}`;
  const fix =
    file === undefined
      ? 'Resolve the cause that the engine gives above, then run the command again.'
      : "The engine's error is shown above. Change the block at this line as it says, then run the command again.";
  return withResume(fix, session);
}
