import type { IConstruct } from 'constructs';
import { formatDiagnostic, StagecraftError, type Diagnostic } from '../diagnostics/diagnostic';
import { collect } from '../frontend/constructs/lower/lower';
import { checkBackend } from '../emit/settings';
import { link } from '../analysis/link';
import { resolve } from '../analysis/resolve/resolve';
import { stage, type StagedProgram } from '../analysis/stage';

/** Every pass but `emit`. Throws all the errors of the program together; what it returns has only warnings. */
export function analyse(root: IConstruct): StagedProgram {
  const resolved = resolve(link(collect(root)));
  const all = [...resolved.diagnostics, ...resolved.stacks.flatMap((stack) => checkBackend(stack.record))];
  const diagnostics = [...new Map(all.map((one) => [formatDiagnostic(one), one])).values()].sort(bySource);
  if (diagnostics.some((one) => one.severity === 'error')) throw new StagecraftError(diagnostics);
  return stage({ ...resolved, diagnostics });
}

function bySource(one: Diagnostic, other: Diagnostic): number {
  return (one.source ?? '').localeCompare(other.source ?? '', 'en', { numeric: true });
}
