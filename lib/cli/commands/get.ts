import { get as generate } from '../../codegen/get';
import { GENERATED_FOLDER } from '../../codegen/records';
import { readSettings } from '../../codegen/settings';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { projectDirectory } from '../../diagnostics/project';
import { findEngine, type Engine } from '../../engine/engine';
import { readConfig } from '../config';
import { liveLines } from '../live-lines';
import { printDiagnostics, printJson, printResult } from '../terminal';

export interface GetOptions {
  readonly engine?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

const FILES_PER_LINE = 500;

export async function get(options: GetOptions): Promise<void> {
  const config = readConfig();
  const diagnostics = [...config.warnings];
  const providers = readSettings('provider', config.providers ?? [], diagnostics);
  const modules = readSettings('module', config.modules ?? [], diagnostics);
  if (!config.exists) {
    diagnostics.push(
      error(
        undefined,
        `There is no cdk.json in ${projectDirectory()}.`,
        'Run synth get in your project\'s folder, or create cdk.json with { "providers": ["hashicorp/random@~> 3.9"] }.',
      ),
    );
  }
  if (diagnostics.some(({ severity }) => severity === 'error')) throw new StagecraftError(diagnostics);
  printDiagnostics(diagnostics);

  const live = process.stderr.isTTY ? liveLines(process.stderr) : undefined;
  let engine: Promise<Engine> | undefined;
  const generated = await generate({
    providers,
    modules,
    version: (require('../../../package.json') as { version: string }).version,
    force: options.force ?? false,
    engine: () => (engine ??= findEngine(options.engine, projectDirectory())),
    onWarning(warning) {
      live?.clear();
      printDiagnostics([warning]);
    },
    onProgress(name, step, done, total) {
      const line = `${name}: ${step}${done === undefined ? '' : ` ${done} of ${total ?? done}`}`;
      if (live) live(line);
      else if ((done ?? 0) % FILES_PER_LINE === 0) process.stderr.write(`${line}\n`);
    },
  }).finally(() => live?.clear());

  if (options.json) printJson({ directory: GENERATED_FOLDER, generated });
  // No failure, so that a pipeline can run the command in any project.
  else if (generated.length === 0)
    printResult(
      'There are no "providers" or "modules" to get. List them in cdk.json, as in "providers": ["hashicorp/random@~> 3.9"].',
    );
  else
    for (const { name, files, changed } of generated)
      printResult(
        `${GENERATED_FOLDER}/${name}: ${changed ? `wrote ${files} file${files === 1 ? '' : 's'}` : 'up to date'}`,
      );
}
