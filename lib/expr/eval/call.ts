import once from 'lodash/once';
import { convert } from '../values/convert';
import { EvaluationError, Undecidable } from '../values/evaluation-error';
import type { Call, Expr } from '../syntax/node';
import { verdict } from './operators';
import { isLiteralCollection } from './access';
import { renderTemplate } from './render';
import { typeNamedBy } from './type-expression';
import type { Context, Scope } from './scope';
import { DYNAMIC } from '../values/type';
import type { Value } from '../values/value';
import { failureAbout, familyOf, isKnown, itemsOf, joinAll, unknown } from '../values';
import type { CallContext, FunctionSpec, Parameter } from '../functions/spec';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- It is a fifth of the library, and many apps evaluate no call.
const functionTable = once(() => require('../functions/table') as typeof import('../functions/table'));

export function evaluateCall(context: Context, call: Call, scope: Scope): Value {
  const { name, args, spread } = call;
  if (name === 'try' && !spread) return evaluateTry(context, args, scope);
  if (name === 'can' && !spread && args.length === 1) return evaluateCan(context, args[0]!, scope);
  if (name === 'convert' && !spread && args.length === 2) return evaluateConvert(context, args[0]!, args[1]!, scope);
  const values = args.map((arg) => context.evaluate(arg, scope));
  if (name === 'issensitive' && !spread && args.length === 1) return verdict(isMarked(args[0]!, values[0]!));
  const { FUNCTIONS, OPENTOFU_FUNCTIONS } = functionTable();
  const spec = FUNCTIONS.get(name) ?? OPENTOFU_FUNCTIONS.get(name);
  // A provider's function, or one that is newer than the table.
  if (!spec) return unknown();
  if (context.hasStandIn(call)) return anyResultOf(spec);
  const callContext: CallContext = {
    files: context.files,
    enclosingTemplate: context.rendering?.call.name,
    render: (template) => renderTemplate(context, template),
    markMayFail: () => {
      context.markMayFail();
    },
  };
  const isShared = FUNCTIONS.has(name);
  if (!isShared) context.markMayFail();
  try {
    const expanded = spread ? expandLast(values) : values;
    return expanded ? callFunction(spec, expanded, callContext) : anyResultOf(spec);
  } catch (failure) {
    if (!(failure instanceof EvaluationError)) throw failure;
    if (call.failsValidation && values[0]?.kind === 'string') throw failedValidation(values[0].value);
    const parameter = failure.argument === undefined ? undefined : parameterAt(spec, failure.argument);
    const place = parameter ? `, argument ${failure.argument! + 1} (${parameter.name})` : '';
    throw failure.within(`${isShared ? 'Fn.' : ''}${name}()${place}: `);
  }
}

const failedValidation = (message: string): EvaluationError =>
  new EvaluationError(`This parameter's value fails a validation: ${message}`, {
    redacted: "This parameter's value fails a validation.",
    fix: 'Pass the construct a value that meets the condition.',
  });

export function isEngineFunction(name: string): boolean {
  const { FUNCTIONS, OPENTOFU_FUNCTIONS } = functionTable();
  return FUNCTIONS.has(name) || OPENTOFU_FUNCTIONS.has(name) || ['try', 'can', 'convert', 'issensitive'].includes(name);
}

export function callFunction(spec: FunctionSpec, given: readonly Value[], context: CallContext): Value {
  const { length: required } = spec.parameters;
  if (given.length < required || (given.length > required && !spec.variadic)) {
    const expected = `${spec.variadic ? 'at least ' : ''}${required} argument${required === 1 ? '' : 's'}`;
    throw new EvaluationError(`It takes ${expected}, but got ${given.length}.`, { fix: `Pass ${expected}.` });
  }
  const args = given.map((arg, at) => prepare(arg, parameterAt(spec, at)!, at));
  const ready = args.every((arg, at) => isKnown(arg) || parameterAt(spec, at)!.acceptsUnknown);
  try {
    const result = ready && spec.evaluate ? spec.evaluate(args, context) : spec.shape?.(args);
    if (result) return result;
  } catch (failure) {
    if (!(failure instanceof Undecidable)) throw failure;
  }
  return unknown(typeof spec.returns === 'function' ? spec.returns(args) : spec.returns, { notNull: !spec.nullable });
}

const anyResultOf = ({ returns, nullable }: FunctionSpec): Value =>
  unknown(typeof returns === 'function' ? DYNAMIC : returns, { notNull: !nullable });

const parameterAt = (spec: FunctionSpec, at: number): Parameter | undefined => spec.parameters[at] ?? spec.variadic;

function prepare(arg: Value, { type, nullable }: Parameter, argument: number): Value {
  if (arg.kind === 'null' && !nullable) {
    throw new EvaluationError('It must not be null.', { argument, fix: 'Give it a default with Fn.coalesce().' });
  }
  try {
    // A null would fail the call, so every result comes from a value that is not one.
    return convert(arg.kind === 'unknown' && !nullable && !arg.notNull ? { ...arg, notNull: true } : arg, type);
  } catch (failure) {
    throw failure instanceof EvaluationError ? failure.within('', { argument }) : failure;
  }
}

function expandLast(values: readonly Value[]): readonly Value[] | undefined {
  const last = values.at(-1)!;
  if (last.kind === 'null' || familyOf(last) === 'primitive' || familyOf(last) === 'mapping') {
    throw failureAbout(last, (shown) => `Cannot spread ${shown} into arguments.`, { fix: 'Give a list or a set.' });
  }
  const items = itemsOf(last);
  return items && [...values.slice(0, -1), ...items];
}

/** Any argument that worked on an unknown may yet fail, and pass the turn to the next. */
function evaluateTry(context: Context, args: readonly Expr[], scope: Scope): Value {
  const candidates: Value[] = [];
  let failure = new EvaluationError('Fn.try() needs at least one argument.', { fix: 'Pass the value to try.' });
  for (const arg of args) {
    const { result, mayFail } = context.attempt(arg, scope);
    if (!(result instanceof EvaluationError)) {
      candidates.push(result);
      if (!mayFail && (isKnown(result) || context.isApplied)) break;
    } else if (!result.fatal) {
      failure = result.within('Every argument of Fn.try() fails. The last: ');
    } else if (candidates.length === 0) {
      throw result;
    } else {
      return unknown();
    }
  }
  if (candidates.length === 0) throw failure;
  return joinAll(candidates);
}

function evaluateCan(context: Context, arg: Expr, scope: Scope): Value {
  const { result, mayFail } = context.attempt(arg, scope);
  if (!(result instanceof EvaluationError))
    return verdict(mayFail || !(isKnown(result) || context.isApplied) ? undefined : true);
  if (result.fatal) throw result;
  return verdict(false);
}

/** Only Terraform has it. */
function evaluateConvert(context: Context, subject: Expr, typeExpr: Expr, scope: Scope): Value {
  context.markMayFail();
  const type = typeNamedBy(typeExpr, (fallback) => context.evaluate(fallback, scope));
  return convert(context.evaluate(subject, scope), type);
}

/** Whether the value as a whole is sensitive, where the expression alone shows it. */
function isMarked(expr: Expr, value: Value): boolean | undefined {
  if (expr.kind === 'literal' || isLiteralCollection(expr)) return false;
  if (expr.kind !== 'call' || !isKnown(value)) return undefined;
  return expr.name === 'sensitive' || (expr.name === 'nonsensitive' ? false : undefined);
}
