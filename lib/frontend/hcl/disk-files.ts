import fs from 'node:fs';
import path from 'node:path';
import type { Files } from '../../expr/eval/files';

/** The disk as an engine sees it that runs in `workingDirectory`. */
export function filesIn(workingDirectory: string): Files {
  return {
    read(given) {
      const file = path.resolve(workingDirectory, given);
      return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file) : undefined;
    },
  };
}
