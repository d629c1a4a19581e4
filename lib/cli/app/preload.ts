// Loaded into the app's process before the app, to report whatever ends it as data instead of a stack trace.
import { isMainThread } from 'node:worker_threads';
import { HANDOVER_VARIABLE, handOverFailure } from '../../synth/handover';
import { onFatalException, toFailure } from '../../synth/uncaught';

const handover = process.env[HANDOVER_VARIABLE];

// An error in a worker goes to the thread that started it, which may handle it.
if (handover && isMainThread) {
  process.setSourceMapsEnabled(true);
  // The loader's own frames fill the default ten before the line of a failed import is reached.
  Error.stackTraceLimit = 50;
  onFatalException((thrown) => {
    handOverFailure(handover, toFailure(thrown));
    process.exit(1);
  });
}
