import path from 'node:path';
import type { StagedProgram, StagedStack } from '../analysis/stage';
import { refuse, StagecraftError } from '../diagnostics/diagnostic';
import { portablePath, projectDirectory, realPathSoFar } from '../diagnostics/project';
import type { Value } from '../expr/values/value';
import { withAssets } from '../frontend/constructs/assets/in-memory';
import { filesIn } from '../frontend/hcl/disk-files';
import { misspellingsIn } from '../frontend/hcl/misspellings';
import { checkGiven, filesOfStack, finalValues, readAssignments } from '../frontend/hcl/variable-values';
import { moverIn } from '../program/moves';
import type { StackRecord } from '../program/program';
import { StateValues } from './state';
import type { SimulateOptions } from './types';
import type { ExternalInputs } from './context';

/** What only the command line gives. */
export interface CommandValues {
  /** As they were typed. With these, the `TF_VAR_` variables count too. */
  readonly vars: Readonly<Record<string, string>>;
}

/** Reads the files that a simulation's options name. `root` is the folder of a plain root. */
export function externalInputsOf(
  program: StagedProgram,
  stacks: readonly StagedStack[],
  options: SimulateOptions,
  root: string | undefined,
  command?: CommandValues,
): ExternalInputs {
  const states = statesOf(program, stacks, options.state);
  return {
    ...((root !== undefined || options.modules) && { hcl: hclIn(root) }),
    states,
    variables: variablesOf(program, options, root, command),
    hidesSensitive: states.size > 0 || command !== undefined,
  };
}

/** The modules of an app see the project's folder as the working one, so that no result names the output folder. */
function hclIn(root: string | undefined): NonNullable<ExternalInputs['hcl']> {
  const directory = root ?? realPathSoFar(projectDirectory());
  return {
    files: withAssets(filesIn(directory)),
    misspellingsIn,
    valueOf(name, { module }) {
      if (name === 'path.module') return module?.directory && portablePath(directory, module.directory);
      return root === undefined
        ? undefined
        : new Map([
            ['path.root', '.'],
            ['path.cwd', root],
          ]).get(name);
    },
  };
}

function statesOf(
  { stacks: all }: StagedProgram,
  chosen: readonly StagedStack[],
  state: unknown,
): Map<StackRecord, StateValues> {
  if (state === undefined) return new Map();
  const names = all.map(({ record }) => record.name).join(', ');
  const [only, another] = chosen;
  if (typeof state === 'string' && only && !another)
    return new Map([[only.record, new StateValues(path.resolve(state), moverIn(only))]]);
  if (typeof state === 'string')
    refuse(
      'A state belongs to one stack, and this app has several.',
      `Simulate one stack, or give a file for each of: ${names}.`,
    );
  return new Map(
    Object.entries(state ?? {}).map(([name, file]) => {
      const stack = all.find(({ record }) => record.name === name);
      if (!stack || typeof file !== 'string')
        refuse(
          '"state" must be the path of a state file.',
          `For several stacks, give an object with a path for each of: ${names}.`,
        );
      return [stack.record, new StateValues(path.resolve(file), moverIn(stack))];
    }),
  );
}

function variablesOf(
  { stacks }: StagedProgram,
  { varFiles = [], variables = {} }: SimulateOptions,
  root: string | undefined,
  command: CommandValues | undefined,
): Map<string, Value> {
  const files: unknown = varFiles;
  if (!Array.isArray(files) || !files.every((file) => typeof file === 'string'))
    refuse('"varFiles" must be a list of paths.', "Write it as { varFiles: ['prod.tfvars'] }.");
  const declared = stacks.flatMap((stack) => stack.variables);
  const given = { vars: command?.vars ?? {}, varFiles: varFiles.map((file) => path.resolve(file)) };
  const problems = checkGiven(given, declared);
  if (problems.length > 0) throw new StagecraftError(problems);
  // A test must give the same result on every machine, so it takes nothing from the environment.
  const assignments = stacks.flatMap(({ record, variables: own }) =>
    readAssignments(own, [filesOfStack(record.name, record.varFiles), given], root, command ? process.env : {}),
  );
  return finalValues(assignments.filter(({ variable }) => !Object.hasOwn(variables, variable.name)));
}
