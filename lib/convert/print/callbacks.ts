import type { Binder, Expr } from '../../expr/syntax/node';
import { readsPart } from '../source/reads';
import { tokenCode, type Code } from './code';
import type { Context } from './context';
import { identifierOf, Identifiers } from './identifiers';

/** The context inside a function, whose parameters hide no name from outside. */
export const nestedIn = (context: Context): Context => ({
  ...context,
  identifiers: new Identifiers(context.identifiers),
});

export const parameterIn = ({ identifiers }: Context, wish: string): string =>
  identifiers.take(identifierOf(wish), identifierOf(`each_${wish}`));

export const arrow = (parameters: readonly (string | undefined)[], body: string): string =>
  `(${parameters.filter(Boolean).join(', ')}) => (${body})`;

export interface Parameters {
  readonly inner: Context;
  readonly value: string;
  /** Undefined if nothing reads it. */
  readonly key: string | undefined;
}

/** Binds a loop or a repeat to the parameters of a callback that will print `body`. */
export function parametersFor(
  context: Context,
  binder: Binder,
  body: readonly Expr[],
  wishes: { readonly key: string; readonly value: string },
  block?: Code['block'],
): Parameters {
  const inner = nestedIn(context);
  const value = readsPart(body, binder, 'value') ? parameterIn(inner, wishes.value) : inner.identifiers.take('_');
  const key = readsPart(body, binder, 'key') ? parameterIn(inner, wishes.key) : undefined;
  const binding = { value: tokenCode(value, block), key: key === undefined ? undefined : tokenCode(key) };
  return { inner: { ...inner, bindings: new Map(context.bindings).set(binder, binding) }, value, key };
}
