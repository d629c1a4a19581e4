import type { Evaluator, Scope } from '../expr/eval/evaluate';
import { bound, call, literal, template } from '../expr/syntax/build';
import type { Expr } from '../expr/syntax/node';
import type { Value } from '../expr/values/value';
import type { RepeatRecord } from './program';

/**
 * How the instances of the blocks in a repeat are keyed. These keys are in users' state: never change the rules.
 * - `none`: no key, for a `when` that is written as `lifecycle.enabled`.
 * - `index`: a native `count`. At most one `count`, and any `when`s.
 * - `key`: a `for_each` by the one `forEach`'s key, or by the one `count`'s index where a `when` may leave gaps in it.
 * - `joined`: a `for_each` by every level's index or key, escaped and joined with `/`.
 */
export interface Addressing {
  readonly kind: 'none' | 'index' | 'key' | 'joined';
  /** The enclosing repeats that add to the key, from the outermost. */
  readonly levels: readonly RepeatRecord[];
  /** The key of the current instance. */
  readonly key: Expr;
}

const addressings = new WeakMap<RepeatRecord, Addressing>();

export function addressingOf(repeat: RepeatRecord): Addressing {
  const addressing = addressings.get(repeat) ?? findAddressing(repeat);
  addressings.set(repeat, addressing);
  return addressing;
}

/** The key in the address of one instance. */
export function keyOf(repeat: RepeatRecord, instance: Scope, evaluator: Evaluator): string | number {
  const key = evaluator.evaluate(addressingOf(repeat).key, instance);
  return key.kind === 'number' ? key.value.toNumber() : textOf(key);
}

/** A key of a `forEach`, which is always a known string in an instance. */
export function textOf(key: Value): string {
  if (key.kind !== 'string') throw new Error(`The key of an instance is ${key.kind}.`);
  return key.value;
}

function findAddressing({ chain, isEnabled }: RepeatRecord): Addressing {
  const levels = chain.filter((level) => level.kind !== 'when');
  const [only] = levels;
  if (!only) return { kind: isEnabled ? 'none' : 'index', levels, key: literal(0) };
  if (levels.length > 1) {
    const parts = levels.flatMap((level) => [literal('/'), escapedKey(level)]).slice(1);
    return { kind: 'joined', levels, key: template(parts) };
  }
  const key = bound(only, 'key');
  if (only.kind === 'forEach') return { kind: 'key', levels, key };
  // Closing the gaps would move every later instance to another address whenever one condition flipped.
  const hasGaps = chain.some((level) => level.source.free.includes(only));
  return hasGaps ? { kind: 'key', levels, key: template([key]) } : { kind: 'index', levels, key };
}

function escapedKey(level: RepeatRecord): Expr {
  const key = bound(level, 'key');
  if (level.kind === 'count') return key;
  const replace = (text: Expr, from: string, to: string): Expr => call('replace', [text, literal(from), literal(to)]);
  return replace(replace(key, '%', '%25'), '/', '%2F');
}
