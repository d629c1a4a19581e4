import { split } from 'shlex';
import { Session } from '../../deploy/runner/session';
import { FolderLock } from '../../deploy/workspace/folder-lock';
import { existingFolder, unitsIn } from '../../deploy/workspace/folder-unit';
import { inOrder, type Outcome } from '../../deploy/workspace/order';
import { Secrets } from '../../deploy/workspace/secrets';
import { StackUnit } from '../../deploy/workspace/stack-unit';
import type { Unit } from '../../deploy/workspace/unit';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { projectDirectory } from '../../diagnostics/project';
import { findEngine } from '../../engine/engine';
import { stringifyExact } from '../../manifest/exact-json';
import { splitFlag } from '../../engine/flags';
import { CTRL_C } from '../../engine/process';
import type { HandedAssembly } from '../../manifest/assembly';
import { givenVariables } from '../options';
import { ReportedFailure } from '../reported-failure';
import { colorsOf, printDiagnostics, printResult } from '../terminal';
import { commandLine } from './command-line';
import { ConsoleOperator } from './console';
import { diagnose, diagnoseOutcome } from './failures';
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
  /** The part of the document that must be exact, so that nothing is hidden in it any more. */
  readonly outputs?: object;
  /** With no secret in it, unless the user asked for one. */
  readonly text: string;
  /** The text gets no line end. */
  readonly isRaw?: boolean;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const DEFAULT_CONCURRENCY = 4;

/** Finds the engine, locks the folder and synthesizes. Then runs `work`, and prints its report and its failures. */
export async function runWithEngine(
  options: EngineOptions,
  work: (context: Context) => Promise<Report>,
  wantsColor = true,
): Promise<void> {
  const stop = new AbortController();
  const { signal } = stop;
  const secrets = new Secrets();
  const plans = options.json ? process.stderr : process.stdout;
  const interrupt = (name?: NodeJS.Signals): void => {
    console.line(
      signal.aborted
        ? 'Still waiting for the engine, which must save its state.'
        : 'Stopping. The engine finishes what it has started.',
    );
    stop.abort(name === 'SIGINT' ? CTRL_C : undefined);
  };
  const console = new ConsoleOperator({ autoApprove: options.autoApprove ?? false, plans, secrets, signal, interrupt });
  for (const name of SIGNALS) process.on(name, interrupt);

  let lock: FolderLock | undefined;
  let session: Session | undefined;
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
    const assembly = folder === undefined ? await app().synthesize({ ...options, tellsReads: true }) : undefined;
    printDiagnostics(assembly?.warnings ?? []);
    // The loop must know of a replacement, or it would ask for it again in every round.
    const { own: replacements, others: planArgs } = splitFlag(options.planArgs ?? [], 'replace');
    const units =
      assembly?.manifest.stacks.map((stack) => new StackUnit(stack, assembly.directory, engine)) ?? existing;
    const started: Session = new Session({
      engine,
      units,
      inputs: assembly ? app().inputsOf(options, assembly) : [],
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
      ambientPlanArgs: ambientArgs('plan'),
      ambientInitArgs: ambientArgs('init'),
      lockTimeout: options.lockTimeout === undefined ? undefined : `${options.lockTimeout}s`,
      color: wantsColor && colorsOf(plans).isColorSupported,
      listsChanges: options.listsChanges,
      concurrency: options.concurrency ?? DEFAULT_CONCURRENCY,
      commandLine: (words, engineArgs) => commandLine(options, started, words, engineArgs),
    });
    session = started;
    const report = await work({ session, console, assembly });
    console.close();
    finish(report, await diagnoseOutcome(report.outcome, session), options, session);
  } catch (thrown) {
    throw new StagecraftError((await diagnose(thrown, session)).map((one) => secrets.hideInDiagnostic(one)));
  } finally {
    console.close();
    session?.close();
    lock?.release();
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

/** For a command that works on one unit, and has a line or two to say. */
export async function reportOn(unit: Unit, work: () => Promise<string>): Promise<Report> {
  const ended = { text: '' };
  const outcome = await inOrder(
    [unit],
    () => false,
    1,
    async () => {
      ended.text = await work();
    },
  );
  return { outcome, document: {}, text: ended.text };
}

/** Loaded on demand, since a plain root has no app. */
const app = (): typeof import('../app/synthesize') =>
  require('../app/synthesize') as typeof import('../app/synthesize');

/** What the environment adds to the arguments of one of the engine's commands. */
function ambientArgs(command: string): string[] {
  return ['TF_CLI_ARGS', `TF_CLI_ARGS_${command}`].flatMap((name) => {
    try {
      return split(process.env[name] ?? '');
    } catch {
      throw new StagecraftError([
        error(
          name,
          'This environment variable has a quotation mark that is never closed.',
          'Add the closing quotation mark, or unset the variable.',
        ),
      ]);
    }
  });
}

function finish(report: Report, diagnostics: readonly Diagnostic[], { json }: EngineOptions, session: Session): void {
  const { secrets } = session.setup;
  const { document, outputs, text, isRaw } = report;
  const hidden = diagnostics.map((diagnostic) => secrets.hideInDiagnostic(diagnostic));
  const errors = hidden.filter(({ severity }) => severity === 'error');
  const warnings = session.warnings.map((diagnostic) => secrets.hideInDiagnostic(diagnostic));
  const problems = { ...(warnings.length > 0 && { warnings }), ...(errors.length > 0 && { errors }) };
  if (json) printResult(stringifyExact({ ...secrets.hideInDocument(document), ...outputs, ...problems }, 2));
  else if (text) process.stdout.write(isRaw ? text : `${text}\n`);
  printDiagnostics(hidden);
  if (errors.length > 0) throw new ReportedFailure();
}
