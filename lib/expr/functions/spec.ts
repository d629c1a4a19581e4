import type { Files } from '../eval/files';
import type { Type } from '../values/type';
import type { Value } from '../values/value';

export interface Parameter {
  /** As messages call it. */
  readonly name: string;
  /** The argument is converted to this before the function sees it. `DYNAMIC` takes it as it is. */
  readonly type: Type;
  /** Without this, a null argument is an error. Nulls inside a collection are the function's own business. */
  readonly nullable?: boolean;
  /** `evaluate` copes with unknowns in this argument, at any depth. */
  readonly acceptsUnknown?: boolean;
}

export interface TemplateCall {
  readonly name: 'templatefile' | 'templatestring';
  readonly text: string;
  readonly variables: ReadonlyMap<string, Value>;
}

/** What a function may need beyond its arguments. */
export interface CallContext {
  readonly files: Files | undefined;
  /** The function whose template makes this call. */
  readonly enclosingTemplate: TemplateCall['name'] | undefined;
  render(call: TemplateCall): Value;
  /** One engine refuses the call. Its value holds wherever there is one, but `try` and `can` cannot count on it. */
  markMayFail(): void;
}

/**
 * One of the engine's functions. A call checks the number of arguments, converts them and rejects nulls. Then:
 *
 * - if every argument is wholly known or its parameter accepts unknowns, the result is `evaluate`'s;
 * - otherwise, or with no `evaluate`, it is `shape`'s;
 * - failing that, it is an unknown of the type that `returns` gives.
 *
 * Either may throw an `EvaluationError`, with `argument` set, but only where the engine fails for every filling of
 * the unknowns. Its message is a sentence; the call puts the function's name before it. Either may throw `Undecidable`.
 */
export interface FunctionSpec {
  readonly parameters: readonly Parameter[];
  /** Any number of further arguments. */
  readonly variadic?: Parameter;
  /** `DYNAMIC`, at any depth, stands for a type that is not known. */
  readonly returns: Type | ((args: readonly Value[]) => Type);
  /** The result may be null. Without this, an unknown result made from `returns` is known not to be. */
  readonly nullable?: boolean;
  /** Absent for a function that is never evaluated here. */
  readonly evaluate?: (args: readonly Value[], context: CallContext) => Value;
  /** What holds for the result whatever the unknowns turn out to be, or undefined for nothing beyond its type. */
  readonly shape?: (args: readonly Value[]) => Value | undefined;
}
