import type { StagedProgram, StagedStack } from '../analysis/stage';
import { refuse } from '../diagnostics/diagnostic';
import { indexCalls } from './addresses';
import { GivenValues } from './given';
import type { Subject } from './run';
import type { CommandValues } from './external-inputs';
import type { SimulateOptions } from './types';
import type { ExternalInputs } from './context';

const OPTIONS = ['given', 'variables', 'functions', 'echo', 'modules', 'varFiles', 'state'];
const NOTHING: ExternalInputs = { states: new Map(), variables: new Map(), hidesSensitive: false };

export function checkOptions(options: SimulateOptions): void {
  const stray = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (stray !== undefined) refuse(`"${stray}" is not an option of a simulation.`, `Use one of: ${OPTIONS.join(', ')}.`);
}

/** `root` is the folder of a plain root. */
export function subjectOf(
  program: StagedProgram,
  stacks: readonly StagedStack[],
  options: SimulateOptions,
  { root, command }: { readonly root?: string; readonly command?: CommandValues } = {},
): Subject {
  const hasOwnFiles = program.stacks.some(({ record }) => record.varFiles?.length);
  const readsFiles = [root, command, options.modules, options.state, options.varFiles, hasOwnFiles].some(Boolean);
  const externalInputs = readsFiles
    ? // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most simulations read no file, and need no parser.
      (require('./external-inputs') as typeof import('./external-inputs')).externalInputsOf(
        program,
        stacks,
        options,
        root,
        command,
      )
    : NOTHING;
  if (externalInputs.hcl) program.stacks.forEach(indexCalls);
  const given = new GivenValues(program.stacks, options, externalInputs.hcl !== undefined);
  const caller = command ? 'command' : root === undefined ? 'simulate' : 'simulateRoot';
  return { ...externalInputs, program, stacks, options, given, caller };
}
