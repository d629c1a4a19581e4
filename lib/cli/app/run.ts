import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { StagecraftError } from '../../diagnostics/diagnostic';
import { projectDirectory } from '../../diagnostics/project';
import type { HandedAssembly } from '../../manifest/assembly';
import { HANDOVER_VARIABLE, receiveAssembly, receiveFailure } from '../../synth/handover';
import type { Ending, Launch } from './launch';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs the app in a process of its own and returns its assembly, not yet written. `abort` kills it. */
export async function runApp(launch: Launch, env: NodeJS.ProcessEnv, abort?: AbortSignal): Promise<HandedAssembly> {
  const handover = fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-'));
  try {
    const ending = await runToEnd(launch, { ...env, ...launch.env, [HANDOVER_VARIABLE]: handover }, abort);
    const assembly = ending.exitCode === 0 ? receiveAssembly(handover) : undefined;
    if (assembly) return assembly;

    const { explainFailure } = require('./explain-failure') as typeof import('./explain-failure');
    throw new StagecraftError(explainFailure(launch, ending, receiveFailure(handover)));
  } finally {
    fs.rmSync(handover, { recursive: true, force: true });
  }
}

async function runToEnd(
  { command, args, shell }: Launch,
  env: NodeJS.ProcessEnv,
  abort?: AbortSignal,
): Promise<Ending> {
  let interruption: NodeJS.Signals | undefined;
  let child: ReturnType<typeof spawn> | undefined;
  const forward = (signal: NodeJS.Signals): void => {
    interruption = signal;
    child?.kill(signal);
  };
  // In a group of its own, so that what a shell command has started ends with it.
  const detached = abort !== undefined && process.platform !== 'win32';
  const kill = (): void => {
    try {
      if (child?.pid) process.kill(detached ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has just ended.
    }
  };
  abort?.addEventListener('abort', kill);
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  try {
    // The app's own output goes to stderr, so that stdout holds results alone.
    child = spawn(command, args, { cwd: projectDirectory(), env, shell, detached, stdio: ['inherit', 2, 2] });
    const [exitCode, signal] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
    if (interruption) return { signal: interruption };
    return signal ? { signal } : { exitCode };
  } catch (thrown) {
    return { startError: thrown as NodeJS.ErrnoException };
  } finally {
    abort?.removeEventListener('abort', kill);
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  }
}
