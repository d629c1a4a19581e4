import once from 'lodash/once';
import { link, type LinkedProgram } from '../../analysis/link';
import { resolve } from '../../analysis/resolve/resolve';
import { StagecraftError } from '../../diagnostics/diagnostic';
import { filesIn } from '../../frontend/hcl/disk-files';
import { lowerRoot } from '../../frontend/hcl/root';
import { finalValues, readAssignments, type GivenVariables } from '../../frontend/hcl/variable-values';
import type { FailedPlan, Waiting } from '../policy/round';
import { surveyOf, type Survey } from '../policy/survey';
import { traceFailedPlan } from '../policy/trace';
import type { Unit } from './unit';

/** Read anew each time, since the user may edit the files between two rounds. */
const linked = ({ directory, readsTofu }: Unit): LinkedProgram => link(lowerRoot(directory, { readsTofu }));

/** Finds what the unknown counts of a failed plan wait for, in the configuration that the engine ran. */
export async function trace(
  unit: Unit,
  given: GivenVariables,
  planArgs: readonly string[],
  failed: FailedPlan,
): Promise<Waiting[]> {
  const { directory } = unit;
  const program = once(() => linked(unit));
  const engineArguments = [...planArgs, process.env.TF_CLI_ARGS, process.env.TF_CLI_ARGS_plan].join(' ');
  try {
    const variables = engineArguments.includes('-var')
      ? undefined
      : finalValues(readAssignments(unit.variables(), given, directory));
    return await traceFailedPlan(
      { directory, variables, resolve: (options) => resolve(program(), { ...options, files: filesIn(directory) }) },
      failed,
    );
  } catch (thrown) {
    // The engine has accepted these files, so a count in what cannot be read here is one that is not traced.
    if (StagecraftError.is(thrown)) return [];
    throw thrown;
  }
}

export const survey = (unit: Unit): Survey => surveyOf(linked(unit), !unit.readsTofu);
