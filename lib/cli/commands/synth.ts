import { portablePath, projectDirectory } from '../../diagnostics/project';
import { synthesize } from '../app/synthesize';
import type { AppOptions } from '../options';
import { formatSummary } from '../summary';
import { colorsOf, printDiagnostics, printJson, printResult } from '../terminal';

export interface SynthOptions extends AppOptions {
  readonly json?: boolean;
  readonly watch?: boolean;
  readonly signal?: AbortSignal;
}

/** Gives the output folder. */
export async function synth(options: SynthOptions): Promise<string> {
  const assembly = await synthesize(options);
  const { manifest, warnings } = assembly;
  const directory = portablePath(projectDirectory(), assembly.directory);
  printDiagnostics(warnings);
  if (options.json) printJson({ ...manifest, directory, warnings });
  else printResult(formatSummary(manifest, directory, colorsOf(process.stdout)));
  return assembly.directory;
}
