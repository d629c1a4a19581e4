import { CallSite } from '../../../diagnostics/call-site';
import { error } from '../../../diagnostics/diagnostic';
import { invalid } from '../../../expr/syntax/build';
import type { Expr } from '../../../expr/syntax/node';
import type { AnyCollection, InputItem } from './functions/parameter-types';
import { toExpr } from './input';
import { tokenOf } from './token';
import type { Token } from './types';

const lists = new WeakMap<Expr, Expr>();

/** Passes the items of a list as the last arguments of a function: `Fn.merge(spread(maps))` is `merge(maps...)`. */
export function spread<List extends AnyCollection>(list: List): Token<InputItem<List>> {
  const site = new CallSite(spread);
  const misplaced = invalid(
    error(site, 'spread() is not a value.', 'Use it only as the last argument of a function: Fn.merge(spread(maps)).'),
  );
  lists.set(misplaced, toExpr(list, site, 'spread(list)'));
  return tokenOf(misplaced);
}

/** The arguments of a call, with the list in place of a `spread` at their end. */
export function withSpread(args: readonly Expr[]): { args: readonly Expr[]; isSpread: boolean } {
  const last = args.at(-1);
  const list = last && lists.get(last);
  return list ? { args: args.with(-1, list), isSpread: true } : { args, isSpread: false };
}
