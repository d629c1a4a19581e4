import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { error, StagecraftError } from '../../diagnostics/diagnostic';

const FOLDER = '.stagecraft';
const RUN = /^run-(\d+)@(.*)$/;
const ENGINE_MARK = 'engine-';
/** Two runs that start together each see the other, step back, and try again at different moments. */
const TRIES_AGAINST_A_RIVAL = 4;

export interface LockWait {
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
  readonly onWait: (reason: string) => void;
}

/**
 * One run at a time in a folder, and a private place for its saved plans. The engine's lock covers only one command,
 * while a run also writes files beside the configuration. It is held by process ids, so a killed run frees it at once,
 * or as soon as the engine that it left behind has ended.
 */
export class FolderLock {
  private constructor(readonly scratch: string) {}

  static async acquire(folder: string, { signal, timeoutMs, onWait }: LockWait): Promise<FolderLock> {
    const home = path.join(folder, FOLDER);
    const own = path.join(home, `run-${process.pid}@${os.hostname()}`);
    const deadline = Date.now() + timeoutMs;
    let announced: string | undefined;
    for (let tries = 1; ; tries++) {
      fs.rmSync(own, { recursive: true, force: true });
      makePrivateFolder(own);
      const holder = findHolder(home, own);
      if (!holder) return new FolderLock(own);
      fs.rmSync(own, { recursive: true });
      const reason = holder.isEngine
        ? `the engine of an earlier run (process ${holder.pid}) is still finishing`
        : `another synth (process ${holder.pid}) is working in this folder`;
      if (!holder.isEngine && tries >= TRIES_AGAINST_A_RIVAL && Date.now() > deadline) {
        const fix = `Wait for it to end, or pass --lock-timeout 10m. If there is no such process, delete ${holder.run}.`;
        throw new StagecraftError([error(undefined, `Nothing was changed: ${reason}, and holds its lock.`, fix)]);
      }
      if (tries >= TRIES_AGAINST_A_RIVAL && announced !== reason) onWait((announced = reason));
      await sleep(30 + Math.random() * 120, undefined, { signal });
    }
  }

  /** A private folder beside those of the runs, for what must outlive this one. */
  lasting(name: string): string {
    return path.join(path.dirname(this.scratch), name);
  }

  /** Keeps the lock held while that process runs, even if this one is killed. */
  shareWith(pid: number): void {
    fs.writeFileSync(path.join(this.scratch, ENGINE_MARK + String(pid)), '');
  }

  release(): void {
    fs.rmSync(this.scratch, { recursive: true, force: true });
    try {
      fs.rmdirSync(path.dirname(this.scratch));
    } catch {
      // Another run has just come, or something there must last.
    }
  }
}

/** Only this user can read it, and git ignores it. */
export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.writeFileSync(path.join(folder, '.gitignore'), '*\n');
}

/** Also clears away what dead runs have left, their saved plans included. */
function findHolder(home: string, own: string): { run: string; pid: number; isEngine: boolean } | undefined {
  for (const name of fs.readdirSync(home)) {
    const [, pid, host] = RUN.exec(name) ?? [];
    const run = path.join(home, name);
    if (pid === undefined || run === own) continue;
    // A process of another machine or container cannot be seen from here. The engine's own lock still holds.
    if (host !== os.hostname()) continue;
    if (isRunning(Number(pid))) return { run, pid: Number(pid), isEngine: false };
    const marks = fs.existsSync(run) ? fs.readdirSync(run).filter((mark) => mark.startsWith(ENGINE_MARK)) : [];
    const engine = marks.map((mark) => Number(mark.slice(ENGINE_MARK.length))).find(isRunning);
    if (engine !== undefined) return { run, pid: engine, isEngine: true };
    fs.rmSync(run, { recursive: true, force: true });
  }
  return undefined;
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container with no init, nothing collects an orphan that has ended.
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (failure) {
    return (failure as NodeJS.ErrnoException).code === 'EPERM';
  }
}
