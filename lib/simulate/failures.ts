import type { Site } from '../diagnostics/site';
import { raw } from '../expr/syntax/build';
import type { Reference } from '../expr/syntax/node';
import { convert } from '../expr/values/convert';
import { EvaluationError, recover } from '../expr/values/evaluation-error';
import type { Value } from '../expr/values/value';

/** The engine computes each name and each argument by itself, so no `try` around what reads one recovers from its failure. */
export function fatally(compute: () => Value): Value {
  try {
    return compute();
  } catch (failure) {
    throw failure instanceof EvaluationError
      ? Object.assign(failure.within('', { fatal: true }), { node: failure.node })
      : failure;
  }
}

/** For a failure that belongs to a line rather than to a step of an expression. */
export const failingAt = (site: Site, failure: EvaluationError): EvaluationError =>
  Object.assign(failure.within('', { fatal: true }), { node: raw([], site) });

export function typed(value: Value, { type }: Reference, text: string): Value {
  const converted = recover(() => convert(value, type));
  if (!(converted instanceof EvaluationError)) return converted;
  throw converted.within(`The value given for ${text} does not fit its type. `, {
    fatal: true,
    fix: 'Give one that does.',
  });
}
