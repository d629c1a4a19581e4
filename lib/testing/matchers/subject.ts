import { Construct, type IConstruct } from 'constructs';
import type { StagedProgram, StagedStack } from '../../analysis/stage';
import { refuse } from '../../diagnostics/diagnostic';
import { Stack } from '../../frontend/constructs/stack';
import type { BlockRecord } from '../../program/program';
import { listedBlocks } from '../../simulate/run';
import type { Simulation } from '../../simulate/types';
import { analyse } from '../../synth/analyse';
import { App } from '../../synth/app';
import { simulate, stacksIn } from '../simulate';
import { Simulated } from '../simulation';

export function isSimulation(value: unknown): value is Simulation {
  if (typeof value !== 'object' || value === null || !('instances' in value && 'scope' in value)) return false;
  return typeof value.instances === 'function' && Construct.isConstruct(value.scope);
}

/** The stack or the app that a test is about. */
export function scopeOf(subject: unknown): IConstruct {
  if (isSimulation(subject)) return subject.scope;
  if (subject instanceof Stack || subject instanceof App) return subject;
  return refuse(
    'This needs a Stack, an App or a Simulation.',
    'Pass the stack, or what simulate(stack) or simulateRoot(folder) returns.',
  );
}

/** A stack or an app is simulated with nothing given. */
export function simulationOf(subject: unknown): Simulation {
  return isSimulation(subject) ? subject : simulate(scopeOf(subject));
}

export interface Analysis {
  readonly program: StagedProgram;
  /** Only those of the subject. */
  readonly stacks: readonly StagedStack[];
}

export function analysisOf(subject: unknown): Analysis {
  const { run, results } = Simulated.withHcl(subject) ?? {};
  if (run && results) return { program: run.subject.program, stacks: results.map(({ stack }) => stack) };
  const scope = scopeOf(subject);
  const program = analyse(scope.node.root);
  return { program, stacks: stacksIn(scope, program) };
}

/** The blocks whose instances the subject has: with those inside modules, if it has looked into them. */
export const blocksIn = (stack: StagedStack, subject: unknown): readonly BlockRecord[] =>
  listedBlocks(stack, Simulated.withHcl(subject) !== undefined);
