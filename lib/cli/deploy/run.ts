import { Session } from '../../deploy/runner/session';
import { FolderLock } from '../../deploy/workspace/folder-lock';
import { existingFolder, unitsIn } from '../../deploy/workspace/folder-unit';
import type { Outcome } from '../../deploy/workspace/order';
import { Secrets } from '../../deploy/workspace/secrets';
import { StackUnit } from '../../deploy/workspace/stack-unit';
import { StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { projectDirectory } from '../../diagnostics/project';
import { findEngine } from '../../engine/engine';
import { splitFlag } from '../../engine/flags';
import type { HandedAssembly } from '../../manifest/assembly';
import { givenVariables } from '../options';
import { ReportedFailure } from '../reported-failure';
import { colorsOf, printDiagnostics, printJson } from '../terminal';
import { ConsoleOperator } from './console';
import { diagnoseOutcome, INTERRUPTED } from './failures';
import type { EngineOptions } from './options';

export interface Context {
  readonly session: Session;
  readonly console: ConsoleOperator;
  readonly assembly: HandedAssembly | undefined;
}

export interface Report {
  readonly outcome: Outcome;
  /** For `--json`. It is printed after a failure too, with the errors added. */
  readonly document: object;
  readonly text: string;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const DEFAULT_CONCURRENCY = 4;

/** Finds the engine, locks the folder and synthesizes. Then runs `work`, and prints its report and its failures. */
export async function runWithEngine(
  options: EngineOptions,
  work: (context: Context) => Promise<Report>,
  wantsColor = true,
): Promise<void> {
  // Other users of the machine can read this process's arguments, which may hold a secret.
  if (options.var ?? options.planArgs) process.title = 'synth';
  const stop = new AbortController();
  const { signal } = stop;
  const secrets = new Secrets();
  const plans = options.json ? process.stderr : process.stdout;
  const interrupt = (): void => {
    console.line(
      signal.aborted
        ? 'Still waiting for the engine, which must save its state.'
        : 'Stopping. The engine finishes what it has started.',
    );
    stop.abort();
  };
  const console = new ConsoleOperator({ autoApprove: options.autoApprove ?? false, plans, secrets, signal, interrupt });
  for (const name of SIGNALS) process.on(name, interrupt);

  let lock: FolderLock | undefined;
  try {
    const onWait = (reason: string): void => console.line(`Waiting: ${reason}.`);
    const folder = options.dir === undefined ? undefined : existingFolder(options.dir);
    const engine = await findEngine(options.engine, folder ?? projectDirectory());
    const existing = folder === undefined ? [] : unitsIn(folder, engine);
    lock = await FolderLock.acquire(folder ?? projectDirectory(), {
      signal,
      timeoutMs: (options.lockTimeout ?? 0) * 1000,
      onWait,
    });
    const assembly = folder === undefined ? await synthesizeApp(options) : undefined;
    printDiagnostics(assembly?.warnings ?? []);
    // The loop must know of a replacement, or it would ask for it again in every round.
    const { own: replacements, others: planArgs } = splitFlag(options.planArgs ?? [], 'replace');
    const session = new Session({
      engine,
      units: assembly?.manifest.stacks.map((stack) => new StackUnit(stack, assembly.directory, engine)) ?? existing,
      lock,
      operator: console,
      secrets,
      signal,
      ...givenVariables(options),
      replace: [...(options.replace ?? []), ...replacements.map((flag) => flag.slice('-replace='.length))],
      dependents: options.dependents,
      backendConfig: options.backendConfig ?? [],
      upgrade: options.upgrade ?? false,
      planArgs,
      lockTimeout: options.lockTimeout === undefined ? undefined : `${options.lockTimeout}s`,
      color: wantsColor && colorsOf(plans).isColorSupported,
      listsChanges: options.listsChanges,
      concurrency: options.concurrency ?? DEFAULT_CONCURRENCY,
    });
    const report = await work({ session, console, assembly });
    console.close();
    finish(report, diagnoseOutcome(report.outcome, secrets), options, secrets);
  } catch (thrown) {
    throw thrown instanceof Error && thrown.name === 'AbortError' ? new StagecraftError([INTERRUPTED]) : thrown;
  } finally {
    console.close();
    lock?.release();
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

function synthesizeApp(options: EngineOptions): Promise<HandedAssembly> {
  // Loaded on demand, since a plain root has no app.
  return (require('../app/synthesize') as typeof import('../app/synthesize')).synthesize(options);
}

function finish(
  { document, text }: Report,
  diagnostics: readonly Diagnostic[],
  { json }: EngineOptions,
  secrets: Secrets,
): void {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const hidden = (_: string, value: unknown): unknown => (typeof value === 'string' ? secrets.hideIn(value) : value);
  if (json) printJson({ ...document, ...(errors.length > 0 && { errors }) }, hidden);
  else if (text) process.stdout.write(`${secrets.hideIn(text)}\n`);
  printDiagnostics(diagnostics);
  if (errors.length > 0) throw new ReportedFailure();
}
