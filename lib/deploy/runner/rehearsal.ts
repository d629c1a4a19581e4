import fs from 'node:fs';
import path from 'node:path';
import { locate, resolvedIn } from '../state/backend';
import type { Connection } from '../state/connection';

/** It exists only while `synth plan` shows a stack as it will be after objects have moved in or out. */
export const REHEARSAL_FILE = 'stagecraft_rehearsal_override.tf.json';

/** A local state in a private folder, with engine data of its own, which takes the place of a unit's real state. */
export function rehearsalOf(real: Connection, scratch: string): Connection {
  const folder = fs.mkdtempSync(path.join(scratch, 'rehearsal-'));
  const backend = resolvedIn(folder, { type: 'local', settings: {} });
  const location = locate(backend, real.location.workspace);
  return {
    ...real,
    location,
    data: real.data.separateFor(backend),
    initSettings: {},
    isDeclared: true,
    isComplete: true,
  };
}

export function writeRehearsalBackend(directory: string, { location }: Connection): void {
  fs.writeFileSync(
    path.join(directory, REHEARSAL_FILE),
    JSON.stringify({ terraform: { backend: { local: location.settings } } }),
  );
}
