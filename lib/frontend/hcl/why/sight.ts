import { tuple } from '../../../expr/syntax/build';
import { pastLists, SHAPE, WHOLE, type Demand } from '../../../expr/flow/demand';
import type { Evaluator } from '../../../expr/eval/evaluate';
import { needsOf, type Need } from '../../../expr/flow/needs';
import type { Call, Expr } from '../../../expr/syntax/node';
import { isCollectionType, type Type } from '../../../expr/values/type';
import type { Value } from '../../../expr/values/value';
import { familyOf, isKnown } from '../../../expr/values';
import { generalValue } from '../../../analysis/resolve/entries';

export const decider = (expr: Expr, demand = WHOLE): Need => ({ expr, demand, supplies: false });
export const supplier = (expr: Expr, demand: Demand): Need => ({ expr, demand, supplies: true });

const isNull = (expr: Expr): boolean => expr.kind === 'literal' && expr.value === null;

/**
 * What the engine must know of a node's operands. Synthesis writes its proofs into what it emits, but plain HCL goes to
 * the engine as it is. So a proof spares an operand only where the engine, too, does not look at it.
 */
export function engineNeeds(expr: Expr, demand: Demand, evaluator: Evaluator): Need[] {
  const valueOf = (node: Expr): Value | undefined => generalValue(node, evaluator);
  if (expr.kind === 'conditional') {
    const condition = valueOf(expr.condition);
    if (condition?.kind !== 'bool') return needsOf(expr, demand);
    return [decider(expr.condition), supplier(condition.value ? expr.whenTrue : expr.whenFalse, demand)];
  }
  if (expr.kind === 'operation' && expr.operands.some(isNull)) {
    return valueOf(expr)?.kind === 'bool' ? [] : expr.operands.map((operand) => decider(operand, SHAPE));
  }
  if (expr.kind === 'assume') {
    // The subject of a splat.
    const value = valueOf(expr.subject);
    const family = value && familyOf(value);
    if (family !== 'mapping' && family !== 'primitive') return needsOf(expr, demand);
    return [decider(expr.subject, SHAPE), ...needsOf(tuple([expr.subject]), demand)];
  }
  return expr.kind === 'call' && !expr.spread ? callNeeds(expr, demand, evaluator) : needsOf(expr, demand);
}

function upTo(args: readonly Expr[], isLast: (arg: Expr) => boolean): readonly Expr[] {
  return args.slice(0, args.findIndex(isLast) + 1 || undefined);
}

function callNeeds(call: Call, demand: Demand, evaluator: Evaluator): Need[] {
  const { name, args } = call;
  const isSettled = (arg: Expr): boolean => {
    const value = generalValue(arg, evaluator);
    return value !== undefined && isKnown(value) && !evaluator.attempt(arg).mayFail;
  };
  if (name === 'try') {
    const tried = upTo(args, isSettled).filter((arg) => generalValue(arg, evaluator));
    return needsOf({ ...call, args: tried }, demand);
  }
  if (name === 'coalesce') {
    const isTaken = (arg: Expr): boolean => {
      const value = generalValue(arg, evaluator);
      return isSettled(arg) && value?.kind !== 'null' && !(value?.kind === 'string' && value.value === '');
    };
    return needsOf({ ...call, args: upTo(args, isTaken) }, demand);
  }
  if (name === 'lookup' && args[0]) return [...needsOf(call, demand), decider(args[0])];
  if ((name === 'formatlist' || name === 'setproduct') && demand.path.length === 0 && demand.extent !== 'whole') {
    const isList = (value: Value | undefined): boolean => value !== undefined && familyOf(value) === 'sequence';
    return args.map((arg) => decider(arg, isList(generalValue(arg, evaluator)) ? SHAPE : WHOLE));
  }
  return needsOf(call, demand);
}

/** If the type makes a set on the way to the demanded part, all of that set: its unknown items may be equal. */
export function setOnTheWay(declared: Type, demand: Demand): Demand | undefined {
  const { path } = pastLists(demand);
  let type: Type | undefined = declared;
  for (let at = 0; type && at <= path.length; at++) {
    if (type.kind === 'set') return { path: path.slice(0, at), extent: 'whole' };
    type = isCollectionType(type)
      ? type.element
      : type.kind === 'object'
        ? type.attributes.get(String(path[at]))
        : undefined;
  }
  return undefined;
}
