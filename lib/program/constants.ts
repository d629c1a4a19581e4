import { Evaluator } from '../expr/eval/evaluate';
import type { Expr } from '../expr/syntax/node';
import { isKnown, stringValue, unknown } from '../expr/values';
import { resultOrFailure, type EvaluationError } from '../expr/values/evaluation-error';
import type { Value } from '../expr/values/value';

/** The value of an expression that reads nothing, other than the project's folder if its path is given. */
export function constantOf(expr: Expr, projectPath?: string): Value | undefined {
  const value = attemptConstant(expr, projectPath);
  return value instanceof Error || !isKnown(value) ? undefined : value;
}

export function attemptConstant(expr: Expr, projectPath?: string): Value | EvaluationError {
  const reference = ({ target }: { target: { kind: string } }): Value =>
    target.kind === 'project' && projectPath !== undefined ? stringValue(projectPath) : unknown();
  return resultOrFailure(() => new Evaluator({ reference }).evaluate(expr));
}
