import readline from 'node:readline/promises';
import { stripVTControlCharacters } from 'node:util';
import { notesOn, some } from '../../deploy/policy/messages';
import type { Round } from '../../deploy/policy/round';
import type { Operator } from '../../deploy/runner/deployment';
import { withoutEchoes, type Secrets } from '../../deploy/workspace/secrets';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { printableLines } from '../../diagnostics/printable';
import type { EngineProblem, Progress } from '../../engine/report';
import { colorsOf, printDiagnostics } from '../terminal';

export interface ConsoleSetup {
  readonly autoApprove: boolean;
  /** Where plans go. With `--json`, standard output holds the one document alone. */
  readonly plans: NodeJS.WriteStream;
  readonly secrets: Secrets;
  readonly signal: AbortSignal;
  readonly interrupt: () => void;
}

const PURPOSES: Readonly<Record<Round['kind'], string>> = {
  full: 'the full plan',
  targeted: 'only what the rest waits for',
  held: 'what the rest waits for, and the deletions that must come before it',
  moves: 'record the pending moves',
  teardown: 'destroy what uses an object that the next round deletes',
  destroy: 'destroy everything',
  refresh: 'record in the state what was changed outside the engine',
};
const ENDINGS: Readonly<Partial<Record<Round['kind'], string>>> = {
  full: 'Deployed.',
  destroy: 'Destroyed.',
  refresh: 'The state now records the drift.',
};
/** Rounds are targeted by design, and the loop sees to it that a full one follows. */
const EXPECTED_WARNINGS = new Set(['Resource targeting is in effect', 'Applied changes may be incomplete']);
const MOST_LIVE_LINES = 10;
const TICK_MS = 250;

/** Loaded on demand, since only a terminal needs it. */
const liveCode = (): typeof import('../live-lines') => require('../live-lines') as typeof import('../live-lines');

/** Live progress on a terminal, and plain lines anywhere else. Stacks take turns to show a plan and ask. */
export class ConsoleOperator implements Operator {
  private readonly isLive = process.stderr.isTTY && !process.env.CI;
  private readonly live = this.isLive ? liveCode().liveLines(process.stderr) : undefined;
  private readonly running = new Map<string, { text: string; since: number }>();
  private readonly ticker = this.isLive ? setInterval(() => this.draw(), TICK_MS).unref() : undefined;
  private turn: Promise<unknown> = Promise.resolve();
  /** What other stacks say while a question is open. */
  private backlog: (() => void)[] | undefined;
  /** The engine reports its steps in bursts, and each burst is written at once. */
  private readonly steps: string[] = [];

  constructor(private readonly setup: ConsoleSetup) {}

  busy(stack: string, activity: string, isDetail = false): void {
    if (this.isLive)
      this.running.set(stack, { text: `${stack}: ${activity}`, since: this.running.get(stack)?.since ?? Date.now() });
    else if (!isDetail) this.line(`${stack}: ${activity}`);
  }

  approve(stack: string, round: Round): Promise<boolean> {
    this.running.delete(stack);
    const answer = this.turn.then(() => {
      this.setup.signal.throwIfAborted();
      this.show(stack, round);
      return this.setup.autoApprove || this.ask(stack, round);
    });
    this.turn = answer.catch(() => undefined);
    return answer;
  }

  show(stack: string, round: Round): void {
    const { plans, secrets } = this.setup;
    const stage = round.stage === undefined ? '' : `, stage ${round.stage} of ${round.stages ?? round.stage}`;
    const waiting = round.waiting.flatMap(({ name, source, waitsFor, chain = [] }) => [
      `  ${name}${source ? ` (${source})` : ''} waits${waitsFor.length > 0 ? ` for ${some(waitsFor)}` : ''}`,
      ...chain.map((link) => `    ${link}`),
    ]);
    const notes = notesOn(round);
    const heading = colorsOf(plans).bold(printableLines(`Stack ${stack}${stage}: ${PURPOSES[round.kind]}`));
    const text = [
      '',
      heading,
      ...waiting.map(printableLines),
      '',
      withoutEchoes(round.plan.text),
      ...(notes.length > 0 ? ['', ...notes.map(printableLines)] : []),
      '',
      '',
    ].join('\n');
    this.emit(() => plans.write(secrets.hideIn(text)));
    this.warn(round.plan.problems);
    for (const warning of round.warnings) this.notice(stack, warning);
  }

