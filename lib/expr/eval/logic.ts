import type { Operation } from '../syntax/node';
import { convert } from '../values/convert';
import { EvaluationError } from '../values/evaluation-error';
import { BOOL } from '../values/type';
import type { Value } from '../values/value';
import { typeLeftBy } from './conditional';
import { requireOperand, verdict } from './operators';
import type { Context, Scope } from './scope';

/**
 * `&&` and `||`. An operand that settles the result does so from either side, even if the other one fails. The engine
 * takes a null for false while it looks for such an operand, so a null settles `&&`, and fails an unsettled `||`.
 */
export function evaluateLogic(context: Context, { operator, operands }: Operation, scope: Scope): Value {
  const settling = operator === '||';
  const values: Value[] = [];
  let failure: EvaluationError | undefined;
  for (const operand of operands) {
    const { result } = context.attempt(operand, scope);
    if (!(result instanceof EvaluationError)) {
      values.push(convert(result, BOOL));
      continue;
    }
    // A failed operand keeps its type, which must still convert to a bool.
    const type = typeLeftBy(context, operand, scope);
    if (!type) context.markMayFail();
    else if (type.kind !== 'bool' && type.kind !== 'string' && type.kind !== 'dynamic') throw result;
    failure ??= result;
  }
  const known = values.filter((value) => value.kind !== 'unknown');
  if (known.some((value) => (value.kind === 'bool' && value.value) === settling)) return verdict(settling);
  if (known.length < values.length) return verdict(undefined);
  if (failure) throw failure;
  for (const value of known) requireOperand(value, BOOL);
  return verdict(!settling);
}
