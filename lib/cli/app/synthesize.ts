import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Input } from '../../deploy/state/environment';
import { error, StagecraftError, warning } from '../../diagnostics/diagnostic';
import { PROJECT_VARIABLE, projectDirectory } from '../../diagnostics/project';
import type { HandedAssembly } from '../../manifest/assembly';
import type { Insight } from '../../manifest/insight';
import { CONFIGURATION_FILE } from '../../manifest/manifest';
import { refuseNewerVersion } from '../../manifest/version';
import { writeAssembly } from '../../manifest/write';
import type { SimulationRequest } from '../../simulate/command';
import { GIVEN_VARIABLE, INSIGHT_VARIABLE, PREVIEW_VARIABLE, READS_VARIABLE } from '../../synth/handover';
import { SIMULATE_VARIABLE } from '../../synth/handover';
import { CONTEXT_VARIABLE, contextFromEnvironment, FORCED_OUTDIR_VARIABLE } from '../../synth/settings';
import { OUTDIR_VARIABLE } from '../../synth/settings';
import { appOf, readConfig, type Config } from '../config';
import type { AppOptions } from '../options';
import { printDiagnostics } from '../terminal';
import { checkAssetsIn, withPlannedAssets } from './assets';
import { checkGeneratedCode } from './generated-code';
import { resolveLaunch, type Launch } from './launch';
import { runApp } from './run';

export interface SynthesisOptions extends AppOptions {
  /** Asks the app for the previews of its blocks that may wait. */
  readonly preview?: boolean;
  readonly insight?: boolean;
  /** Asks the app which environment variables it reads. */
  readonly tellsReads?: boolean;
  /** Holds the variables that the insight is for. */
  readonly givenFile?: string;
  /** Holds what to simulate. */
  readonly simulationFile?: string;
  /** The saved round that is about to be applied. */
  readonly plan?: string;
  /** Ends the app at once. */
  readonly signal?: AbortSignal;
}

/** Runs the project's app and writes its assembly. Throws a StagecraftError, with the old output left in place. */
export async function synthesize(options: SynthesisOptions): Promise<HandedAssembly> {
  const config = readConfig();
  const warnings = [...config.warnings];
  try {
    const app = appOf(config, options.app);
    const folder = path.resolve(projectDirectory(), app.text);
    if (isFolder(folder)) {
      // A saved round brings its own assets.
      if (options.plan === undefined) checkAssetsIn(folder);
      return readSynthesized(folder, config, options);
    }
    const launch = resolveLaunch(app);
    const running = withPlannedAssets(options.plan, environmentFor(config, options), (env) =>
      runAndCheck(launch, env, options),
    );
    // Compared while the app runs, so that it adds no time.
    const comparing = Promise.resolve(config).then(checkGeneratedCode);
    await Promise.allSettled([running, comparing]);
    warnings.push(...(await comparing));
    const assembly = await running;
    refuseNewerVersion(assembly.manifest.version, app.source);
    writeAssembly(assembly);
    return { ...assembly, warnings: [...warnings, ...assembly.warnings] };
  } catch (thrown) {
    // A misspelt key or stale generated code may be the very reason.
    throw StagecraftError.is(thrown) ? new StagecraftError([...warnings, ...thrown.diagnostics]) : thrown;
  }
}

export async function synthesizeWithInsight(options: SynthesisOptions): Promise<Insight> {
  const { insight, warnings } = await synthesize({ ...options, insight: true });
  printDiagnostics(warnings);
  return insight ?? refuseFolder();
}

export async function synthesizeWithSimulation(options: SynthesisOptions, request: SimulationRequest): Promise<string> {
  const { simulation, warnings } = await inPrivateFile(request, (simulationFile) =>
    synthesize({ ...options, simulationFile }),
  );
  printDiagnostics(warnings);
  return simulation ?? refuseFolder();
}

