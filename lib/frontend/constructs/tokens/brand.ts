import type { Expr } from '../../../expr/syntax/node';
import type { Late } from './types';

/** Registered, so that a construct library with its own copy of this package can exchange tokens with the app. */
export const EXPR = Symbol.for('stagecraft.token');

interface Branded {
  readonly [EXPR]: Expr;
}

/** Whether the value is itself a token. An array, an object or a string that holds one is not. */
export function isToken(value: unknown): value is Late<unknown> {
  return typeof value === 'object' && value !== null && (value as Partial<Branded>)[EXPR] !== undefined;
}

export function exprOf(token: Late<unknown>): Expr {
  return (token as unknown as Branded)[EXPR];
}
