import { isLiteralCollection } from './access';
import { collectLoosely, convert, loosen, unify } from '../values/convert';
import { EvaluationError, recover, Undecidable } from '../values/evaluation-error';
import type { Conditional, Expr } from '../syntax/node';
import { requireOperand, resultTypeOf } from './operators';
import type { Context, Scope } from './scope';
import { SMALLEST_SHARED } from '../syntax/sharing';
import { writtenParts } from './template';
import {
  BOOL,
  DYNAMIC,
  hasDynamic,
  isPrimitiveType,
  listOf,
  mapOf,
  objectOf,
  sameType,
  STRING,
  tupleOf,
} from '../values/type';
import { innerTypes, isCollectionType, type Type } from '../values/type';
import type { Value } from '../values/value';
import { describe, describeType, factsOf, familyOf, hasExactType, join, lengthBounds, objectValue } from '../values';
import { tupleValue, typeOf, unknown } from '../values';

/**
 * The engine evaluates both branches and converts the one it takes to a type that fits both. So the other branch
 * matters even when it fails: it then counts with whatever type the engine had worked out by then.
 */
export function evaluateConditional(context: Context, expr: Conditional, scope: Scope): Value {
  const condition = requireOperand(context.evaluate(expr.condition, scope), BOOL);
  const take = (branch: boolean): Value => {
    const taken = context.evaluate(branch ? expr.whenTrue : expr.whenFalse, scope);
    return besideBranch(context, taken, branch ? expr.whenFalse : expr.whenTrue, scope, branch);
  };
  if (condition.kind === 'bool') return take(condition.value);
  const [whenTrue, whenFalse] = [possibly(() => take(true)), possibly(() => take(false))];
  if (whenFalse instanceof EvaluationError) {
    if (whenTrue instanceof EvaluationError) throw whenTrue;
    return whenTrue;
  }
  if (whenTrue instanceof EvaluationError) return whenFalse;
  const either = join(whenTrue, whenFalse);
  // A null whose type is in doubt has become an unknown, but it takes nothing from the facts of the other branch.
  const nullAt = [expr.whenTrue, expr.whenFalse].findIndex((branch) => isNull(context.attempt(branch, scope).result));
  if (nullAt < 0 || either.kind !== 'unknown') return either;
  return unknown(either.type, { ...factsOf(nullAt === 0 ? whenFalse : whenTrue), notNull: false });
}

const isNull = (result: Value | EvaluationError): boolean => 'kind' in result && result.kind === 'null';

/** For a step that may never run: a false claim in it is no error yet, but nothing can be said of its value. */
export function possibly(step: () => Value): Value | EvaluationError {
  try {
    return recover(step);
  } catch (failure) {
    if (failure instanceof EvaluationError && !failure.limit) return unknown();
    throw failure;
  }
}

function besideBranch(context: Context, taken: Value, branch: Expr, scope: Scope, takenFirst: boolean): Value {
  const { result: other, mayFail } = context.attempt(branch, scope);
  if (other instanceof EvaluationError) {
    const type = typeLeftBy(context, branch, scope);
    if (type?.kind === 'dynamic') return taken;
    if (!type || !hasExactType(taken)) return besideUnknown(taken, unknown());
    return mayLoseType(branch, taken) ? convertedOrNot(type) : besideType(taken, type, takenFirst);
  }
  if (hasExactType(other) && typeOf(other).kind === 'dynamic') return taken;
  if (!hasExactType(taken) || !hasExactType(other)) return orUnconverted(besideUnknown(taken, other));
  const type = typeOf(other);
  if (sameType(typeOf(taken), type)) return taken;
  if (!mayFail || (keepsTypeOnFailure(branch) && !mayLoseType(branch, taken)))
    return besideType(taken, type, takenFirst);
  if (branch.kind !== 'call' && !isPrimitiveType(type)) return orUnconverted(besideUnknown(taken, other));
  return convertedOrNot(type);

  function convertedOrNot(otherType: Type): Value {
    const converted = recover(() => besideType(taken, otherType, takenFirst));
    if (!(converted instanceof EvaluationError)) return join(converted, taken);
    if (mayFail) return taken;
    throw new Undecidable();
  }

  /** A branch that fails with no type leaves the other as it is. */
  function orUnconverted(value: Value): Value {
    return mayFail && !isLiteralCollection(branch) ? join(value, taken) : value;
  }
}

function besideType(taken: Value, other: Type, takenFirst: boolean): Value {
  const own = typeOf(taken);
  const common = own.kind === 'dynamic' ? other : unify(takenFirst ? [own, other] : [other, own]);
  if (common && convertsTwice(own, other, common)) throw new Undecidable();
  if (common) return convert(taken, common);
  throw new EvaluationError(
    `The two branches give ${describe(taken)} and ${describeType(other)}, which have no type in common.`,
    {
      fix: 'Give both branches the same type, or make one of them null.',
    },
  );
}

