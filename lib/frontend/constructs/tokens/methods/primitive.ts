import { and, literal, or, template } from '../../../../expr/syntax/build';
import type { Operator } from '../../../../expr/syntax/node';
import type { BooleanMethods, NumberMethods, StringMethods } from '../types';
import { choose } from './common';
import type { Method, MethodTable } from './step';

const applying =
  (name: string): Method =>
  (step) =>
    step.call(name, step.subject);

const binary =
  (operator: Operator): Method =>
  (step, other) =>
    step.operation(operator, step.subject, step.input(other, 'other'));

export const STRING_METHODS: MethodTable<StringMethods> = {
  split: (step, separator) => step.call('split', step.input(separator, 'separator'), step.subject),
  startsWith: (step, prefix) => step.call('startswith', step.subject, step.input(prefix, 'prefix')),
  endsWith: (step, suffix) => step.call('endswith', step.subject, step.input(suffix, 'suffix')),
  toUpperCase: applying('upper'),
  toLowerCase: applying('lower'),
  trim: applying('trimspace'),
  toNumber: applying('tonumber'),

  replace(step, givenText, givenReplacement) {
    const text = step.input(givenText, 'text');
    const replacement = step.input(givenReplacement, 'replacement');
    // The engine's `replace` takes text between slashes for a pattern.
    const mayLookLikePattern = text.kind !== 'literal' || /^\/.*\/$/s.test(String(text.value));
    if (mayLookLikePattern) return step.call('join', replacement, step.call('split', text, step.subject));
    return step.call('replace', step.subject, text, replacement);
  },

  replaceRegex(step, pattern, replacement) {
    const slashed = template([literal('/'), step.input(pattern, 'pattern'), literal('/')], step.site);
    return step.call('replace', step.subject, slashed, step.input(replacement, 'replacement'));
  },

  matches(step, pattern) {
    const found = step.call('regexall', step.input(pattern, 'pattern'), step.subject);
    return step.operation('>', step.call('length', found), literal(0));
  },

  substring(step, start, end) {
    if ([start, end].some((bound) => typeof bound === 'number' && !(Number.isInteger(bound) && bound >= 0))) {
      return step.reject(
        'The bounds of .substring() must be whole numbers, zero or more.',
        'To count from the end, use Fn.substr(text, -n, n).',
      );
    }
    const offset = step.input(start, 'start');
    if (end === undefined) return step.call('substr', step.subject, offset, literal(-1));
    const length =
      typeof start === 'number' && typeof end === 'number'
        ? literal(Math.max(end - start, 0))
        : step.call('max', step.operation('-', step.input(end, 'end'), offset), literal(0));
    return step.call('substr', step.subject, offset, length);
  },
};

export const NUMBER_METHODS: MethodTable<NumberMethods> = {
  plus: binary('+'),
  minus: binary('-'),
  times: binary('*'),
  dividedBy: binary('/'),
  modulo: binary('%'),
  greaterThan: binary('>'),
  lessThan: binary('<'),
  atLeast: binary('>='),
  atMost: binary('<='),
  negate: (step) => step.operation('negate', step.subject),
  floor: applying('floor'),
  ceil: applying('ceil'),
  abs: applying('abs'),
};

export const BOOLEAN_METHODS: MethodTable<BooleanMethods> = {
  and: (step, other) => and(step.subject, step.input(other, 'other'), step.site),
  or: (step, other) => or(step.subject, step.input(other, 'other'), step.site),
  not: (step) => step.operation('!', step.subject),
  ifElse: (step, whenTrue, whenFalse) =>
    choose(step, step.subject, step.input(whenTrue, 'whenTrue'), step.input(whenFalse, 'whenFalse')),
};
