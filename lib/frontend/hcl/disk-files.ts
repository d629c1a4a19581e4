import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Files } from '../../expr/eval/files';
import { Undecidable } from '../../expr/values/evaluation-error';

/** The disk as an engine sees it that runs in `workingDirectory`. */
export function filesIn(workingDirectory: string): Files {
  const named = path.resolve(workingDirectory);
  const real = fs.existsSync(named) ? fs.realpathSync(named) : named;
  const locate = (given: string): string => path.resolve(real, given);
  const kindOf: Files['kindOf'] = (given) => {
    const found = orUndecidable(() => fs.statSync(locate(given), { throwIfNoEntry: false }) ?? absent(locate(given)));
    if (!found) return undefined;
    if (found.isFile()) return 'file';
    return found.isDirectory() ? 'directory' : 'other';
  };
  return {
    kindOf,
    read(given) {
      const kind = kindOf(given);
      // The engine does read a pipe or a device, but reading it here could block, or use up its content.
      if (kind === 'other') throw new Undecidable();
      return kind === 'file' ? orUndecidable(() => fs.readFileSync(locate(given))) : undefined;
    },
    list: (given) => orUndecidable(() => fs.readdirSync(locate(given))),
    absolute(given) {
      // Behind a symbolic link, the engine's name for its directory depends on how it was started.
      if (real !== named && !path.isAbsolute(given)) throw new Undecidable();
      return locate(given).replaceAll(path.sep, '/');
    },
    expandHome: (given) => path.resolve(os.homedir(), `.${given.slice(1)}`),
  };
}

/** Node takes a path through a file for an absent one, and the engine does not. This throws for such a path. */
function absent(file: string): undefined {
  try {
    fs.accessSync(file);
  } catch (failure) {
    if ((failure as NodeJS.ErrnoException).code !== 'ENOENT') throw failure;
  }
  return undefined;
}

/** The engine may run with other permissions, so a refusal here says nothing of its result. */
function orUndecidable<Result>(access: () => Result): Result {
  try {
    return access();
  } catch {
    throw new Undecidable();
  }
}
