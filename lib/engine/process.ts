import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { StringDecoder } from 'node:string_decoder';

const POLL_MS = 40;
/** The reason of an abort that SIGINT caused. */
export const CTRL_C = new DOMException('Interrupted.', 'AbortError');

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  readonly directory: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Sends the engine one interrupt, however often the user asks. A second would make it abandon its state. */
  readonly signal?: AbortSignal | undefined;
  readonly onStart?: ((pid: number) => void) | undefined;
  /** Each line of standard output, as it is written. */
  readonly onLine?: ((line: string) => void) | undefined;
}

export interface Finished {
  /** Undefined if a signal ended it. */
  readonly exitCode: number | undefined;
  readonly stdout: string;
  readonly stderr: string;
}

/**
 * Runs the engine so that nothing that happens to this process can make it lose its state. It writes to files, since
 * a closed pipe would kill it, and has a process group of its own, so that a terminal's Ctrl-C does not reach it too.
 */
export async function runToEnd({ program, args, directory, env, signal, onStart, onLine }: Command): Promise<Finished> {
  signal?.throwIfAborted();
  const [stdout, stderr] = [new Spool(onLine), new Spool()];
  const child = spawn(program, args, {
    cwd: directory,
    env: { ...process.env, ...env },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', stdout.descriptor, stderr.descriptor],
  });
  const interrupt = (): boolean => interruptEngine(child);
  signal?.addEventListener('abort', interrupt, { once: true });
  const poll = setInterval(() => stdout.read(), POLL_MS);
  try {
    if (child.pid !== undefined) onStart?.(child.pid);
    const [exitCode] = (await once(child, 'exit')) as [number | null];
    return { exitCode: exitCode ?? undefined, stdout: stdout.read(), stderr: stderr.read() };
  } finally {
    clearInterval(poll);
    signal?.removeEventListener('abort', interrupt);
    for (const spool of [stdout, stderr]) fs.closeSync(spool.descriptor);
  }
}

/** Runs the engine on this process's own streams. The exit code after a signal is the one that a shell reports. */
export async function runAttached({ program, args, directory, env, signal, onStart }: Command): Promise<number> {
  signal?.throwIfAborted();
  // To ask a question the engine must share the terminal, whose Ctrl-C then reaches it with no help.
  const sharesTerminal = process.stdin.isTTY;
  const child = spawn(program, args, {
    cwd: directory,
    env: { ...process.env, ...env },
    detached: !sharesTerminal,
    stdio: 'inherit',
  });
  const interrupt = (): boolean => !(sharesTerminal && signal?.reason === CTRL_C) && interruptEngine(child);
  signal?.addEventListener('abort', interrupt, { once: true });
  try {
    if (child.pid !== undefined) onStart?.(child.pid);
    const [exitCode, killer] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return exitCode ?? 128 + os.constants.signals[killer];
  } finally {
    signal?.removeEventListener('abort', interrupt);
  }
}

/** Windows has no interrupt to send, only a kill, so there the engine is left to finish. */
const interruptEngine = (child: ChildProcess): boolean => process.platform !== 'win32' && child.kill('SIGINT');

/** A file with no name, so that nothing is left of it whichever process ends last. */
class Spool {
  readonly descriptor: number;
  private readonly decoder = new StringDecoder();
  private readonly buffer = Buffer.allocUnsafe(1 << 16);
  private position = 0;
  private text = '';
  private unfinishedLine = '';

  constructor(private readonly onLine?: (line: string) => void) {
    const file = path.join(os.tmpdir(), `stagecraft-${crypto.randomUUID()}`);
    this.descriptor = fs.openSync(file, 'ax+', 0o600);
    fs.unlinkSync(file);
  }

  /** All that was written so far. */
  read(): string {
    for (let size = this.next(); size > 0; size = this.next()) {
      this.position += size;
      const piece = this.decoder.write(this.buffer.subarray(0, size));
      this.text += piece;
      if (!this.onLine) continue;
      const lines = (this.unfinishedLine + piece).split('\n');
      this.unfinishedLine = lines.pop() ?? '';
      for (const line of lines) this.onLine(line);
    }
    return this.text;
  }

  private next(): number {
    return fs.readSync(this.descriptor, this.buffer, 0, this.buffer.length, this.position);
  }
}
