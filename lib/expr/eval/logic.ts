import type { Operation } from '../syntax/node';
import { convert } from '../values/convert';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import { BOOL } from '../values/type';
import type { Value } from '../values/value';
import { verdict } from './operators';
import type { Context, Scope } from './scope';

/** `&&` and `||`. An operand that settles the result does so from either side, even if the other one fails. */
export function evaluateLogic(context: Context, { operator, operands }: Operation, scope: Scope): Value {
  const settling = operator === '||';
  const results = operands.map((operand) => context.attempt(operand, scope).result);
  const failure = results.find((result) => result instanceof EvaluationError);
  const values = results.flatMap((result) => (result instanceof EvaluationError ? [] : convert(result, BOOL)));
  if (values.some((value) => value.kind === 'bool' && value.value === settling)) return verdict(settling);
  if (values.some((value) => value.kind === 'null')) throw new Undecidable();
  if (values.some((value) => value.kind === 'unknown')) return verdict(undefined);
  if (failure) throw failure;
  return verdict(!settling);
}