  progress(stack: string, { kind, address, message }: Progress): void {
    const key = `${stack} ${address}`;
    if (this.isLive && kind === 'start') this.running.set(key, { text: `${stack}: ${message}`, since: Date.now() });
    if (kind === 'done' || kind === 'failed') this.running.delete(key);
    if (this.isLive && (kind === 'start' || kind === 'running')) return;
    if (this.steps.length === 0) queueMicrotask(() => this.line(this.steps.splice(0).join('\n')));
    this.steps.push(`${stack}: ${message}`);
  }

  applied(stack: string, round: Round, problems: readonly EngineProblem[]): void {
    const shown = new Set(round.plan.problems.map(({ summary }) => summary));
    this.warn(problems.filter(({ summary }) => !shown.has(summary)));
    this.notice(stack, ENDINGS[round.kind] ?? 'Round applied.');
  }

  notice(stack: string, notice: Diagnostic | string): void {
    for (const key of this.running.keys()) if (key === stack || key.startsWith(`${stack} `)) this.running.delete(key);
    if (typeof notice === 'string') this.line(`${stack}: ${notice}`);
    else this.emit(() => printDiagnostics([this.setup.secrets.hideInDiagnostic(notice)]));
  }

  line(text: string): void {
    this.emit(() => process.stderr.write(`${this.clean(text)}\n`));
  }

  warn(problems: readonly EngineProblem[]): void {
    for (const { severity, summary, text } of problems)
      if (severity === 'warning' && !EXPECTED_WARNINGS.has(summary)) this.line(`${text}\n`);
  }

  close(): void {
    clearInterval(this.ticker);
    this.live?.clear();
  }

  private async ask(stack: string, round: Round): Promise<boolean> {
    if (!process.stdin.isTTY) {
      const fix =
        round.kind === 'destroy'
          ? 'Run the command in a terminal, or pass --auto-approve.'
          : 'Pass --auto-approve, or save the round with `synth plan --out <file>` and apply it with `synth deploy --plan <file>`.';
      throw new StagecraftError([
        error(
          undefined,
          `The plan of "${stack}" needs approval, and there is no terminal to ask on. It was not applied.`,
          fix,
        ),
      ]);
    }
    const prompt = readline.createInterface({ input: process.stdin, output: process.stderr });
    prompt.on('SIGINT', this.setup.interrupt);
    const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
    this.backlog = [];
    try {
      const question = `${round.kind === 'destroy' ? 'Destroy' : 'Apply this plan to'} ${stack}? Type yes to go on: `;
      return /^y(es)?$/i.test(
        (await Promise.race([prompt.question(question, { signal: this.setup.signal }), closed])).trim(),
      );
    } finally {
      prompt.close();
      const { backlog } = this;
      this.backlog = undefined;
      for (const write of backlog) write();
    }
  }

  private emit(write: () => unknown): void {
    if (this.backlog) {
      this.backlog.push(write);
      return;
    }
    this.live?.clear();
    write();
  }

  private draw(): void {
    if (this.backlog || this.running.size === 0) return;
    // A terminal that was never given a size reports 0.
    const width = process.stderr.columns || 80;
    const lines = [...this.running.values()].map(
      ({ text, since }) => `${this.clean(text).slice(0, width - 8)} ${Math.floor((Date.now() - since) / 1000)}s`,
    );
    const more = lines.length - MOST_LIVE_LINES;
    this.live?.([...lines.slice(0, MOST_LIVE_LINES), ...(more > 0 ? [`and ${more} more`] : [])].join('\n'));
  }

  private clean(text: string): string {
    return printableLines(this.setup.secrets.hideIn(stripVTControlCharacters(text)));
  }
}
