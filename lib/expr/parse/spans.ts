import type { Expr } from '../syntax/node';

/** Offsets in the text of a file. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Where a list or an object is written, and each of its members, so that comments can be matched to them. */
export interface Spans extends Span {
  readonly members: readonly Span[];
}

const spans = new WeakMap<Expr, Spans>();

export const spansOf = (expr: Expr): Spans | undefined => spans.get(expr);

export function withSpans(expr: Expr, written: Spans | undefined): Expr {
  if (written) spans.set(expr, written);
  return expr;
}
