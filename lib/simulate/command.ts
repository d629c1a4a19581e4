import type { StagedProgram } from '../analysis/stage';
import { refuse, type Diagnostic } from '../diagnostics/diagnostic';
import { stringifyExact, withBigInts } from '../manifest/exact-json';
import { Run } from './run';
import { subjectOf } from './subject';
import type { Given, Instance } from './types';

/** The flags of `synth simulate`, as plain data with absolute paths. */
export interface SimulationRequest {
  readonly stack: string | undefined;
  readonly vars: Readonly<Record<string, string>>;
  readonly varFiles: readonly string[];
  /** Addresses, each with its value as JSON text. */
  readonly given: readonly (readonly [string, string])[];
  readonly state: string | Readonly<Record<string, string>> | undefined;
  readonly echo: boolean;
  readonly modules: boolean;
}

export interface SimulationReport {
  readonly stacks: readonly { name: string; instances: readonly Instance[]; outputs: Record<string, unknown> }[];
  readonly warnings: readonly Diagnostic[];
}

/** Gives a `SimulationReport` as JSON text, which keeps every digit of a large number. `root` is a plain root's folder. */
export function simulateOnRequest(program: StagedProgram, request: SimulationRequest, root?: string): string {
  const { stack, vars, given, state, ...rest } = request;
  const stacks = program.stacks.filter(({ record }) => stack === undefined || record.name === stack);
  if (stacks.length === 0)
    refuse(
      `There is no stack "${stack ?? ''}".`,
      `Use one of: ${program.stacks.map(({ record }) => record.name).join(', ')}.`,
    );
  const options = { ...rest, given: given.map(parsed), ...(state !== undefined && { state }) };
  const run = new Run(subjectOf(program, stacks, options, { command: { vars }, ...(root !== undefined && { root }) }));
  run.assertSound();
  const report: SimulationReport = {
    stacks: run.results.map(({ stack: { record }, instances, outputs }) => ({
      name: record.name,
      instances: [...instances.values()].flat(),
      outputs,
    })),
    warnings: run.problems.warnings,
  };
  return stringifyExact(report);
}

function parsed([address, json]: readonly [string, string]): Given {
  try {
    return [address, withBigInts(json) as Given[1]];
  } catch {
    // The value may be a secret, so it is not quoted.
    return refuse(
      `The value given for ${address} is not JSON.`,
      `Put a string in double quotes, as in --given '${address}="text"'.`,
    );
  }
}
