import path from 'node:path';
import { analyseProgram } from '../../analysis/analyse';
import { explainProgram } from '../../analysis/explain/explain';
import { error, StagecraftError, type Diagnostic } from '../../diagnostics/diagnostic';
import { filesIn } from '../../frontend/hcl/disk-files';
import { holdsModule } from '../../frontend/hcl/read/folder';
import { lowerRoot } from '../../frontend/hcl/root';
import { checkGiven, finalValues, readAssignments, type GivenVariables } from '../../frontend/hcl/variable-values';
import type { Explanations } from '../../manifest/insight';

/** Explains the counts of a root as on its first deploy with these variables, with no engine and no state. */
export function explainRoot(folder: string, given: GivenVariables): Explanations & { warnings: readonly Diagnostic[] } {
  const root = path.resolve(folder);
  if (!holdsModule(root)) {
    const fix = 'Give --dir the folder in which you would run the engine.';
    throw new StagecraftError([error(undefined, `There is no root module in ${folder}.`, fix)]);
  }
  const program = lowerRoot(root, { readsTofu: true });
  const declared = program.stacks.flatMap(({ variables }) => variables);
  const problems = checkGiven(given, declared);
  if (problems.length > 0) throw new StagecraftError(problems);
  const variables = finalValues(readAssignments(declared, given, root));
  const staged = analyseProgram(program, { files: filesIn(root), variables });
  return { ...explainProgram(staged), warnings: staged.diagnostics };
}
