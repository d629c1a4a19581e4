import { Construct, type IConstruct } from 'constructs';
import type { StagedProgram, StagedStack } from '../../analysis/stage';
import { refuse } from '../../diagnostics/diagnostic';
import { emit } from '../../emit/emit';
import { Stack } from '../../frontend/constructs/stack';
import type { StackManifest } from '../../manifest/manifest';
import type { Simulation } from '../../simulate/types';
import { analyse } from '../../synth/analyse';
import { App } from '../../synth/app';
import { simulate, stacksIn } from '../simulate';

export function isSimulation(value: unknown): value is Simulation {
  if (typeof value !== 'object' || value === null || !('instances' in value && 'scope' in value)) return false;
  return typeof value.instances === 'function' && Construct.isConstruct(value.scope);
}

/** The stack or the app that a test is about. */
export function scopeOf(subject: unknown): IConstruct {
  if (isSimulation(subject)) return subject.scope;
  if (subject instanceof Stack || subject instanceof App) return subject;
  return refuse('This needs a Stack, an App or a Simulation.', 'Pass the stack, or what simulate(stack) returns.');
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
  const scope = scopeOf(subject);
  const program = analyse(scope.node.root);
  return { program, stacks: stacksIn(scope, program) };
}

export function manifestsOf({ program, stacks }: Analysis): StackManifest[] {
  const names = new Set(stacks.map((stack) => stack.record.name));
  return emit(program, '.').manifest.stacks.filter((stack) => names.has(stack.name));
}
