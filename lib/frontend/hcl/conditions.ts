import type { Expr } from '../../expr/syntax/node';
import { attributeOf } from './module';
import type { Frame } from './trace';

/** Locals that refer to each other in a circle are the engine's to report. */
const MOST_STEPS = 64;

/**
 * The value of a simple condition, such as `var.create`, `!local.off` or `var.mode == "a"`, or undefined if it takes
 * more to tell. A branch that is not taken is then known not to be waited for.
 */
export function constantOf(expr: Expr | undefined, frame: Frame, steps = 0): unknown {
  if (!expr || steps > MOST_STEPS) return undefined;
  const of = (inner: Expr | undefined, where = frame): unknown => constantOf(inner, where, steps + 1);
  if (expr.kind === 'literal') return expr.value;
  if (expr.kind === 'conditional') {
    const condition = of(expr.condition);
    return typeof condition === 'boolean' ? of(condition ? expr.whenTrue : expr.whenFalse) : undefined;
  }
  if (expr.kind === 'operation') {
    const [left, right] = expr.operands.map((operand) => of(operand));
    if (expr.operator === '!') return typeof left === 'boolean' ? !left : undefined;
    // A variable's type may convert what it is given, so only like is compared with like.
    const isComparable =
      left !== undefined && typeof left === typeof right && (typeof left !== 'object' || left === right);
    return isComparable ? (left === right) === (expr.operator === '==') : undefined;
  }
  if (expr.kind !== 'index' || expr.collection.kind !== 'reference' || expr.key.kind !== 'literal') return undefined;
  const name = String(expr.key.value);
  if (expr.collection.attribute === 'local') return of(frame.module.local(name)?.expr());
  if (expr.collection.attribute !== 'var') return undefined;
  const declaration = frame.module.find(`var.${name}`);
  const given = attributeOf(frame.caller?.block, name);
  const value = !frame.caller
    ? frame.given?.[name]
    : given
      ? of(given.expr(), frame.caller.frame)
      : of(attributeOf(declaration, 'default')?.expr());
  const isFlag = attributeOf(declaration, 'type')?.text === 'bool' && (value === 'true' || value === 'false');
  return isFlag ? value === 'true' : value;
}
