import { inspect, types } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { runInNewContext } from 'node:vm';
import { sourceOfStack } from '../diagnostics/call-site';
import { StagecraftError } from '../diagnostics/diagnostic';
import { type Failure, handOverFailure } from './handover';

/** Calls `listener` just before Node would print a stack trace and exit. A program's own handler keeps its say. */
export function onFatalException(listener: (thrown: unknown) => void): void {
  // An error in a worker goes to the thread that started it, which may handle it.
  if (!isMainThread) return;
  // The latest goes first: the app's own copy of this package knows best which frames are not the user's.
  process.prependListener('uncaughtExceptionMonitor', (thrown) => {
    const handled = process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback();
    if (!handled) listener(thrown);
  });
}

/** Ends the app, leaving what it threw for the command line to explain. */
export function exitWithFailure(handover: string, thrown: unknown): never {
  handOverFailure(handover, toFailure(thrown));
  process.exit(1);
}

function toFailure(thrown: unknown): Failure {
  if (StagecraftError.is(thrown)) {
    return { kind: 'diagnostics', diagnostics: thrown.diagnostics, stack: thrown.stack ?? '' };
  }
  if (!(thrown instanceof Error || types.isNativeError(thrown))) {
    return { kind: 'value', text: inspect(thrown, { breakLength: Infinity }) };
  }
  if (thrown instanceof SyntaxError) revealPlace(thrown);
  const { name, message, code, stack = '' } = thrown as NodeJS.ErrnoException;
  return { kind: 'error', name, message, code, stack, source: sourceOfStack(stack) };
}

/** Node keeps the place of an ES module's syntax error private, but adds it to the stack of what a script throws. */
function revealPlace(thrown: SyntaxError): void {
  try {
    runInNewContext('throw thrown', { thrown });
  } catch {
    // The same error, changed in place.
  }
}
