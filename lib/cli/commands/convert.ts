import fs from 'node:fs';
import path from 'node:path';
import once from 'lodash/once';
import type { Difference } from '../../convert/compare/compare';
import { convert as convertRoot, type Conversion } from '../../convert/convert';
import { Destination } from '../../convert/destination';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { plural } from '../../diagnostics/phrases';
import { portablePath } from '../../diagnostics/project';
import { findEngine } from '../../engine/engine';
import { filesMatching, holdsModule } from '../../frontend/hcl/read/folder';
import { ReportedFailure } from '../reported-failure';
import { printDiagnostics, printJson, printResult } from '../terminal';

export interface ConvertOptions {
  readonly to: string;
  readonly constructs?: boolean;
  readonly engine?: string;
  readonly backendConfig?: readonly string[];
  readonly json?: boolean;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export async function convert(given: string, options: ConvertOptions): Promise<void> {
  if (!holdsModule(given)) {
    const cause = fs.existsSync(given)
      ? `${given} is not a folder with a .tf, .tf.json or .tofu file.`
      : `There is no folder ${given}.`;
    throw new StagecraftError([error(undefined, cause, 'Give the folder in which you run the engine.')]);
  }
  const root = fs.realpathSync(given);
  const engine = once(() => findEngine(options.engine, process.cwd()));
  const destination = new Destination(options.to);
  /** The conversion names each place from the project's folder, and the user is not there. */
  const fromHere = (place: string | undefined): string | undefined =>
    place && portablePath(process.cwd(), path.resolve(destination.directory, place));
  const placed = (diagnostics: readonly Diagnostic[]): Diagnostic[] =>
    diagnostics.map((one) => ({ ...one, source: fromHere(one.source) }));
  const interrupt = (signal: NodeJS.Signals): void => {
    destination.discard();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  let result: Conversion;
  try {
    // An engine is needed only to choose between them, or to fetch something.
    const differs = options.engine !== undefined || filesMatching(root, /\.tofu(\.json)?$/).length > 0;
    result = await convertRoot({
      ...{
        root,
        destination,
        engine,
        constructs: options.constructs ?? false,
        backendConfig: options.backendConfig ?? [],
      },
      readsTofu: !differs || (await engine()).name === 'OpenTofu',
      version: (require('../../../package.json') as { version: string }).version,
      onProgress: (name, step, done) => done === undefined && process.stderr.write(`${name}: ${step}\n`),
    });
    destination.publish();
  } catch (thrown) {
    throw StagecraftError.is(thrown) ? new StagecraftError(placed(thrown.diagnostics)) : thrown;
  } finally {
    destination.discard();
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }

  const differences = result.differences.map((one) => ({
    ...one,
    hcl: fromHere(one.hcl),
    typescript: fromHere(one.typescript),
  }));
  const shown = { ...result, differences, warnings: placed(result.warnings), typeErrors: placed(result.typeErrors) };
  printDiagnostics([...shown.warnings, ...shown.typeErrors]);
  if (options.json) printJson({ directory: options.to, isSame: differences.length === 0, ...shown });
  else printResult(reportOf(shown, given, options.to));
  if (differences.length + result.typeErrors.length > 0) throw new ReportedFailure();
}

function reportOf(
  { files, blocks, differences, moves, typeErrors, warnings }: Conversion,
  root: string,
  to: string,
): string {
  const verdict =
    differences.length === 0
      ? [`Compared ${plural(blocks, 'block')} with ${root}: the same configuration.`]
      : [
          `Compared ${plural(blocks, 'block')} with ${root}, and found ${plural(differences.length, 'difference')}. Do not deploy before you have mended each:`,
          ...differences.flatMap(linesOf),
        ];
  return [
    ...files.map((file) => `Wrote ${path.join(to, file)}`),
    '',
    ...verdict,
    ...(warnings.length > 0 ? [`Read the ${plural(warnings.length, 'warning')} above before you plan.`] : []),
    ...(typeErrors.length > 0 ? [`The compiler reports ${plural(typeErrors.length, 'error')}, shown above.`] : []),
    ...(moves > 0
      ? [
          `${path.join(to, 'moves.ts')} has ${plural(moves, 'move')} out of the modules. After the first deploy, the HCL root no longer fits the state.`,
        ]
      : []),
    '',
    differences.length + typeErrors.length > 0
      ? `Edit the files in ${to} to mend what is listed above. Then:`
      : 'Next:',
    ...[`cd ${to}`, 'npx synth plan', 'npm install', 'npm test'].map((command) => `  ${command}`),
  ].join('\n');
}

function linesOf({ message, hcl, typescript }: Difference): string[] {
  const shown = (place: string | undefined): string[] => {
    const [, file = '', line = '1'] = /^(.*):(\d+)$/.exec(place ?? '') ?? [];
    const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n')[Number(line) - 1]?.trim() : '';
    return place ? [`    ${place}: ${text ?? ''}`] : [];
  };
  return ['', `  ${message}`, ...shown(hcl), ...shown(typescript)];
}
