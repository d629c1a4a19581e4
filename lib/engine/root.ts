import fs from 'node:fs';
import path from 'node:path';
import { isOlder, type Engine } from './engine';
import { EventLog } from './events';
import { splitFlag, withoutSelection } from './flags';
import { readPlanDetail, type PlanDetail } from './plan-json';
import { isProgress, onlyAdditionsIn, splitProblems, type Additions } from './plan-text';
import { runToEnd, type Finished } from './process';
import { errorsOf, type ApplyReport, type EngineProblem, type Outputs, type PlanReport, type Progress } from './report';

export interface RootSetup {
  readonly engine: Engine;
  readonly directory: string;
  /** A folder for saved plans that only this user can read. */
  readonly scratch: string;
  /** For every `plan`, such as `-var-file`. They must hold no secret. */
  readonly planArgs?: readonly string[];
  /** How long to wait for the state's lock, such as `30s`. */
  readonly lockTimeout?: string | undefined;
  /** Whether the plan's text has colours. */
  readonly color?: boolean;
  readonly signal?: AbortSignal;
  /** Called with the id of each process of the engine. */
  readonly onStart?: (pid: number) => void;
  /** Called, at most once, if the engine asks for `init`. The command is then run again. */
  readonly initialise?: () => Promise<void>;
  /** Delays a command that must not run beside those of another root. */
  readonly inTurn?: (command: string, start: () => Promise<Finished>) => Promise<Finished>;
  /** Called with each progress line of a plan. */
  readonly onRefresh?: (line: string) => void;
}

export interface PlanRequest {
  readonly targets?: readonly string[];
  readonly replace?: readonly string[];
  readonly mode?: 'destroy' | 'refresh-only';
  readonly refresh?: boolean;
  /** Gives exact problems and no `text`. */
  readonly json?: boolean;
}

/** A folder that stands in for the root while the engine plans. The saved plan is applied in the root itself. */
export interface StandIn {
  readonly directory: string;
  readonly dataDirectory: string;
}

/** What `plan` itself tells. Its changes are in its JSON. */
export interface PlanOutcome extends Omit<PlanReport, 'changes'> {
  /** A plan that fails early is not saved. */
  readonly isSaved: boolean;
  readonly additions: Additions | undefined;
}

interface RunOptions {
  readonly onLine?: ((line: string) => void) | undefined;
  readonly env?: NodeJS.ProcessEnv | undefined;
  readonly standIn?: StandIn | undefined;
  /** Also after an interrupt. */
  readonly mustRun?: boolean;
}

/** The engine failed at a step that has no other outcome than to stop. */
export class EngineFailure extends Error {
  override readonly name = 'EngineFailure';

  constructor(readonly problems: readonly EngineProblem[]) {
    super(problems.map((problem) => problem.text).join('\n\n'));
  }
}

const EXIT_WITH_CHANGES = 2;
const ASKS_FOR_INIT = /\b(?:tofu|terraform)[\s│]+init\b/;
const ENVIRONMENT = { TF_IN_AUTOMATION: '1', TF_INPUT: '0' };

/** One folder of configuration, and the engine's commands on it. Each method starts the engine at most once. */
export class EngineRoot {
  private plans = 0;
  private isInitialised = false;

  constructor(readonly setup: RootSetup) {}

  async init(args: readonly string[] = []): Promise<void> {
    this.isInitialised = true;
    await this.succeed(['init', '-input=false', '-no-color', ...this.staticVariables(), ...args]);
  }

  async plan(
    { targets = [], replace = [], mode, refresh = true, json }: PlanRequest = {},
    standIn?: StandIn,
  ): Promise<PlanOutcome> {
    const { scratch, planArgs = [], color, onRefresh } = this.setup;
    const file = path.join(fs.mkdtempSync(path.join(scratch, 'plan-')), `${++this.plans}.tfplan`);
    // The user's selection is for the full plan. In an early round it would bring back the count that waits.
    const { args, env } =
      targets.length > 0 ? withoutSelection({ args: planArgs, env: process.env }) : { args: planArgs };
    const log = new EventLog();
    const finished = await this.run(
      [
        ...['plan', '-input=false', '-detailed-exitcode', `-out=${file}`, ...this.locking()],
        ...(json ? ['-json'] : color ? [] : ['-no-color']),
        ...(mode ? [`-${mode}`] : []),
        ...(refresh ? [] : ['-refresh=false']),
        ...targets.map((address) => `-target=${address}`),
        ...replace.map((address) => `-replace=${address}`),
        ...args,
      ],
      {
        env,
        standIn,
        onLine: json
          ? (line): void => log.read(line)
          : onRefresh && ((line): unknown => isProgress(line) && onRefresh(line)),
      },
    );
    const isSaved = fs.existsSync(file);
    if (isSaved) fs.chmodSync(file, 0o600);
    const { text, problems: warnings } = splitProblems(json ? '' : finished.stdout, 'warnings');
    const succeeded = finished.exitCode === 0 || (finished.exitCode === EXIT_WITH_CHANGES && isSaved);
    return {
      file,
      isSaved,
      succeeded,
      hasChanges: finished.exitCode !== 0,
      additions: json ? undefined : onlyAdditionsIn(finished.stdout),
      problems: withErrors([...warnings, ...log.problems], succeeded, finished),
      text,
    };
  }

