import path from 'node:path';
import type { IConstruct } from 'constructs';
import { analyseProgram } from '../analysis/analyse';
import type { StagedProgram } from '../analysis/stage';
import { formatDiagnostic, StagecraftError, type Diagnostic } from '../diagnostics/diagnostic';
import type { Files } from '../expr/eval/files';
import type { Call } from '../expr/syntax/node';
import { Undecidable } from '../expr/values/evaluation-error';
import type { Value } from '../expr/values/value';
import { checkPaths } from '../frontend/constructs/lower/check-paths';
import { lowerConstructs } from '../frontend/constructs/lower/lower';
import { stackDirectory } from '../manifest/manifest';
import type { Program } from '../program/program';

/** With either, the result holds only for one run, and must not be emitted. */
export interface Assumptions {
  readonly variablesOf?: (program: Program) => ReadonlyMap<string, Value>;
  readonly hasStandIn?: (call: Call) => boolean;
}

/** Every pass but `emit`. Throws all the errors of the program together; what it returns has only warnings. */
export function analyse(root: IConstruct, { variablesOf, hasStandIn }: Assumptions = {}): StagedProgram {
  const { outdir } = root as { outdir?: string };
  const program = lowerConstructs(root, outdir);
  const callsModules = program.stacks.some(({ blocks }) => blocks.some(({ call }) => call?.module));
  const files = callsModules && outdir !== undefined ? filesAround(outdir) : undefined;
  const staged = analyseProgram(program, { files, variables: variablesOf?.(program), hasStandIn });
  const found = [...staged.diagnostics, ...(outdir === undefined ? [] : checkPaths(program, outdir))];
  const diagnostics = [...new Map(found.map((one) => [formatDiagnostic(one), one])).values()].sort(bySource);
  if (diagnostics.some((one) => one.severity === 'error')) throw new StagecraftError(diagnostics);
  return { ...staged, diagnostics };
}

/** Every stack's folder is equally deep, so a path that leaves the output folder leads to the same file from each. */
function filesAround(outdir: string): Files {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Only modules read files at synthesis.
  const { filesIn } = require('../frontend/hcl/disk-files') as typeof import('../frontend/hcl/disk-files');
  const folder = path.join(outdir, stackDirectory('any'));
  // What is in the output folder now is not what will be there for the engine.
  const outsideOnly =
    (method: (...args: string[]) => unknown) =>
    (given: string, ...rest: string[]): unknown => {
      if (path.resolve(folder, given).startsWith(outdir + path.sep)) throw new Undecidable();
      return method(given, ...rest);
    };
  const methods = Object.entries(filesIn(folder)) as [string, (...args: string[]) => unknown][];
  return Object.fromEntries(methods.map(([name, method]) => [name, outsideOnly(method)])) as unknown as Files;
}

function bySource(one: Diagnostic, other: Diagnostic): number {
  return (one.source ?? '').localeCompare(other.source ?? '', 'en', { numeric: true });
}
