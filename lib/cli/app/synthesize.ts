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
import { resolveLaunch } from './launch';
import { runApp } from './run';

/** Runs the project's app and writes its assembly. Throws a StagecraftError, with the old output left in place. */
export async function synthesize(options: AppOptions): Promise<Assembly> {
  const config = readConfig();
  try {
    const app = options.app === undefined ? appOf(config) : { text: options.app, source: undefined };
    const assembly = await runApp(resolveLaunch(app), environmentFor(config, options));
    refuseNewerVersion(assembly.manifest.version, app.source);
    writeAssembly(assembly);
    return { ...assembly, warnings: [...config.warnings, ...assembly.warnings] };
  } catch (thrown) {
    // A misspelt key may be the very reason.
    throw StagecraftError.is(thrown) ? new StagecraftError([...config.warnings, ...thrown.diagnostics]) : thrown;
  }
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