  async detailOf({ file }: Pick<PlanReport, 'file'>): Promise<PlanDetail> {
    return readPlanDetail(await this.succeed(['show', '-json', ...this.staticVariables(), file]));
  }

  /** Also after an interrupt, since it ends a round that was applied. */
  async taint(address: string): Promise<void> {
    await this.succeed(
      ['taint', '-no-color', '-allow-missing', ...this.locking(), ...this.staticVariables(), address],
      {
        mustRun: true,
      },
    );
  }

  async apply({ file }: Pick<PlanReport, 'file'>, onProgress?: (progress: Progress) => void): Promise<ApplyReport> {
    const log = new EventLog(onProgress);
    const finished = await this.run(
      ['apply', '-input=false', '-json', ...this.locking(), ...this.variablesAgain(), file],
      { onLine: (line) => log.read(line) },
    );
    const succeeded = finished.exitCode === 0;
    const { completed, failed, outputs, problems } = log;
    return { succeeded, completed, failed, outputs, problems: withErrors(problems, succeeded, finished) };
  }

  /** With the values of sensitive outputs. */
  async outputs(): Promise<Outputs> {
    const text = await this.succeed(['output', '-json', '-no-color', ...this.staticVariables()]);
    return JSON.parse(text.slice(text.search(/^\{/m))) as Outputs;
  }

  /** The raw state, secrets included, or undefined if there is none yet. */
  async state(): Promise<unknown> {
    const text = await this.succeed(['state', 'pull', ...this.staticVariables()]);
    const start = text.search(/^\{/m);
    return start < 0 ? undefined : JSON.parse(text.slice(start));
  }

  /** The standard output of any other command. */
  async succeed(args: readonly string[], options?: RunOptions): Promise<string> {
    const finished = await this.run(args, options);
    if (finished.exitCode === 0) return finished.stdout;
    this.setup.signal?.throwIfAborted();
    throw new EngineFailure(withErrors([], false, finished).filter((problem) => problem.severity === 'error'));
  }

  /** Newer engines read the variable files and the environment again at apply, and refuse values that differ from the plan's. */
  private variablesAgain(): string[] {
    const { engine, planArgs = [] } = this.setup;
    if (isOlder(engine.version, engine.name === 'OpenTofu' ? '1.11' : '1.10')) return [];
    return splitFlag(planArgs, 'var|var-file').own;
  }

  /** OpenTofu may need them at any command, for the encryption of its state and its plans. */
  private staticVariables(): string[] {
    const { engine, planArgs = [] } = this.setup;
    return engine.name === 'OpenTofu' ? splitFlag(planArgs, 'var|var-file').own : [];
  }

  private locking(): string[] {
    return this.setup.lockTimeout ? [`-lock-timeout=${this.setup.lockTimeout}`] : [];
  }

  private async run(args: readonly string[], options: RunOptions = {}): Promise<Finished> {
    const { onLine, env, standIn, mustRun } = options;
    const { engine, directory, signal, onStart, initialise, inTurn } = this.setup;
    const [command = ''] = args;
    const start = (): Promise<Finished> =>
      runToEnd({
        program: engine.path,
        // With `-chdir`, `path.cwd` stays the root's own folder.
        args: standIn ? [`-chdir=${standIn.directory}`, ...args] : args,
        directory,
        env: { ...ENVIRONMENT, ...env, ...(standIn && { TF_DATA_DIR: standIn.dataDirectory }) },
        signal: mustRun ? undefined : signal,
        onStart,
        onLine,
      });
    const finished = await (inTurn ? inTurn(command, start) : start());
    if (finished.exitCode !== 1 || standIn || this.isInitialised || !initialise || !ASKS_FOR_INIT.test(finished.stderr))
      return finished;
    await initialise();
    return this.run(args, options);
  }
}

/** Adds what is on standard error. A failure always has at least one error, even if the engine crashed. */
function withErrors(
  problems: readonly EngineProblem[],
  succeeded: boolean,
  { stderr, exitCode }: Finished,
): EngineProblem[] {
  const all = [...problems, ...splitProblems(stderr).problems];
  if (succeeded || errorsOf({ problems: all }).length > 0) return all;
  const summary = exitCode === undefined ? 'The engine was killed' : `The engine exited with code ${exitCode}`;
  return [...all, { severity: 'error', summary, detail: stderr, text: `Error: ${summary}\n\n${stderr}`.trim() }];
}