/**
 * A tuple beside a list, or an object beside a map, is converted in two steps, and the engine gives the second step
 * the original value. That often fails where the members are collections of different types.
 */
function convertsTwice(own: Type, other: Type, common: Type): boolean {
  if (isCollectionType(own) || !isCollectionType(other) || !isCollectionType(common)) return false;
  const members = innerTypes(own);
  const pooled = unify(members);
  if (!pooled || isPrimitiveType(pooled) || sameType(pooled, common.element)) return false;
  return members.some((member) => !sameType(member, pooled));
}

/** What holds for `taken` where its type or the other branch's is not wholly known. */
function besideUnknown(taken: Value, other: Value): Value {
  const [ownType, otherType] = [typeOf(taken), typeOf(other)];
  if (otherType.kind === 'string' && familyOf(taken) === 'primitive') return convert(taken, STRING);
  if (taken.kind === 'tuple' && otherType.kind === 'tuple' && taken.items.length === otherType.elements.length) {
    return tupleValue(taken.items.map(loosen));
  }
  if (taken.kind === 'tuple' && (otherType.kind === 'tuple' || otherType.kind === 'list')) {
    const alone = otherType.kind === 'tuple' && otherType.elements.length === 0;
    return collectOrUnknown(() => (alone ? convert(taken, listOf(DYNAMIC)) : collectLoosely(taken, 'list')));
  }
  if (taken.kind === 'object' && otherType.kind === 'object') {
    const { attributes } = otherType;
    if (attributes.size === taken.entries.size && [...attributes.keys()].every((name) => taken.entries.has(name))) {
      return objectValue([...taken.entries].map(([name, value]) => [name, loosen(value)]));
    }
    return collectOrUnknown(() =>
      attributes.size === 0 ? convert(taken, mapOf(DYNAMIC)) : collectLoosely(taken, 'map'),
    );
  }
  // A length changes only when a list becomes a set or a map becomes an object.
  const family = familyOf(taken);
  const keepsLength = ownType.kind === 'object' || (family === 'sequence' && familyOf(other) === 'sequence');
  if (!keepsLength || taken.kind === 'null') return loosen(taken);
  return unknown(DYNAMIC, { notNull: factsOf(taken).notNull, family, length: lengthBounds(taken) });
}

/** The other branch may fail and leave this one unconverted, so a conversion that fails proves nothing. */
function collectOrUnknown(collect: () => Value): Value {
  const result = recover(collect);
  return result instanceof EvaluationError ? unknown() : result;
}

const keepsTypeOnFailure = (expr: Expr): boolean =>
  expr.kind === 'operation' || (expr.kind === 'template' && writtenParts(expr).length > 1);

/** A large node may be written once and read by name, and such a read fails with no type. A null stays null anyway. */
const mayLoseType = (branch: Expr, taken: Value): boolean => branch.size >= SMALLEST_SHARED && taken.kind !== 'null';

/** The type of the value that the engine has for a node, even if it fails. Undefined where that is not certain. */
export function typeLeftBy(context: Context, expr: Expr, scope: Scope, budget = { nodes: 1000 }): Type | undefined {
  const { result, mayFail } = context.attempt(expr, scope);
  if (!(result instanceof EvaluationError)) {
    return hasExactType(result) && (!mayFail || keepsTypeOnFailure(expr)) ? typeOf(result) : undefined;
  }
  if (result.fatal || budget.nodes-- <= 0) return undefined;
  const inner = (node: Expr): Type | undefined => typeLeftBy(context, node, scope, budget);
  const fails = (node: Expr): boolean => context.attempt(node, scope).result instanceof EvaluationError;
  const failsUntyped = (node: Expr): boolean => fails(node) && inner(node)?.kind === 'dynamic';
  const all = (nodes: readonly Expr[]): Type[] | undefined => {
    const types = nodes.map(inner);
    return types.every((type) => type !== undefined) ? types : undefined;
  };
  switch (expr.kind) {
    case 'call':
      return DYNAMIC;
    case 'operation':
      return resultTypeOf(expr.operator);
    case 'template':
      return keepsTypeOnFailure(expr) ? STRING : DYNAMIC;
    case 'index': {
      const operands = [expr.collection, expr.key];
      return operands.some(failsUntyped) || (!mayFail && !operands.some(fails)) ? DYNAMIC : undefined;
    }
    case 'for':
      return failsUntyped(expr.loop.collection) ? DYNAMIC : undefined;
    case 'tuple': {
      const types = all(expr.items);
      return types && tupleOf(types);
    }
    case 'object': {
      const types = isLiteralCollection(expr) ? all(expr.values) : undefined;
      return types && objectOf(new Map(types.map((type, at) => [(expr.keys[at] as string).normalize(), type])));
    }
    case 'conditional': {
      const [first, second] = all([expr.whenTrue, expr.whenFalse]) ?? [];
      return first && second && sameType(first, second) && !hasDynamic(first) ? first : undefined;
    }
    default:
      return undefined;
  }
}
