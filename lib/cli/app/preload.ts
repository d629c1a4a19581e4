// Loaded into the app's process before the app, to report whatever ends it as data instead of a stack trace.
import { HANDOVER_VARIABLE, INSIDE_APP_VARIABLE } from '../../synth/handover';
import { exitWithFailure, onFatalException } from '../../synth/uncaught';

const handover = process.env[HANDOVER_VARIABLE];

if (handover && !process.env[INSIDE_APP_VARIABLE]) {
  process.setSourceMapsEnabled(true);
  // The loader's own frames fill the default ten before the line of a failed import is reached.
  Error.stackTraceLimit = 50;
  onFatalException((thrown) => exitWithFailure(handover, thrown));
}
