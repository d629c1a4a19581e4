import { StagecraftError } from 'stagecraft';
import { simulateRoot, type SimulateOptions } from 'stagecraft/testing';
import { formatDiagnostic } from '../../lib/diagnostics/diagnostic';
import { scratchDirectory } from '../support/engines';
import { writeFiles, type Files } from '../support/project';

/** A folder with these files. A text is its `main.tf`. */
export const folderOf = (files: Files | string) =>
  writeFiles(scratchDirectory(), typeof files === 'string' ? { 'main.tf': files } : files);

export const simulated = (files: Files | string, options?: SimulateOptions) => simulateRoot(folderOf(files), options);

/** The messages of a call that must throw, with no scratch folder in them. */
export function refusalOf(call: () => unknown) {
  try {
    call();
  } catch (thrown) {
    if (!StagecraftError.is(thrown)) throw thrown;
    return thrown.diagnostics.map((one) => formatDiagnostic(one).replace(/\S*\/case-\w+\//g, '')).join('\n');
  }
  throw new Error('It was not refused.');
}
