import { StagecraftError } from '../../diagnostics/diagnostic';
import { PROJECT_VARIABLE, projectDirectory } from '../../diagnostics/project';
import type { Assembly } from '../../manifest/assembly';
import { refuseNewerVersion } from '../../manifest/version';
import { writeAssembly } from '../../manifest/write';
import {
  CONTEXT_VARIABLE,
  contextFromEnvironment,
  FORCED_OUTDIR_VARIABLE,
  OUTDIR_VARIABLE,
} from '../../synth/settings';
import { appOf, type Config, readConfig } from '../config';
import type { AppOptions } from '../options';
import { checkApp, mergeReports, NOT_CHECKED } from './check-app';
import { type Launch, resolveLaunch } from './launch';
import { runApp } from './run';

/** Runs the project's app and writes its assembly. Throws a StagecraftError, with the old output left in place. */
export async function synthesize(options: AppOptions): Promise<Assembly> {
  const config = readConfig();
  try {
    const app = appOf(config, options.app);
    const assembly = await runAndCheck(resolveLaunch(app), environmentFor(config, options), options.check ?? true);
    refuseNewerVersion(assembly.manifest.version, app.source);
    writeAssembly(assembly);
    return { ...assembly, warnings: [...config.warnings, ...assembly.warnings] };
  } catch (thrown) {
    // A misspelt key may be the very reason.
    throw StagecraftError.is(thrown) ? new StagecraftError([...config.warnings, ...thrown.diagnostics]) : thrown;
  }
}

/** The app runs in a child, which leaves this process free for the check. */
async function runAndCheck(launch: Launch, env: NodeJS.ProcessEnv, shouldCheck: boolean): Promise<Assembly> {
  const [run, check] = await Promise.allSettled([
    runApp(launch, env),
    Promise.resolve().then(() => (shouldCheck ? checkApp(launch) : NOT_CHECKED)),
  ]);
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
function environmentFor(config: Config, options: AppOptions): NodeJS.ProcessEnv {
  return {
    ...process.env,
    [PROJECT_VARIABLE]: projectDirectory(),
    [CONTEXT_VARIABLE]: JSON.stringify({ ...config.context, ...contextFromEnvironment(), ...options.context }),
    [OUTDIR_VARIABLE]: [options.output, process.env[OUTDIR_VARIABLE], config.output].find(Boolean),
    [FORCED_OUTDIR_VARIABLE]: options.output,
  };
}
