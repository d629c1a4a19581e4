import fs from 'node:fs';
import path from 'node:path';
import memoize from 'lodash/memoize';
import { link } from '../../analysis/link';
import { StagecraftError } from '../../diagnostics/diagnostic';
import { mayHaveFlag } from '../../engine/flags';
import { filesIn } from '../../frontend/hcl/disk-files';
import { lowerRoot } from '../../frontend/hcl/root';
import { finalValues, readAssignments, type GivenVariables } from '../../frontend/hcl/variable-values';
import type { Configuration } from '../policy/configuration';
import type { Unit } from './unit';

/** The configuration that the engine runs, in either language. Undefined if the engine reads what Stagecraft cannot. */
export function configurationOf(
  unit: Pick<Unit, 'directory' | 'readsTofu' | 'variables' | 'manifest'>,
  given: GivenVariables,
  planArgs: readonly string[],
): Configuration | undefined {
  const { directory, readsTofu } = unit;
  try {
    return {
      program: link(lowerRoot(directory, { readsTofu })),
      isSynthesized: unit.manifest !== undefined,
      files: filesIn(directory),
      variables: mayHaveFlag(planArgs, '-var')
        ? undefined
        : finalValues(readAssignments(unit.variables(), given, directory)),
      destroysRemoved: !readsTofu,
      pathOf: memoize((file: string) => realFile(directory, file)),
    };
  } catch (thrown) {
    if (StagecraftError.is(thrown)) return undefined;
    throw thrown;
  }
}

/** A file keeps its own name even if it is a link. */
function realFile(root: string, file: string): string {
  const folder = path.resolve(fs.realpathSync(root), path.dirname(file));
  return path.join(fs.existsSync(folder) ? fs.realpathSync(folder) : folder, path.basename(file));
}
