import type { LinkedProgram } from '../../analysis/link';
import type { ResolveOptions } from '../../analysis/resolve/resolve';
import type { PlanDetail } from '../../engine/plan-json';
import type { Files } from '../../expr/eval/files';
import { fromPlain } from '../../expr/eval/plain';
import type { Value } from '../../expr/values/value';

/** The root's files, as the engine ran them. */
export interface Configuration {
  readonly program: LinkedProgram;
  readonly isSynthesized: boolean;
  readonly files: Files | undefined;
  /** What the command was given, if the engine can have been given nothing else. */
  readonly variables: ResolveOptions['variables'];
  /** With no word on it, OpenTofu keeps what a `removed` block names, and Terraform destroys it. */
  readonly destroysRemoved: boolean;
  /** The absolute path of a file that the engine names. */
  readonly pathOf: (file: string) => string;
}

/** The values that the engine had. */
export const variablesOf = ({ variables }: PlanDetail): Map<string, Value> =>
  new Map(Object.entries(variables).map(([name, value]) => [name, fromPlain(value)]));
