import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import { DEBUG_VARIABLE, type Failure } from '../../synth/handover';
import { explainError } from './explain-error';
import type { Ending, Launch } from './launch';

const COMMAND_NOT_RUN = [126, 127];

/** Why a run gave no assembly. */
export function explainFailure(launch: Launch, ending: Ending, failure: Failure | undefined): readonly Diagnostic[] {
  if (!failure || ending.signal) return [explainEnding(launch, ending)];
  if (failure.kind === 'value') {
    const fix = 'Throw an Error, as in `throw new Error(message)`, which records its line.';
    return [error(launch.source, `The app threw a value that is not an Error: ${failure.text}`, fix)];
  }
  const diagnostics = failure.kind === 'diagnostics' ? failure.diagnostics : explainError(failure, launch.source);
  if (!process.env[DEBUG_VARIABLE]) return diagnostics;
  const frames = failure.stack.match(/(?<=^\s+)at .*/gm) ?? [];
  return diagnostics.map((diagnostic, index) =>
    index === diagnostics.length - 1
      ? { ...diagnostic, details: [...(diagnostic.details ?? []), ...frames] }
      : diagnostic,
  );
}

function explainEnding({ text, source, shell }: Launch, { exitCode, signal, startError }: Ending): Diagnostic {
  const app = shell ? `The app \`${text}\`` : 'The app';
  if (startError?.code === 'E2BIG') {
    const fix = 'Move the large values out of "context", into a file that the app reads.';
    return error(source, 'The context is larger than this system allows for an environment variable.', fix);
  }
  if (startError) {
    return error(source, `${app} could not start: ${startError.message}.`, 'Check that it runs on its own.');
  }
  if (signal) {
    const fix =
      signal === 'SIGKILL' || signal === 'SIGABRT'
        ? 'If it ran out of memory, look for an endless loop, or raise NODE_OPTIONS=--max-old-space-size.'
        : 'Nothing was written. Run synth again.';
    return error(source, `${app} was stopped by ${signal}.`, fix);
  }
  if (exitCode === 0) {
    const fix = 'End the program with `app.synth();`, and do not catch what that throws.';
    return error(source, `${app} ended without a successful call to app.synth().`, fix);
  }
  if (shell && COMMAND_NOT_RUN.includes(exitCode ?? 0)) {
    const fix = 'Give the path of a .ts, .mts, .cts, .js, .mjs or .cjs file, or a command that is installed.';
    return error(source, `${app} is neither an existing source file nor a command that the shell can run.`, fix);
  }
  const fix =
    exitCode === 13
      ? 'Node exits with 13 when a top-level await never settles. Look for a promise that is never resolved.'
      : 'See what it printed above. The app must exit with 0 for its output to be written.';
  return error(source, `${app} exited with code ${String(exitCode)}.`, fix);
}
