// Which commands use the arguments after `--`. None is dropped without a word.
import type { Command } from 'commander';
import { warning } from '../diagnostics/diagnostic';
import { splitFlag } from '../engine/flags';
import { printDiagnostics } from './terminal';

export const REFRESH_ONLY = /^--?refresh-only$/;

/** Messages never quote the arguments, which may hold a secret. */
export function checkEngineArguments(command: Command, args: readonly string[]): void {
  const name = command.name();
  if (name === 'engine' || args.length === 0) return;

  if (name === 'deploy' && command.opts().plan !== undefined) {
    warnIfAny(
      splitFlag(args, 'var|var-file|parallelism').others,
      'synth deploy --plan applies the saved plan as it is, so it ignores the arguments after -- other than -var, -var-file and -parallelism.',
      'Give the other arguments to synth plan --out, which makes the plan.',
    );
  } else if (['plan', 'deploy', 'destroy'].includes(name)) {
    refuseReplacingInAnotherMode(command, args);
  } else if (name === 'output') {
    warnIfAny(
      splitFlag(args, 'var|var-file').others,
      'synth output makes no plan, so it ignores the arguments after -- other than -var and -var-file.',
      'Remove the other arguments, or run synth engine -- output with them.',
    );
  } else {
    warnIfAny(
      args,
      'This command ignores the arguments after --.',
      "Write the command's own flags, such as --json, with no -- before them. Its --help lists them.",
    );
  }
}

function warnIfAny(ignored: readonly string[], message: string, fix: string): void {
  if (ignored.length > 0) printDiagnostics([warning(undefined, message, fix)]);
}

/** The engine refuses these too, but it never sees the user's `-replace`: only a round that replaces passes it on. */
function refuseReplacingInAnotherMode(command: Command, args: readonly string[]): void {
  const { replace, refreshOnly } = command.opts<{ replace?: string[]; refreshOnly?: boolean }>();
  if (!replace && splitFlag(args, 'replace').own.length === 0) return;
  if (command.name() === 'destroy')
    command.error('error: synth destroy cannot replace a resource. Run synth deploy --replace <address> instead.');
  if (refreshOnly ?? args.some((arg) => REFRESH_ONLY.test(arg)))
    command.error('error: a refresh-only run cannot replace a resource. Remove either -replace or -refresh-only.');
}
