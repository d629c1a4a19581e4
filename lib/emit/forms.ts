import * as build from '../expr/syntax/build';
import type { Expr, Referent } from '../expr/syntax/node';
import type { RepeatRecord } from '../program/program';

const ADDRESS: Referent = { kind: 'address', repeat: undefined };

/** Something of the configuration that only the emitter knows, such as `local.zones`. */
export const addressed = (address: string): Expr => build.reference(ADDRESS, address);

/** `body` for every instance of the chain, nested level by level: a list for a count, a map for a forEach. */
export function nested(chain: readonly RepeatRecord[], body: Expr): Expr {
  return chain.reduceRight((inner, level) => build.instances(level, inner), body);
}

/** The same as one list. `body` must not be a list itself. */
export function flattened(chain: readonly RepeatRecord[], body: Expr): Expr {
  const lists = chain.reduceRight((inner, level) => {
    const all = build.instances(level, inner);
    return level.kind === 'forEach' ? build.call('values', [all]) : all;
  }, body);
  return chain.length === 1 ? lists : build.call('flatten', [chain.length === 0 ? build.tuple([lists]) : lists]);
}

/** The part of a nested table that belongs to the current instance of the chain. */
export function lookedUp(table: Expr, chain: readonly RepeatRecord[]): Expr {
  return chain.reduce((outer, level) => build.index(outer, build.bound(level, 'key')), table);
}

/** `value`, known while planning even if the others are not, but ordered after all that they read. */
export function keeping(value: Expr, others: readonly Expr[]): Expr {
  return others.length === 0 ? value : build.index(build.tuple([value, ...others]), build.literal(0));
}

/** Computes `value` once, however often `body` reads it. */
export function letting(value: Expr, body: (name: Expr) => Expr): Expr {
  const loop = build.loopOver(build.tuple([value]));
  return build.index(build.forExpr(loop, { value: body(build.bound(loop, 'value')) }), build.literal(0));
}
