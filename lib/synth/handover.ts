import fs from 'node:fs';
import path from 'node:path';
import type { Diagnostic } from '../diagnostics/diagnostic';
import type { HandedAssembly } from '../manifest/assembly';

/**
 * Names a private folder in which the app leaves its result for the command line.
 * A folder, because a pipe would not survive a shell command such as `npx tsx main.ts`.
 */
export const HANDOVER_VARIABLE = 'STAGECRAFT_HANDOVER';
/** Set by the app, so that the programs which it starts itself print their errors as usual. */
export const INSIDE_APP_VARIABLE = 'STAGECRAFT_INSIDE_APP';
/** Set by the command line when the assembly must come with previews. */
export const PREVIEW_VARIABLE = 'STAGECRAFT_PREVIEW';
/** Set by the command line when it must come with explanations and the graph. */
export const INSIGHT_VARIABLE = 'STAGECRAFT_INSIGHT';
/** With it, names a private file that holds the `--var` and `--var-file` of `explain`. */
export const GIVEN_VARIABLE = 'STAGECRAFT_GIVEN';
/** Names a private file that holds the flags of `simulate`, when the assembly must come with its result. */
export const SIMULATE_VARIABLE = 'STAGECRAFT_SIMULATE';
/** Set by the command line when it must be told which environment variables the app reads. */
export const READS_VARIABLE = 'STAGECRAFT_READS';
/** The key of the symbol that names the method with which an `App` gives its program. */
export const PROGRAM_OF_APP = 'stagecraft.program';
/** Set to anything to see the stack trace of a failure. */
export const DEBUG_VARIABLE = 'STAGECRAFT_DEBUG';
/** The loader's own frames fill the default ten before the line of a failed import is reached. */
export const FRAMES_REPORTED = 50;

const ASSEMBLY_FILE = 'assembly.json';
const FAILURE_FILE = 'failure.json';

/** What ended the app, as plain data. */
export type Failure =
  | { readonly kind: 'diagnostics'; readonly diagnostics: readonly Diagnostic[]; readonly stack: string }
  | { readonly kind: 'value'; readonly text: string }
  | ThrownError;

export interface ThrownError {
  readonly kind: 'error';
  readonly name: string;
  readonly message: string;
  readonly code?: string;
  readonly source?: string;
  readonly stack: string;
}

type AssemblyIndex = Omit<HandedAssembly, 'configurations'> & { readonly stackNames: readonly string[] };

export function handOverAssembly(folder: string, { configurations, ...rest }: HandedAssembly): void {
  // Each text has a file of its own, so that it is never escaped into a second, larger string.
  [...configurations.values()].forEach((text, index) => {
    fs.writeFileSync(configurationFile(folder, index), text);
  });
  const index: AssemblyIndex = { ...rest, stackNames: [...configurations.keys()] };
  fs.writeFileSync(path.join(folder, ASSEMBLY_FILE), JSON.stringify(index));
}

export function receiveAssembly(folder: string): HandedAssembly | undefined {
  const index = readIfPresent(path.join(folder, ASSEMBLY_FILE)) as AssemblyIndex | undefined;
  if (!index) return undefined;
  const { stackNames, ...rest } = index;
  const texts = stackNames.map((name, at) => [name, fs.readFileSync(configurationFile(folder, at), 'utf8')] as const);
  return { ...rest, configurations: new Map(texts) };
}

export function handOverFailure(folder: string, failure: Failure): void {
  fs.writeFileSync(path.join(folder, FAILURE_FILE), JSON.stringify(failure));
}

export function receiveFailure(folder: string): Failure | undefined {
  return readIfPresent(path.join(folder, FAILURE_FILE)) as Failure | undefined;
}

function configurationFile(folder: string, index: number): string {
  return path.join(folder, `${index}.tf.json`);
}

function readIfPresent(file: string): unknown {
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
}
