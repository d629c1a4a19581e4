import { Construct, type IConstruct } from 'constructs';
import { refuse } from '../../diagnostics/diagnostic';
import type { StackManifest } from '../../manifest/manifest';
import { Stack } from '../../frontend/constructs/stack';
import { analyse } from '../../synth/analyse';
import { App } from '../../synth/app';
import { emit } from '../../emit/emit';
import type { StagedProgram, StagedStack } from '../../analysis/stage';
import { simulate } from '../simulate';
import type { Simulation } from '../../simulate/types';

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
  return { program, stacks: program.stacks.filter(({ record }) => record.construct.node.scopes.includes(scope)) };
}

export function manifestsOf({ program, stacks }: Analysis): StackManifest[] {
  const names = new Set(stacks.map((stack) => stack.record.name));
  return emit(program, '.').manifest.stacks.filter((stack) => names.has(stack.name));
}
