import { assume, bound, conditional, forExpr, index, literal, loopOver, tuple } from '../../../../expr/syntax/build';
import { has, Trait, type Claim, type Expr } from '../../../../expr/syntax/node';
import { isWrittenAsSplat } from '../../../../expr/syntax/print';
import { isToken } from '../brand';
import { isPlainText } from '../embedded';
import type { CommonMethods } from '../types';
import { isPrimitive, kindOf } from './kind';
import type { Method, Step } from './step';

const LOOP_PARTS = ['key', 'value', 'if', 'grouped'];

/** The list whose first item, if it has one, an optional value is. */
const candidatesOf = new WeakMap<Expr, Expr>();

export function optional(value: Expr, candidates: Expr): Expr {
  candidatesOf.set(value, candidates);
  return value;
}

/** Unlike a conditional, this does not convert the item and the fallback to one type. */
export function firstOr(step: Step, list: Expr, fallback: Expr): Expr {
  return index(step.call('concat', list, tuple([fallback])), literal(0), step.site);
}

/** The engine's conditional, unless it would plainly turn a number or a boolean into a string. */
export function choose(step: Step, condition: Expr, whenTrue: Expr, whenFalse: Expr): Expr {
  const kinds = [kindOf(whenTrue), kindOf(whenFalse)];
  if (kinds[0] !== kinds[1] && kinds.every((kind) => isPrimitive(kind) && kind !== 'null')) {
    return step.reject(
      `.${step.name}() chooses between a ${kinds.join(' and a ')}, but the engine needs one type.`,
      'Give two values of the same type. A template literal makes a string, and .toNumber() a number.',
    );
  }
  return conditional(condition, whenTrue, whenFalse, step.site);
}

type Shared = Exclude<keyof CommonMethods, 'toString'> | 'isEmpty' | 'includes' | 'for';

/** The methods that several types share. Types are erased, so each must be right for all of them. */
export const COMMON_METHODS: Record<Shared, Method> = {
  equals: (step, other) => compare(step, '==', step.input(other, 'other')),
  notEquals: (step, other) => compare(step, '!=', step.input(other, 'other')),
  isIdenticalTo: (step, other) => step.operation('==', step.subject, step.input(other, 'other')),
  isNull: (step) => step.operation('==', step.subject, literal(null)),
  isEmpty: (step) => step.operation('==', step.call('length', step.subject), literal(0)),
  as: (step) => step.subject,

  splat(step, pick) {
    const loop = loopOver(step.subject, true);
    const all = forExpr(loop, { value: pick === undefined ? bound(loop, 'value') : step.run(pick, loop) }, step.site);
    if (all.kind !== 'for' || has(all, Trait.invalid) || isWrittenAsSplat(all)) return all;
    return step.reject(
      'The callback of .splat() may only step into the item, with .get(), .at() and .splat().',
      'Use .map() to compute a value from each item.',
    );
  },

  for(step, pass) {
    const loop = loopOver(step.subject);
    const entry = step.run(pass, loop);
    if (entry.kind === 'invalid') return entry;
    const parts = new Map(entry.kind === 'object' ? entry.keys.map((key, at) => [key, entry.values[at]]) : []);
    const [key, value, condition, grouped] = LOOP_PARTS.map((name) => parts.get(name));
    const isGrouped = grouped?.kind === 'literal' && grouped.value === true && key !== undefined;
    if (value && parts.size === [key, value, condition, isGrouped].filter(Boolean).length)
      return forExpr(loop, { key, value, condition, grouped: isGrouped }, step.site);
    return step.reject(
      'The callback of .for() must return an object with a value, and may add key, if and, with a key, grouped: true.',
      "Write it as .for((item, name) => ({ key: name, value: item.get('id'), if: item.get('public') })).",
    );
  },

  orElse(step, given) {
    const fallback = step.input(given, 'fallback');
    const candidates = candidatesOf.get(step.subject);
    if (candidates) return firstOr(step, candidates, fallback);
    return choose(step, step.operation('!=', step.subject, literal(null)), step.subject, fallback);
  },

  includes(step, given) {
    const sought = step.input(given, 'item');
    const kind = kindOf(step.subject);
    const inText = step.call('strcontains', step.subject, sought);
    if (kind === 'string') return inText;
    const inItems = hasItem(step, sought);
    const mayBeText = kind === undefined && (kindOf(sought) ?? 'string') === 'string';
    return mayBeText ? step.call('try', inText, inItems) : inItems;
  },

  assume(step, claim) {
    const problem = problemWithClaim(claim);
    if (problem) {
      return step.reject(
        problem,
        "Write .assume({ length: 4 }), .assume({ excludes: ',' }) or .assume({ notNull: true }).",
      );
    }
    const { length, excludes, notNull } = claim as Claim;
    const stated = {
      ...(length !== undefined && { length }),
      ...(excludes && { excludes }),
      ...(notNull && { notNull }),
    };
    return assume(step.subject, stated, step.site);
  },
};

/** To the engine a list never equals a tuple, nor a map an object. Their JSON does. */
function compare(step: Step, operator: '==' | '!=', other: Expr): Expr {
  const sides = [step.subject, other];
  const kinds = sides.map((side) => kindOf(side));
  if (kinds.some(isPrimitive)) return step.operation(operator, ...sides);
  const ordered = kinds.includes('set') ? sides.map((side) => asSet(step, side)) : sides;
  return step.operation(operator, ...ordered.map((side) => step.call('jsonencode', side)));
}

function asSet(step: Step, collection: Expr): Expr {
  return kindOf(collection) === 'set' ? collection : step.call('toset', collection);
}

function hasItem(step: Step, sought: Expr): Expr {
  if (kindOf(step.subject) === 'map') {
    return step.reject('.includes() was called on a map.', 'Use .has(key), or .values().includes(value).');
  }
  const kind = kindOf(sought);
  // The engine's `contains` refuses to look for null.
  if (isPrimitive(kind) && kind !== 'null') return step.call('contains', step.subject, sought);
  const loop = loopOver(step.subject);
  const encoded = forExpr(loop, { value: step.call('jsonencode', bound(loop, 'value')) }, step.site);
  return step.call('contains', encoded, step.call('jsonencode', sought));
}

function problemWithClaim(claim: unknown): string | undefined {
  if (typeof claim !== 'object' || claim === null || isToken(claim)) return '.assume() needs an object.';
  const { length, excludes, notNull, ...rest } = claim as Record<string, unknown>;
  const [stray] = Object.keys(rest);
  if (stray !== undefined) return `.assume() knows nothing of \`${stray}\`.`;
  if (length === undefined && excludes === undefined && notNull === undefined) return '.assume() was given no claim.';
  if (length !== undefined && !(Number.isSafeInteger(length) && (length as number) >= 0)) {
    return 'An assumed `length` must be a plain whole number, zero or more.';
  }
  if (excludes !== undefined && !(typeof excludes === 'string' && excludes !== '' && isPlainText(excludes))) {
    return 'An assumed `excludes` must be a plain string that is not empty.';
  }
  return notNull === undefined || notNull === true ? undefined : 'An assumed `notNull` can only be true.';
}
