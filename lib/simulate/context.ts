import type { Diagnostic } from '../diagnostics/diagnostic';
import type { Evaluator, Scope } from '../expr/eval/evaluate';
import type { Files } from '../expr/eval/files';
import type { Reference } from '../expr/syntax/node';
import type { Unknown, Value } from '../expr/values/value';
import type { BlockRecord, Environment, StackRecord } from '../program/program';
import type { Declared, GivenValues } from './given';
import type { Marks } from './marks';
import type { Placeholder, Placeholders } from './placeholders';
import type { StateValues } from './state';
import type { Instance, SimulateOptions } from './types';

/** Makes up a value for an attribute that was not given, or leaves it unknown. */
export type ValueGenerator = (placeholder: Placeholder, part: (step: string | number) => Value) => Value | undefined;

/** What a simulation has besides the values that are given. */
export interface ExternalInputs {
  /** Set if HCL is evaluated: that of a plain root, or that of the modules which constructs call. */
  readonly hcl?: {
    readonly files: Files;
    readonly misspellingsIn: (directory: string) => Diagnostic[];
    valueOf(name: string, environment: Environment): string | undefined;
  };
  readonly states: ReadonlyMap<StackRecord, StateValues>;
  /** By name, from files and flags. */
  readonly variables: ReadonlyMap<string, Value>;
  /** Whether the result has a placeholder for each sensitive value. */
  readonly hidesSensitive: boolean;
}

export interface WorldSetup extends ExternalInputs {
  readonly given: GivenValues;
  readonly options: Pick<SimulateOptions, 'echo' | 'functions'>;
  /** Whose addresses are written with no stack in front. */
  readonly home: StackRecord | undefined;
  readonly instanceOf: (block: BlockRecord, scope: Scope) => Instance;
  readonly invent?: ValueGenerator | undefined;
}

/** What the parts of one simulated world share. */
export interface Context {
  readonly setup: WorldSetup;
  readonly evaluator: Evaluator;
  readonly placeholders: Placeholders;
  readonly marks: Marks;
  /** Of an attribute, a whole instance or a variable. */
  placeholderOf(declared: Declared, node: Reference, scope: Scope): Placeholder;
  givenFor(placeholder: Placeholder): Value | undefined;
  /** The unknown that a placeholder names, unless a value is made up for it. */
  missing(placeholder: Placeholder, value: Unknown): Value;
}
