import { inspect, types } from 'node:util';
import { StagecraftError } from '../diagnostics/diagnostic';
import type { Failure } from './handover';

/** Set to anything to see the stack trace of a failure. */
export const DEBUG_VARIABLE = 'STAGECRAFT_DEBUG';

/** Calls `listener` just before Node would print a stack trace and exit. A program's own handler keeps its say. */
export function onFatalException(listener: (thrown: unknown) => void): void {
  process.on('uncaughtExceptionMonitor', (thrown) => {
    const handled = process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback();
    if (!handled) listener(thrown);
  });
}

export function toFailure(thrown: unknown): Failure {
  if (StagecraftError.is(thrown)) {
    return { kind: 'diagnostics', diagnostics: thrown.diagnostics, stack: thrown.stack ?? '' };
  }
  if (!(thrown instanceof Error || types.isNativeError(thrown))) {
    return { kind: 'value', text: inspect(thrown, { breakLength: Infinity }) };
  }
  const { name, message, code, stack = '' } = thrown as NodeJS.ErrnoException;
  return { kind: 'error', name, message, code, stack };
}
