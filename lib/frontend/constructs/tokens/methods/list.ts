import { index, literal } from '../../../../expr/syntax/build';
import type { Expr } from '../../../../expr/syntax/node';
import type { CollectionMethods, ListMethods } from '../types';
import { variadic, type MethodTable, type Step } from './step';

export const LIST_METHODS: MethodTable<Omit<ListMethods, keyof CollectionMethods>> = {
  at(step, given) {
    const isFromEnd = typeof given === 'number' && given < 0;
    const position = positionOf(step, isFromEnd ? -given : given, 'index');
    const key = isFromEnd ? step.operation('-', step.call('length', step.subject), position) : position;
    return index(step.subject, key, step.site);
  },

  slice(step, start, end) {
    const length = step.call('length', step.subject);
    const to = end === undefined ? length : clamp(step, end, 'end', length);
    const from = start === 0 ? literal(0) : clamp(step, start, 'start', length);
    return step.call('slice', step.subject, start === 0 || to === length ? from : step.call('min', from, to), to);
  },

  concat: variadic((step, ...lists) =>
    step.call('concat', step.subject, ...lists.map((list) => step.input(list, 'list'))),
  ),
  distinct: (step) => step.call('distinct', step.subject),
  reverse: (step) => step.call('reverse', step.subject),

  chunk(step, size) {
    if (typeof size === 'number' && !(Number.isInteger(size) && size > 0)) {
      return step.reject(`.chunk() cannot make lists of ${size} items.`, 'Give a whole number, one or more.');
    }
    return step.call('chunklist', step.subject, step.input(size, 'size'));
  },
};

function positionOf(step: Step, given: unknown, parameter: string): Expr {
  if (typeof given !== 'number' || Number.isInteger(given)) return step.input(given, parameter);
  return step.reject(`The ${parameter} of .${step.name}() must be a whole number.`, 'Round it with Math.floor().');
}

function clamp(step: Step, given: unknown, parameter: string, length: Expr): Expr {
  if (typeof given === 'number' && given < 0) {
    return step.call('max', step.operation('-', length, positionOf(step, -given, parameter)), literal(0));
  }
  return step.call('min', positionOf(step, given, parameter), length);
}
