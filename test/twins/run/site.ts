import fs from 'node:fs';
import path from 'node:path';
import { scratchDirectory } from '../../support/engines';
import { REPOSITORY, SYNTH } from '../../support/project';
import { isApp, type Program } from '../model/program';
import type { Mishap } from '../model/series';
import { engineFolderOf, printProgram, stateFileOf } from '../print/print';
import { Folder } from './folder';
import { readOrEmpty, runInto } from './process';
import { Recorder } from './recorder';
import type { Recording } from './recording';
import { applyWrittenOut, runTwin, type Twin } from './twin';

const SAVED_ROUND = 'round.plan';

export interface Staged extends Recording {
  /** The arguments of each run of `synth`, without the engine. */
  commands: string[][];
  engineCalls: number;
  /** A round was applied by a later run of `synth` than the one before it. */
  wasResumed: boolean;
  changedFiles: string[];
  /** What the bare engine still plans for the real configuration, after a deploy that succeeded. */
  pending: string | undefined;
}

export interface Setup {
  /** The path of the engine. */
  engine: string;
  /** Puts the bare engine in the place of `synth`. Any difference is then a fault of this test. */
  isSanityRun?: boolean;
}

/** The folders of one series: the user's project, and that of its twin. */
export class Site {
  private readonly directory = scratchDirectory();
  private readonly project = new Folder(path.join(this.directory, 'project'));
  private readonly twinFolder = new Folder(path.join(this.directory, 'twin'));
  private readonly recorder: Recorder;
  private readonly stateFile: string;

  constructor(
    private readonly setup: Setup,
    first: Program,
  ) {
    this.stateFile = stateFileOf(first);
    this.recorder = new Recorder(this.directory, setup.engine, this.project.pathOf(this.stateFile));
    if (!isApp(first.form)) return;
    fs.mkdirSync(this.project.pathOf('node_modules'));
    fs.symlinkSync(REPOSITORY, this.project.pathOf('node_modules/stagecraft'), 'junction');
  }

  twin(program: Program, state: string) {
    return runTwin(this.twinFolder, this.setup.engine, program, state);
  }

  /** The twin of a program that has the same keys as that of `twin`. */
  twinLike(twin: Twin, program: Program, state: string) {
    return applyWrittenOut(this.twinFolder, this.setup.engine, program, state, twin.created);
  }

  async deploy(program: Program, state: string, twin: Twin, mishap?: Mishap): Promise<Staged> {
    this.project.write(printProgram(program));
    this.project.writeState(this.stateFile, state);
    this.recorder.reset();
    const run = await (this.setup.isSanityRun ? this.imitate(program, state, twin) : this.runSynth(program, mishap));
    const changedFiles = this.project.changedFiles();
    return { ...run, changedFiles, pending: run.exitCode === 0 ? await this.pendingChanges(program) : undefined };
  }

  remove() {
    fs.rmSync(this.directory, { recursive: true, force: true });
  }

  private async runSynth(program: Program, mishap: Mishap | undefined) {
    const { recorder } = this;
    const commands: string[][] = [];
    const synth = (...words: string[]) => {
      const args = [...words, ...(isApp(program.form) ? ['--no-check'] : ['--dir', '.'])];
      commands.push(args);
      fs.appendFileSync(recorder.log, `@@ synth ${args.join(' ')}\n`);
      return this.synth([...args, '--engine', recorder.script]);
    };

    let exitCode = 0;
    for (let left = mishap?.kind === 'saved rounds' ? mishap.rounds : 0; left > 0 && exitCode === 0; left--) {
      exitCode = await synth('plan', '--out', SAVED_ROUND);
      if (exitCode !== 0 || !fs.existsSync(this.project.pathOf(SAVED_ROUND))) break;
      exitCode = await synth('deploy', '--plan', SAVED_ROUND);
    }
    fs.rmSync(this.project.pathOf(SAVED_ROUND), { force: true });

    if (mishap?.kind === 'stop') recorder.stopAfter(mishap.rounds);
    if (exitCode === 0) exitCode = await synth('deploy', '--auto-approve');
    const wasStopped = recorder.resume();
    if (wasStopped && exitCode !== 0) exitCode = await synth('deploy', '--auto-approve');

    const { log, applies, calls } = recorder.read();
    const wasResumed = wasStopped || (mishap?.kind === 'saved rounds' && applies.length > 1);
    return {
      exitCode,
      applies,
      log,
      commands,
      engineCalls: calls,
      wasResumed,
      state: this.project.read(this.stateFile),
    };
  }

  private async imitate(program: Program, before: string, twin: Twin) {
    const { exitCode, applies, state, log } = await this.twinLike(twin, program, before);
    this.project.writeState(this.stateFile, state);
    if (isApp(program.form) && (await this.synth(['--no-check'])) !== 0)
      throw new Error(`The app does not synthesize:\n${readOrEmpty(this.recorder.log)}`);
    return { exitCode, applies, state, log, commands: [], engineCalls: 1, wasResumed: false };
  }

  private synth(args: string[]) {
    return runInto(this.recorder.log, this.project.directory, process.execPath, [SYNTH, ...args]);
  }

  private async pendingChanges(program: Program) {
    const args = ['plan', '-detailed-exitcode', '-input=false', '-no-color'];
    const { exitCode, output } = await this.project.runEngine(this.setup.engine, args, engineFolderOf(program));
    return exitCode === 0 ? undefined : output;
  }
}
