import { isFileSite } from '../../diagnostics/site';
import type { Evaluator } from '../../expr/eval/evaluate';
import { ANY, FLAT, SHAPE, WHOLE, within, type Demand } from '../../expr/flow/demand';
import { decides, needsOf, supplies, type Need } from '../../expr/flow/needs';
import { literal } from '../../expr/syntax/build';
import {
  isNull,
  type Bound,
  type Call,
  type Conditional,
  type Expr,
  type For,
  type Index,
  type Operation,
} from '../../expr/syntax/node';
import { familyOf, isKnown, lengthBounds, mayBeNull, typeOf, unknown } from '../../expr/values';
import { EvaluationError, resultOrFailure } from '../../expr/values/evaluation-error';
import { innerTypes, type Type } from '../../expr/values/type';
import type { Value } from '../../expr/values/value';

/**
 * What the engine must know of a node's operands. A proved value spares an operand only where the engine, too, does
 * not look at it, and whatever decides that is still needed. `cautious` spares only what every version of it does.
 */
export class Operands {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly isConservative: boolean,
  ) {}

  /** What holds for it in every instance, or undefined if it fails in them all, in a way that `try` recovers from. */
  valueOf(expr: Expr): Value | undefined {
    const result = resultOrFailure(() => this.evaluator.evaluate(expr));
    if (!(result instanceof EvaluationError)) return result;
    return result.fatal ? unknown() : undefined;
  }

  isEmpty(expr: Expr): boolean {
    const value = this.valueOf(expr);
    if (value?.kind === 'number') return value.value.sign() === 0;
    return value !== undefined && value.kind !== 'string' && value.kind !== 'unknown' && lengthBounds(value).max === 0;
  }

  of(expr: Expr, demand: Demand): Need[] {
    if (expr.kind === 'conditional') return this.ofConditional(expr, demand);
    if (expr.kind === 'index') return this.ofIndex(expr, demand);
    if (expr.kind === 'for') return this.ofLoop(expr, demand);
    if (expr.kind === 'bound') return this.ofItem(expr, demand);
    if (expr.kind === 'operation' && !this.isConservative) return this.ofOperation(expr, demand);
    return expr.kind === 'call' && !expr.spread && !this.isConservative
      ? this.ofCall(expr, demand)
      : needsOf(expr, demand);
  }

  private ofConditional(expr: Conditional, demand: Demand): Need[] {
    const condition = this.valueOf(expr.condition);
    const [whenTrue, whenFalse] = [expr.whenTrue, expr.whenFalse].map((branch) => this.valueOf(branch));
    // The branch that is taken is converted to fit the other, and the length of a set needs its items.
    const asked = (other: Value | undefined): Demand => (other && setOnTheWay(typeOf(other), demand)) ?? demand;
    const branches = [supplies(expr.whenTrue, asked(whenFalse)), supplies(expr.whenFalse, asked(whenTrue))];
    return [
      decides(expr.condition),
      ...branches.filter((_, at) => condition?.kind !== 'bool' || condition.value === (at === 0)),
    ];
  }

  private ofIndex(expr: Index, demand: Demand): Need[] {
    if (this.valueOf(expr))
      return [decides(expr.key), ...needsOf({ ...expr, key: this.asLiteral(expr.key) }, demand).slice(1)];
    // To see that there is no such item, the engine needs only the length or the keys.
    return [decides(expr.key), decides(expr.collection, SHAPE)];
  }

  private asLiteral(key: Expr): Expr {
    const value = key.kind === 'literal' ? undefined : this.valueOf(key);
    return value?.kind === 'string' || value?.kind === 'number' ? literal(String(value.value)) : key;
  }

  private ofLoop(expr: For, demand: Demand): Need[] {
    const { loop, condition } = expr;
    const over = decides(loop.collection, SHAPE);
    if (this.isEmpty(loop.isSplat ? expr : loop.collection)) return [over];
    const filter = condition && this.valueOf(condition);
    return condition && filter?.kind === 'bool' && !filter.value ? [over, decides(condition)] : needsOf(expr, demand);
  }

  /** A splat takes a value that is no list as its one item. */
  private ofItem(expr: Bound, demand: Demand): Need[] {
    const { binder } = expr;
    if (binder.kind !== 'loop' || !binder.isSplat) return needsOf(expr, demand);
    const value = this.valueOf(binder.collection);
    const family = value && familyOf(value);
    const [asList, asItem] = [supplies(binder.collection, within(ANY, demand)), supplies(binder.collection, demand)];
    return family === undefined ? [asList, asItem] : family === 'sequence' || family === 'set' ? [asList] : [asItem];
  }

  private ofOperation(expr: Operation, demand: Demand): Need[] {
    const { operator, operands } = expr;
    if (operator === '==' || operator === '!=') {
      const subject = operands.some(isNull) ? operands.find((operand) => !isNull(operand)) : undefined;
      if (subject)
        return subject.kind === 'template' && subject.parts.length > 1 && isFileSite(subject.site)
          ? []
          : [decides(subject, SHAPE)];
    }
    if (operator !== '&&' && operator !== '||') return needsOf(expr, demand);
    const settles = (operand: Expr): boolean => {
      const value = this.valueOf(operand);
      return value?.kind === 'bool' && value.value === (operator === '||');
    };
    const settling = operands.find(settles);
    return settling ? [decides(settling)] : needsOf(expr, demand);
  }

  private ofCall(call: Call, demand: Demand): Need[] {
    const { name, args } = call;
    const upTo = (isLast: (value: Value, arg: Expr) => boolean): readonly Expr[] => {
      const last = args.findIndex((arg) => {
        const value = this.valueOf(arg);
        return value !== undefined && isLast(value, arg);
      });
      return last < 0 ? args : args.slice(0, last + 1);
    };
    if (name === 'try') {
      const tried = upTo((value, arg) => isKnown(value) && !this.evaluator.attempt(arg).mayFail);
      return needsOf({ ...call, args: tried }, demand);
    }
    if (name === 'coalesce' || name === 'coalescelist') {
      const isCollection = (value: Value): boolean =>
        name === 'coalesce' && (familyOf(value) ?? 'primitive') !== 'primitive';
      const isTaken = (value: Value): boolean =>
        !mayBeNull(value) &&
        (isCollection(value) || value.kind === 'number' || value.kind === 'bool' || lengthBounds(value).min > 0);
      return upTo(isTaken).flatMap((arg) => [supplies(arg, demand), decides(arg, SHAPE)]);
    }
    const [map, key] = args;
    if (name === 'lookup' && map && key)
      return [decides(key), ...needsOf({ ...call, args: args.with(1, this.asLiteral(key)) }, demand).slice(1)];
    if ((name === 'formatlist' || name === 'setproduct') && demand.path.length === 0 && demand.extent !== 'whole') {
      const isList = args.map((arg) => familyOf(this.valueOf(arg) ?? unknown()) === 'sequence');
      // With one set among its arguments, a product is a set too.
      const keepsLengths = name === 'formatlist' || !isList.includes(false);
      return args.map((arg, at) => decides(arg, keepsLengths && isList[at] ? SHAPE : WHOLE));
    }
    return needsOf(call, demand);
  }
}

/** If converting to the type makes a set on the way to the demanded part, all of that set: its unknown items may be equal. */
export function setOnTheWay(declared: Type, { path }: Demand): Demand | undefined {
  let types = [declared];
  for (let at = 0; at <= path.length; at++) {
    const step = path[at];
    if (step === FLAT) types = types.flatMap(pastListTypes);
    if (types.some(({ kind }) => kind === 'set')) return { path: path.slice(0, at), extent: 'whole' };
    if (step === FLAT) continue;
    types = [
      ...new Set(
        types.flatMap((type) =>
          type.kind === 'object' && typeof step === 'string' ? (type.attributes.get(step) ?? []) : innerTypes(type),
        ),
      ),
    ];
  }
  return undefined;
}

const pastListTypes = (type: Type): readonly Type[] =>
  type.kind === 'list' || type.kind === 'tuple' ? innerTypes(type).flatMap(pastListTypes) : [type];
