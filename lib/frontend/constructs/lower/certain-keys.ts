import type { Key } from '../../../address/address';
import { Evaluator } from '../../../expr/eval/evaluate';
import { unknown } from '../../../expr/values';
import { EvaluationError, resultOrFailure } from '../../../expr/values/evaluation-error';
import { addressingOf, keyOf } from '../../../program/addressing';
import type { BlockRecord } from '../../../program/program';

/** The keys of the instances that a block has whatever its variables and other blocks turn out to be. */
export function certainKeysOf({ repeat, overrides }: BlockRecord): (Key | undefined)[] {
  if (overrides.some(({ path }) => path[0] === 'count' || path[0] === 'for_each')) return [];
  if (!repeat) return [undefined];
  const evaluator = new Evaluator({ reference: () => unknown() });
  const keys = resultOrFailure(() =>
    repeat.chain
      .reduce((scopes, level) => scopes.flatMap((scope) => evaluator.instancesOf(level, scope) ?? []), [evaluator.root])
      .map((scope) => (addressingOf(repeat).kind === 'none' ? undefined : keyOf(repeat, scope, evaluator))),
  );
  return keys instanceof EvaluationError ? [] : keys;
}
