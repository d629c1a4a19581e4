import type { Expr } from '../syntax/node';
import { ArithmeticError, NumberLimitError } from './number';

export interface FailureDetails {
  /** The message with no values in it. Needed whenever the message shows one. */
  readonly redacted?: string | undefined;
  readonly fix?: string | undefined;
  /** The index of the function argument at fault. */
  readonly argument?: number | undefined;
  /** One of `LIMITS` was passed. The engine itself might go on. */
  readonly limit?: boolean | undefined;
  /** The failure is not the expression's own, so neither `try` nor a branch that is not taken recovers from it. */
  readonly fatal?: boolean | undefined;
}

const GENERAL_FIX = 'Pass a value that this step accepts, or guard the step with ifElse() or Fn.try().';

/** A message or a fix, for someone who writes HCL. They are worded for TypeScript. */
export const inHclWords = (text: string): string =>
  text.replaceAll('Fn.', '').replace('ifElse()', 'a condition').replace('list.length', 'length(list)');

/** An expression fails whatever its unknowns turn out to be. */
export class EvaluationError extends Error {
  override readonly name = 'EvaluationError';
  /** The message with no values in it, for an expression that is sensitive. */
  readonly redacted: string;
  /** Never shows a value. */
  readonly fix: string;
  readonly argument: number | undefined;
  readonly limit: boolean;
  readonly fatal: boolean;
  /** The innermost failing node that has a site, else the node that failed. */
  node: Expr | undefined;

  constructor(message: string, details: FailureDetails = {}) {
    // The stack would show only the evaluator, and capturing it makes `try` in a loop slow.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    this.redacted = details.redacted ?? message;
    this.fix = details.fix ?? GENERAL_FIX;
    this.argument = details.argument;
    this.limit = details.limit ?? false;
    this.fatal = this.limit || (details.fatal ?? false);
  }

  withoutValues(): EvaluationError {
    const { fix, argument, limit, fatal, node } = this;
    return Object.assign(new EvaluationError(this.redacted, { fix, argument, limit, fatal }), { node });
  }

  /** The same failure, with `prefix` before its message. */
  within(prefix: string, details: FailureDetails = {}): EvaluationError {
    const { fix, argument, limit, fatal } = this;
    const redacted = prefix + this.redacted;
    return new EvaluationError(prefix + this.message, { redacted, fix, argument, limit, fatal, ...details });
  }
}

/**
 * Thrown where the engine's result cannot be told with certainty, as when the two engines disagree. The evaluator
 * turns it into an unknown.
 */
export class Undecidable extends Error {
  override readonly name = 'Undecidable';
}

/** The result of `attempt`, or its failure, even a passed limit. It is for callers with no evaluation around them. */
export function resultOrFailure<T>(attempt: () => T): T | EvaluationError {
  try {
    return attempt();
  } catch (failure) {
    return asEvaluationError(failure);
  }
}

/** The result of `attempt`, or the failure that the engine's `try` would recover from. It throws any other. */
export function recover<T>(attempt: () => T): T | EvaluationError {
  const result = resultOrFailure(attempt);
  if (result instanceof EvaluationError && result.fatal) throw result;
  return result;
}

/** Rethrows anything that is not a failure of the expression. */
export function asEvaluationError(failure: unknown): EvaluationError {
  if (failure instanceof EvaluationError) return failure;
  if (failure instanceof ArithmeticError) return new EvaluationError(failure.message);
  if (!(failure instanceof NumberLimitError)) throw failure;
  return new EvaluationError(failure.message, { fix: 'Use a smaller number, or keep it as a string.', limit: true });
}
