import { bound, call, forExpr, literal, loopOver, tuple } from '../../../../expr/syntax/build';
import type { Expr, Loop } from '../../../../expr/syntax/node';
import type { CollectionMethods } from '../types';
import { firstOr, optional } from './common';
import { kindOf } from './kind';
import type { MethodTable, Step } from './step';

export const COLLECTION_METHODS: MethodTable<CollectionMethods> = {
  map(step, transform) {
    const loop = loopFor(step, transform);
    return forExpr(loop, { value: step.run(transform, loop) }, step.site);
  },

  filter(step, test) {
    // What is not plainly a set comes out as a list, which for a set has the same items in the same order.
    const passing = itemsPassing(step, test);
    return kindOf(step.subject) === 'set' ? step.call('toset', passing) : passing;
  },

  find(step, test) {
    const passing = itemsPassing(step, test);
    return optional(firstOr(step, passing, literal(null)), passing);
  },

  flatMap(step, transform) {
    const loop = loopFor(step, transform);
    return concatenate(step, loop, step.run(transform, loop));
  },

  flat(step) {
    const loop = loopFor(step);
    return concatenate(step, loop, bound(loop, 'value'));
  },

  some: (step, test) => step.call('anytrue', verdicts(step, test)),
  every: (step, test) => step.call('alltrue', verdicts(step, test)),
  sort: (step) => step.call('sort', step.subject),
  toList: (step) => step.listOf(items(step)),
  toSet: (step) => step.call('toset', step.subject),

  join: (step, separator) =>
    step.call('join', step.input(separator === undefined ? ',' : separator, 'separator'), step.subject),

  keyBy(step, key) {
    const loop = loopFor(step, key);
    return forExpr(loop, { key: step.run(key, loop), value: bound(loop, 'value') }, step.site);
  },

  toMap(step, key, value) {
    const loop = loopFor(step, key, value);
    return forExpr(loop, { key: step.run(key, loop), value: step.run(value, loop) }, step.site);
  },

  groupBy(step, key) {
    const loop = loopFor(step, key);
    return forExpr(loop, { key: step.run(key, loop), value: bound(loop, 'value'), grouped: true }, step.site);
  },
};

function items(step: Step): Expr {
  if (kindOf(step.subject) !== 'map') return step.subject;
  return step.reject(
    `.${step.name}() is for lists and sets, but this is a map.`,
    'Use .mapValues() or .filterEntries(), or first take its .keys(), .values() or .entries().',
  );
}

/** The engine gives a set's item as its own index, so a callback that may read the index gets a list to loop over. */
function loopFor(step: Step, ...callbacks: unknown[]): Loop {
  const mayReadIndex = callbacks.some((callback) => typeof callback === 'function' && callback.length !== 1);
  return loopOver(mayReadIndex ? step.listOf(items(step)) : items(step));
}

function itemsPassing(step: Step, test: unknown): Expr {
  const loop = loopFor(step, test);
  return forExpr(loop, { value: bound(loop, 'value'), condition: step.test(test, loop) }, step.site);
}

function verdicts(step: Step, test: unknown): Expr {
  const loop = loopFor(step, test);
  return forExpr(loop, { value: step.test(test, loop) }, step.site);
}

/** Not `flatten`, which is deep, and unknown while any item might be a list. `concat` takes no set, and needs one list. */
function concatenate(step: Step, loop: Loop, inner: Expr): Expr {
  const kind = kindOf(inner);
  if (kind !== undefined && kind !== 'list' && kind !== 'set') {
    return step.reject(
      `The callback of .${step.name}() must return a list or a set.`,
      'Use .map() for one value per item, and return [] for none.',
    );
  }
  return call('concat', [tuple([]), forExpr(loop, { value: step.listOf(inner) }, step.site)], step.site, true);
}
