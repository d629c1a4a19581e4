import { emptyToExpr, valueToExpr } from '../expr/eval/plain';
import * as build from '../expr/syntax/build';
import { has, hasPlainKeys, Trait, type Expr } from '../expr/syntax/node';
import { isMapping, isSequence, membersOf, nullValue } from '../expr/values';
import { convert } from '../expr/values/convert';
import { EvaluationError, resultOrFailure } from '../expr/values/evaluation-error';
import { innerTypes, isPrimitiveType, sameType, withoutOptional } from '../expr/values/type';
import type { CollectionType, Type } from '../expr/values/type';
import type { Value } from '../expr/values/value';
import { constantOf } from './constants';
import type { ConditionRecord, VariableRecord } from './program';

export type ParameterDeclaration = Pick<VariableRecord, 'type' | 'default' | 'nullable' | 'sensitive'>;

const NULL = build.literal(null);

/** What a module's variable makes of the value that it is given, as an expression. `given` is undefined if it is given none. */
export function asParameter(given: Expr | undefined, declared: ParameterDeclaration): Expr {
  const { type, nullable, sensitive } = declared;
  const written = declared.default;
  const typed = written && resultOrFailure(() => convert(written, type));
  const fallback = typed && writtenOut(typed instanceof EvaluationError ? written : typed);
  const chosen = given && fallback && nullable === false ? unlessNull(given, fallback) : (given ?? fallback ?? NULL);
  const value =
    type.kind === 'dynamic'
      ? chosen
      : build.spelledOut(converted(chosen, type), 'converted', [chosen, described(type)]);
  const marked = has(value, Trait.refers | Trait.providerFunction | Trait.invalid) ? value : asConstant(value);
  return sensitive ? build.call('sensitive', [marked]) : marked;
}

/** A literal would be written as JSON, which the emitter cannot hide from the engine's validation. */
function asConstant(value: Expr): Expr {
  const computed = value.kind === 'literal' ? build.index(build.tuple([value]), build.literal(0)) : value;
  return { ...computed, traits: computed.traits | Trait.parameter, standsFor: value };
}

/** The engine has no way to raise an error in an expression, but quotes the text that it fails to convert. */
export function validated(value: Expr, validations: readonly ConditionRecord[]): Expr {
  return validations.reduce((checked, { condition, message }) => {
    const failure = { ...build.call('tonumber', [message], condition.site), failsValidation: true } as const;
    const position = build.conditional(build.declassified(condition), build.literal(0), failure);
    return build.index(build.tuple([checked]), position);
  }, value);
}

/** A known value, with its exact type where the language can say that, and else as the literal that converts to it. */
export function writtenOut(value: Value): Expr {
  const exact = valueToExpr(value);
  if (exact) return exact;
  if (isSequence(value)) return build.tuple(value.items.map(writtenOut));
  if (isMapping(value)) return build.object([...value.entries.keys()], membersOf(value).map(writtenOut));
  return value.kind === 'number' ? build.call('tonumber', [build.literal(value.value.toString())]) : NULL;
}

/** The engine has no function that converts to any type, so each level is converted by itself. */
function converted(value: Expr, type: Type): Expr {
  if (type.kind === 'dynamic') return value;
  if (isPrimitiveType(type)) return build.call(`to${type.kind}`, [value]);
  if (value.kind === 'reference' && sameType(value.type, type) && withoutOptional(type) === type) return value;
  const constant = has(value, Trait.refers | Trait.invalid) || value.free.length > 0 ? undefined : constantOf(value);
  const result = constant && resultOrFailure(() => convert(constant, type));
  const written = result && !(result instanceof EvaluationError) && valueToExpr(result);
  if (written) return written;
  const shaped = 'element' in type ? convertedCollection(value, type) : convertedMembers(value, type);
  if (['tuple', 'object', 'for', 'instances'].includes(value.kind)) return shaped;
  return build.conditional(isNull(value), valueToExpr(nullValue(withoutOptional(type))) ?? NULL, shaped);
}

function convertedCollection(value: Expr, { kind, element }: CollectionType): Expr {
  const whole = (members: Expr): Expr => build.call(`to${kind}`, [members]);
  if (element.kind === 'dynamic') return whole(value);
  const each = (member: Expr): Expr => converted(member, element);
  if (value.kind === 'tuple' && value.items.length > 0) return whole(build.tuple(value.items.map(each)));
  if (value.kind === 'object' && value.keys.length > 0) return whole(build.object(value.keys, value.values.map(each)));
  const loop = build.loopOver(value);
  const key = kind === 'map' ? build.bound(loop, 'key') : undefined;
  const filled = whole(build.forExpr(loop, { key, value: each(build.bound(loop, 'value')) }));
  // With no item to tell it, the engine would leave the type of the items open.
  const empty = emptyToExpr(kind, withoutOptional(element));
  const isEmpty = build.operation('==', [build.call('length', [value]), build.literal(0)]);
  return empty ? either(build.declassified(isEmpty), empty, filled) : filled;
}

function convertedMembers(value: Expr, type: Type): Expr {
  if (type.kind !== 'object')
    return build.tuple(innerTypes(type).map((item, at) => converted(build.index(value, build.literal(at)), item)));
  const members = [...type.attributes].map(([name, inner]) => {
    const fallback = type.optional?.get(name);
    const given = memberOf(value, name, fallback !== undefined);
    const filled = fallback?.kind === 'null' ? undefined : fallback && writtenOut(fallback);
    return converted(filled ? unlessNull(given, filled) : given, inner);
  });
  return build.object([...type.attributes.keys()], members);
}

function memberOf(holder: Expr, name: string, isOptional: boolean): Expr {
  const written = hasPlainKeys(holder)
    ? (holder.values[holder.keys.lastIndexOf(name)] ?? (isOptional && NULL))
    : undefined;
  // `try` and `lookup` would be unknown as long as any other member is.
  const padded = isOptional ? build.call('merge', [build.object([name], [NULL]), holder]) : holder;
  return written || build.index(padded, build.literal(name));
}

function unlessNull(value: Expr, fallback: Expr): Expr {
  const chosen = value.kind === 'literal' ? (value.value === null ? fallback : value) : undefined;
  return build.spelledOut(chosen ?? either(isNull(value), fallback, value), 'unless null', [value, fallback]);
}

/** Unlike a conditional, this converts neither value to the type of the other. */
const either = (condition: Expr, whenTrue: Expr, whenFalse: Expr): Expr =>
  build.index(build.tuple([whenTrue, whenFalse]), build.conditional(condition, build.literal(0), build.literal(1)));

const isNull = (value: Expr): Expr => build.declassified(build.operation('==', [value, NULL]));

function described(type: Type): Expr {
  const inner = innerTypes(type).map(described);
  if (type.kind !== 'object') return build.call(type.kind, inner);
  const optional = [...(type.optional ?? [])];
  return build.call(type.kind, [
    build.object([...type.attributes.keys()], inner),
    build.object(
      optional.map(([name]) => name),
      optional.map(([, value]) => writtenOut(value)),
    ),
  ]);
}