/** A value may be a secret, so the app gets it in a file that only this user can read. */
export async function inPrivateFile<Result>(data: object, use: (file: string) => Promise<Result>): Promise<Result> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-'));
  try {
    const file = path.join(folder, 'values.json');
    fs.writeFileSync(file, JSON.stringify(data), { mode: 0o600 });
    return await use(file);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function refuseFolder(): never {
  throw new StagecraftError([
    error(
      undefined,
      'This command must run the app, but --app names a folder that is already synthesized.',
      'Give --app the source file of the app, such as main.ts.',
    ),
  ]);
}

/** `existsSync` first, since a long shell command is not even a valid path. */
const isFolder = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isDirectory();

/** An output folder of an earlier run, used where it is. */
function readSynthesized(directory: string, config: Config, { context, output }: AppOptions): HandedAssembly {
  const { readManifest } = require('../../manifest/read') as typeof import('../../manifest/read');
  const manifest = readManifest(directory);
  const texts = manifest.stacks.map((stack): [string, string] => {
    const file = path.join(directory, stack.directory, CONFIGURATION_FILE);
    if (fs.existsSync(file)) return [stack.name, fs.readFileSync(file, 'utf8')];
    const message = `The manifest lists the stack "${stack.name}", but ${file} does not exist.`;
    throw new StagecraftError([error(undefined, message, 'Copy the whole folder, or synthesize it again.')]);
  });
  const ignored = warning(
    undefined,
    '--context and --output have no effect on a folder that is already synthesized.',
    'Give them to the run that writes it.',
  );
  const warnings = [...config.warnings, ...((context ?? output) ? [ignored] : [])];
  return { directory, manifest, configurations: new Map(texts), warnings };
}

/** The app runs in a child, which leaves this process free for the check. */
async function runAndCheck(launch: Launch, env: NodeJS.ProcessEnv, options: SynthesisOptions): Promise<HandedAssembly> {
  const running = runApp(launch, env, options.signal);
  if (options.check === false) return running;
  const { checkApp, mergeReports } = require('./check-app') as typeof import('./check-app');
  const [run, check] = await Promise.allSettled([running, Promise.resolve(launch).then(checkApp)]);
  if (check.status === 'rejected') throw run.status === 'rejected' ? run.reason : check.reason;
  const { findings, warnings } = check.value;
  if (run.status === 'rejected') {
    throw StagecraftError.is(run.reason)
      ? new StagecraftError(mergeReports(findings, run.reason.diagnostics))
      : run.reason;
  }
  if (findings.length > 0) throw new StagecraftError(mergeReports(findings, run.value.warnings));
  return { ...run.value, warnings: [...warnings, ...run.value.warnings] };
}

/** A flag beats the environment, which beats cdk.json. */
const contextOf = (config: Config, { context }: AppOptions): Record<string, unknown> => ({
  ...config.context,
  ...contextFromEnvironment(),
  ...context,
});

/** All that may make the app describe another environment: which app it is, its context, and the variables that it read. */
export function inputsOf(options: AppOptions, { environmentReads = [] }: HandedAssembly): Input[] {
  const config = readConfig();
  const { app = config.app?.text } = options;
  return [
    ...(app === undefined || app === config.app?.text ? [] : [{ kind: 'app', name: '', value: app } as const]),
    ...Object.entries(contextOf(config, options)).map(([name, value]): Input => {
      return { kind: 'context', name, value: typeof value === 'string' ? value : JSON.stringify(value) };
    }),
    ...environmentReads.flatMap(({ value, ...read }): Input[] => (value ? [{ kind: 'env', value, ...read }] : [])),
  ];
}

function environmentFor(config: Config, options: SynthesisOptions): NodeJS.ProcessEnv {
  return {
    ...process.env,
    [PROJECT_VARIABLE]: projectDirectory(),
    [CONTEXT_VARIABLE]: JSON.stringify(contextOf(config, options)),
    [OUTDIR_VARIABLE]: [options.output, process.env[OUTDIR_VARIABLE], config.output].find(Boolean),
    [FORCED_OUTDIR_VARIABLE]: options.output,
    [INSIGHT_VARIABLE]: options.insight ? '1' : undefined,
    [READS_VARIABLE]: options.tellsReads ? '1' : undefined,
    [GIVEN_VARIABLE]: options.givenFile,
    [SIMULATE_VARIABLE]: options.simulationFile,
    [PREVIEW_VARIABLE]: options.preview ? '1' : undefined,
  };
}
