// Loaded into the app's process before the app, to report whatever ends it as data instead of a stack trace.
import { FRAMES_REPORTED, HANDOVER_VARIABLE, INSIDE_APP_VARIABLE } from '../../synth/handover';
import { exitWithFailure, onFatalException } from '../../synth/uncaught';

const handover = process.env[HANDOVER_VARIABLE];

if (handover && !process.env[INSIDE_APP_VARIABLE]) {
  process.setSourceMapsEnabled(true);
  Error.stackTraceLimit = FRAMES_REPORTED;
  onFatalException((thrown) => exitWithFailure(handover, thrown));
}
