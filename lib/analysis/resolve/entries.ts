import type { Evaluator } from '../../expr/eval/evaluate';
import { bound, call, conditional, forExpr, index, literal, loopOver, operation, tuple } from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import { familyOf } from '../../expr/values';
import type { Family } from '../../expr/values/value';
import { generalValue } from '../values';

export function generalFamily(expr: Expr, evaluator: Evaluator): Family | undefined {
  const value = generalValue(expr, evaluator);
  return value && familyOf(value);
}

/** The collection of a `forEach` as the map that the engine's `for_each` takes. A repeated key is then an error. */
export function entriesOf(collection: Expr, family: Family | undefined): Expr {
  if (family === 'mapping') return collection;
  const loop = loopOver(collection);
  const [key, value] = [bound(loop, 'key'), bound(loop, 'value')];
  if (family) return forExpr(loop, { key: value, value }, collection.site);
  // Only the engine will know whether it is a list or a map: a list's keys are numbers, and a map's are strings.
  const hasOwnKey = operation('==', [key, call('tostring', [key])]);
  const chosen = index(tuple([value, key]), conditional(hasOwnKey, literal(1), literal(0)));
  return forExpr(loop, { key: chosen, value }, collection.site);
}
