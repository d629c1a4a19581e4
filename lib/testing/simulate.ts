import { Construct, type IConstruct } from 'constructs';
import type { StagedProgram, StagedStack } from '../analysis/stage';
import { refuse } from '../diagnostics/diagnostic';
import type { Call } from '../expr/syntax/node';
import { exprOf, isToken } from '../frontend/constructs/tokens/token';
import { Run, type Subject } from '../simulate/run';
import { checkOptions, subjectOf } from '../simulate/subject';
import type { SimulateOptions, Simulation } from '../simulate/types';
import { analyse } from '../synth/analyse';
import { conclude, PlainRoot } from './simulation';

/** Evaluates a stack, or every stack of an app, in memory: no engine and no cloud. */
export function simulate<const Values extends readonly unknown[]>(
  scope: IConstruct,
  options: SimulateOptions<Values> = {},
): Simulation {
  return conclude(scope, new Run(prepare(scope, options).subject));
}

/** Evaluates the HCL in a folder, which is a root or a module, with all the modules that it calls. */
export function simulateRoot(folder: string, options: SimulateOptions = {}): Simulation {
  const { scope, subject } = prepareRoot(folder, options);
  return conclude(scope, new Run(subject));
}

export interface Prepared {
  readonly scope: IConstruct;
  readonly subject: Subject;
}

export function prepare(scope: IConstruct, options: SimulateOptions): Prepared {
  if (!Construct.isConstruct(scope))
    refuse('There is nothing to simulate here.', 'Pass a Stack or an App. For a folder of HCL, use simulateRoot.');
  checkOptions(options);
  const program = analyse(scope.node.root, { hasStandIn: standInsOf(options) });
  const stacks = stacksIn(scope, program);
  if (stacks.length === 0)
    refuse(`"${scope.node.path}" is not a stack, and holds none.`, 'Pass Stack.of(construct), or the App.');
  return { scope, subject: subjectOf(program, stacks, options) };
}

export function prepareRoot(folder: string, options: SimulateOptions): Prepared {
  checkOptions(options);
  if (options.modules === false)
    refuse(
      'A plain root is always simulated with its modules.',
      'Leave "modules" out, and give the outputs of a module.',
    );
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most tests of an app need no HCL parser.
  const { directory, program } = (require('../simulate/root') as typeof import('../simulate/root')).loadRoot(folder);
  return { scope: new PlainRoot(program), subject: subjectOf(program, program.stacks, options, { root: directory }) };
}

/** The analysis must not run a call that the test replaces: with the test's arguments the real one may fail. */
function standInsOf({ functions = {}, given }: SimulateOptions): (call: Call) => boolean {
  const subjects = Array.isArray(given)
    ? given.map((entry: unknown) => (Array.isArray(entry) ? (entry[0] as unknown) : undefined))
    : [];
  const replaced = new Set(subjects.filter(isToken).map(exprOf));
  return (call) => replaced.has(call) || Object.hasOwn(functions, call.name);
}

/** The stack itself, or those below it. */
export function stacksIn(scope: IConstruct, { stacks }: StagedProgram): StagedStack[] {
  const { path } = scope.node;
  return stacks.filter(({ record }) => path === '' || record.path === path || record.path.startsWith(`${path}/`));
}
