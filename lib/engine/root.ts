import fs from 'node:fs';
import path from 'node:path';
import { splitCommand, takesVariables, takesVariablesWithSavedPlan } from './commands';
import type { Engine } from './engine';
import { EventLog } from './events';
import { parseExact } from '../manifest/exact-json';
import { splitFlag, withoutSelection } from './flags';
import { readPlanDetail, type PlanDetail } from './plan-json';
import { isProgress, onlyAdditionsIn, splitProblems, type Additions } from './plan-text';
import { runAttached, runToEnd, type Finished } from './process';
import {
  errorsOf,
  isMissingWorkspace,
  type ApplyReport,
  type EngineProblem,
  type Outputs,
  type PlanReport,
  type Progress,
} from './report';

export interface RootSetup {
  readonly engine: Engine;
  readonly directory: string;
  /** A folder for saved plans that only this user can read. */
  readonly scratch: string;
  /** Where `init` keeps the backend's settings, the providers and the modules, if not in the engine's own place. */
  readonly dataDirectory?: string | undefined;
  /** For every command. */
  readonly env?: NodeJS.ProcessEnv;
  /** For every `plan`. The variables among them go to each command that takes variables. They must hold no secret. */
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
  /** With false, it takes no lock. Such a plan is only for reading. */
  readonly lock?: boolean;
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

  constructor(
    readonly problems: readonly EngineProblem[],
    /** Where the engine ran. */
    readonly directory?: string,
  ) {
    super(problems.map((problem) => problem.text).join('\n\n'));
  }
}

export const lacksWorkspace = (thrown: unknown): boolean =>
  thrown instanceof EngineFailure && thrown.problems.some(isMissingWorkspace);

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
    await this.succeed(['init', '-input=false', '-no-color', ...this.locking(), ...args]);
  }

  /** With no backend. `dataDirectory` is undefined for the engine's own choice. */
  async installModules(dataDirectory: string | undefined, upgrade: boolean): Promise<void> {
    const env = { TF_DATA_DIR: dataDirectory ?? process.env.TF_DATA_DIR };
    this.isInitialised = true;
    await this.succeed(['get', '-no-color', ...(upgrade ? ['-update'] : [])], { env });
  }

  /** Whether a hosted service would run the plan. The engine refuses this one before it starts a run there. */
  async plansRemotely(): Promise<boolean> {
    const probe = ['-parallelism=9', '-refresh=false', '-lock=false', '-target=terraform_data.stagecraft_none'];
    const { stdout, stderr } = await this.run(this.withVariables(['plan', '-input=false', '-no-color', ...probe]), {
      env: { TF_CLI_ARGS_plan: '' },
    });
    return /^Error: .*currently not supported/m.test(stderr) || /^Running plan in /m.test(stdout);
  }

  async plan(
    { targets = [], replace = [], mode, refresh = true, lock = true, json }: PlanRequest = {},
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
        ...['plan', '-input=false', '-detailed-exitcode', `-out=${file}`, ...(lock ? this.locking() : ['-lock=false'])],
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
    return readPlanDetail(await this.succeed(['show', '-json', file]));
  }

  /** Also after an interrupt, since it ends a round that was applied. */
  async taint(address: string): Promise<void> {
    await this.succeed(['taint', '-no-color', '-allow-missing', ...this.locking(), address], { mustRun: true });
  }

  async apply({ file }: Pick<PlanReport, 'file'>, onProgress?: (progress: Progress) => void): Promise<ApplyReport> {
    const log = new EventLog(onProgress);
    const variables = takesVariablesWithSavedPlan(this.setup.engine) ? this.variables() : [];
    // A saved plan does not record it.
    const parallelism = splitFlag(this.setup.planArgs ?? [], 'parallelism').own;
    const finished = await this.run(
      ['apply', '-input=false', '-json', ...this.locking(), ...parallelism, ...variables, file],
      { onLine: (line) => log.read(line) },
    );
    const succeeded = finished.exitCode === 0;
    const { completed, failed, deletedIds, dumpedState, outputs } = log;
    const problems = withErrors(log.problems, succeeded, finished);
    return { succeeded, completed, failed, deletedIds, dumpedState, outputs, problems };
  }

  /** With the values of sensitive outputs. */
  async outputs(): Promise<Outputs> {
    const text = await this.succeed(['output', '-json', '-no-color']);
    return parseExact(text.slice(text.search(/^\{/m))) as Outputs;
  }

  /** The text of the state, decrypted and with its secrets. It is empty if there is no state yet. */
  async state(): Promise<string> {
    const output = await this.succeed(['state', 'pull', '-no-color']);
    const start = output.search(/^\{/m);
    return start < 0 ? splitProblems(output, 'warnings').text : output.slice(start);
  }

  /** The engine refuses a file of another lineage than the state's, or with an older serial. */
  async pushState(file: string): Promise<void> {
    await this.succeed(['state', 'push', '-no-color', ...this.locking(), file], { mustRun: true });
  }

  /** Runs a command of the user's on this process's own streams, and gives its exit code. */
  attach(args: readonly string[], withVariables: boolean): Promise<number> {
    const { engine, directory, signal, onStart } = this.setup;
    const all = withVariables ? this.withVariables(args) : args;
    return runAttached({ program: engine.path, args: all, directory, env: this.environment(), signal, onStart });
  }

  /** The standard output of any other command. */
  async succeed(args: readonly string[], options?: RunOptions): Promise<string> {
    const finished = await this.run(this.withVariables(args), options);
    if (finished.exitCode === 0) return finished.stdout;
    this.setup.signal?.throwIfAborted();
    throw new EngineFailure(errorsOf({ problems: withErrors([], false, finished) }), this.setup.directory);
  }

  private withVariables(args: readonly string[]): readonly string[] {
    const { command, rest } = splitCommand(args);
    return takesVariables(this.setup.engine, command) ? [...command.split(' '), ...this.variables(), ...rest] : args;
  }

  private variables(): string[] {
    return splitFlag(this.setup.planArgs ?? [], 'var|var-file').own;
  }

  private environment(): NodeJS.ProcessEnv {
    const { env, dataDirectory } = this.setup;
    return { ...env, ...(dataDirectory && { TF_DATA_DIR: dataDirectory }) };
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
        env: { ...ENVIRONMENT, ...this.environment(), ...env, ...(standIn && { TF_DATA_DIR: standIn.dataDirectory }) },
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
