import { addBounds, ANY_NUMBER, around, multiplyBounds, negateBounds } from '../values/bounds';
import { convert } from '../values/convert';
import { equals } from '../values/equality';
import { EvaluationError } from '../values/evaluation-error';
import type { Operator } from '../syntax/node';
import type { Num } from '../values/number';
import { BOOL, NUMBER, type Type } from '../values/type';
import type { Bounds, Value } from '../values/value';
import { boolValue, describeType, numberBounds, numberValue, unknown } from '../values';

interface Rule<Exact, Bounded> {
  readonly exact: (left: Num, right: Num) => Exact;
  readonly bounded: (left: Bounds, right: Bounds) => Bounded;
}

const ARITHMETIC: Partial<Record<Operator, Rule<Num, Bounds>>> = {
  '+': { exact: (x, y) => x.add(y), bounded: addBounds },
  '-': { exact: (x, y) => x.subtract(y), bounded: (x, y) => addBounds(x, negateBounds(y)) },
  '*': { exact: (x, y) => x.multiply(y), bounded: multiplyBounds },
  '/': { exact: (x, y) => x.divide(y), bounded: divideBounds },
  // A remainder of large or fractional numbers is rounded on the way, and may fall outside the divisor.
  '%': { exact: (x, y) => x.modulo(y), bounded: () => ANY_NUMBER },
};

/** For `<` and `<=`. The other two swap their operands. */
const LESS: Rule<boolean, boolean | undefined> = {
  exact: (x, y) => x.compare(y) < 0,
  bounded: (x, y) => (x.max < y.min ? true : x.min >= y.max ? false : undefined),
};
const AT_MOST: Rule<boolean, boolean | undefined> = {
  exact: (x, y) => x.compare(y) < 0 || x.equals(y),
  bounded: (x, y) => (x.max <= y.min ? true : x.min > y.max ? false : undefined),
};

export const resultTypeOf = (operator: Operator): Type =>
  operator === 'negate' || ARITHMETIC[operator] ? NUMBER : BOOL;

export function applyOperator(operator: Operator, operands: readonly Value[]): Value {
  if (operator === '==' || operator === '!=') {
    const equal = equals(operands[0]!, operands[1]!);
    return verdict(equal === undefined ? equal : equal === (operator === '=='));
  }
  if (operator === '!') {
    const operand = requireOperand(operands[0]!, BOOL);
    return verdict(operand.kind === 'bool' ? !operand.value : undefined);
  }
  const [left, right] = operands.map((operand) => requireOperand(operand, NUMBER)) as [Value, Value];
  if (operator === 'negate') {
    return left.kind === 'number' ? numberValue(left.value.negate()) : numberWithin(negateBounds(numberBounds(left)));
  }
  const rule = ARITHMETIC[operator];
  if (!rule) {
    const comparison = operator.endsWith('=') ? AT_MOST : LESS;
    return verdict(operator.startsWith('<') ? apply(comparison, left, right) : apply(comparison, right, left));
  }
  const result = apply(rule, left, right);
  return 'min' in result ? numberWithin(result) : numberValue(result);
}

/** A bool, unknown where the answer is undefined. */
export function verdict(answer: boolean | undefined): Value {
  return answer === undefined ? unknown(BOOL, { notNull: true }) : boolValue(answer);
}

export function requireOperand(value: Value, type: Type): Value {
  if (value.kind !== 'null') return convert(value, type);
  throw new EvaluationError(`Expected ${describeType(type)}, but got null.`, {
    fix: 'Give it a default with Fn.coalesce().',
  });
}

function apply<Exact, Bounded>(rule: Rule<Exact, Bounded>, left: Value, right: Value): Exact | Bounded {
  if (left.kind === 'number' && right.kind === 'number') return rule.exact(left.value, right.value);
  return rule.bounded(numberBounds(left), numberBounds(right));
}

function numberWithin(range: Bounds): Value {
  return unknown(NUMBER, {
    notNull: true,
    range: range.min === -Infinity && range.max === Infinity ? undefined : range,
  });
}

function divideBounds(left: Bounds, right: Bounds): Bounds {
  if (right.min <= 0) return ANY_NUMBER;
  const { min, max } = around(left.min / right.min, left.min / right.max, left.max / right.min, left.max / right.max);
  return { min: left.min >= 0 ? Math.max(0, min) : min, max };
}
