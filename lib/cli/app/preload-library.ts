// Loaded in place of preload.ts before an app that is a source file. The library reports a failure in the same way,
// and is nearly always the app's copy too. Loaded after tsx, it would take longer to scan than to run.
import path from 'node:path';
import { FRAMES_REPORTED, HANDOVER_VARIABLE, INSIDE_APP_VARIABLE } from '../../synth/handover';
import { requireCached } from '../code-cache';

if (process.env[HANDOVER_VARIABLE] && !process.env[INSIDE_APP_VARIABLE]) {
  Error.stackTraceLimit = FRAMES_REPORTED;
  requireCached(path.join(__dirname, '../index.js'));
}
