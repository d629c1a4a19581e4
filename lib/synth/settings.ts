import path from 'node:path';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { projectDirectory, realPathSoFar } from '../diagnostics/project';

export const OUTDIR_VARIABLE = 'CDK_OUTDIR';
export const CONTEXT_VARIABLE = 'CDK_CONTEXT_JSON';
/** Carries `--output`, which unlike `CDK_OUTDIR` beats the App's own `outdir`. */
export const FORCED_OUTDIR_VARIABLE = 'STAGECRAFT_OUTPUT';

const DEFAULT_OUTDIR = 'cdk.out';

export interface Settings {
  /** Absolute, with symbolic links resolved, so that a path relative to it holds for the engine too. */
  readonly outdir: string;
  readonly context: Record<string, unknown>;
}

/** Merges the App's props with what the command line, or the user, put in the environment. */
export function resolveSettings(props: { outdir?: string; context?: Record<string, unknown> }): Settings {
  const candidates = [process.env[FORCED_OUTDIR_VARIABLE], props.outdir, process.env[OUTDIR_VARIABLE]];
  const outdir = candidates.find(Boolean) ?? DEFAULT_OUTDIR;
  return {
    outdir: realPathSoFar(path.resolve(projectDirectory(), outdir)),
    context: { ...props.context, ...contextFromEnvironment() },
  };
}

export function contextFromEnvironment(): Record<string, unknown> {
  const text = process.env[CONTEXT_VARIABLE];
  if (!text) return {};
  let context: unknown;
  try {
    context = JSON.parse(text);
  } catch (thrown) {
    throw brokenContext(`is not valid JSON: ${(thrown as SyntaxError).message}`);
  }
  if (typeof context !== 'object' || !context || Array.isArray(context)) throw brokenContext('is not a JSON object');
  return context as Record<string, unknown>;
}

function brokenContext(cause: string): StagecraftError {
  const fix = `Unset it, or give it an object, quoted for your shell: ${CONTEXT_VARIABLE}='{"env":"prod"}'`;
  return new StagecraftError([error(undefined, `The environment variable ${CONTEXT_VARIABLE} ${cause}.`, fix)]);
}
