import { Evaluator } from '../expr/evaluate';
import { recover } from '../expr/evaluation-error';
import type { Expr } from '../expr/node';
import type { Value } from '../expr/value';
import { isKnown, stringValue, unknown } from '../expr/values';

/** The value of an expression that reads nothing, other than the project's folder if its path is given. */
export function constantOf(expr: Expr, projectPath?: string): Value | undefined {
  const reference = ({ target }: { target: { kind: string } }): Value =>
    target.kind === 'project' && projectPath !== undefined ? stringValue(projectPath) : unknown();
  const value = recover(() => new Evaluator({ reference }).evaluate(expr));
  return value instanceof Error || !isKnown(value) ? undefined : value;
}
