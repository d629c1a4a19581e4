import { bound, forExpr, index, loopOver, object } from '../../../../expr/syntax/build';
import { has, Trait, type Expr, type Loop } from '../../../../expr/syntax/node';
import { field } from '../../fields';
import type { MapMethods } from '../types';
import { kindOf } from './kind';
import { variadic, type MethodTable, type Step } from './step';

export const MAP_METHODS: MethodTable<MapMethods> = {
  get(step, key, given) {
    const entry = entryAt(step, key);
    if (given === undefined) return entry;
    const fallback = step.input(given, 'fallback');
    if (entry.kind !== 'index') return step.call('try', entry, fallback);
    return step.call('lookup', step.subject, entry.key, fallback);
  },

  has(step, key) {
    const entry = entryAt(step, key);
    if (entry.kind !== 'index') return step.call('can', entry);
    return step.call('contains', step.call('keys', step.subject), entry.key);
  },

  keys: (step) => step.call('keys', step.subject),
  values: (step) => step.call('values', step.subject),
  merge: variadic((step, ...maps) => step.call('merge', step.subject, ...maps.map((map) => step.input(map, 'map')))),

  entries(step) {
    const loop = loopOverEntries(step);
    return forExpr(loop, { value: object(['key', 'value'], [bound(loop, 'key'), bound(loop, 'value')]) }, step.site);
  },

  mapValues(step, transform) {
    const loop = loopOverEntries(step);
    return forExpr(loop, { key: bound(loop, 'key'), value: step.run(transform, loop) }, step.site);
  },

  filterEntries(step, test) {
    const loop = loopOverEntries(step);
    const entry = { key: bound(loop, 'key'), value: bound(loop, 'value') };
    return forExpr(loop, { ...entry, condition: step.test(test, loop) }, step.site);
  },
};

/** An `index` node, unless the field may go by either of two names. */
function entryAt(step: Step, given: unknown): Expr {
  const key = step.input(given, 'key');
  if (key.kind === 'literal' && typeof key.value === 'string' && has(step.subject, Trait.renamed)) {
    return field(step.subject, key.value, step.site);
  }
  return index(step.subject, key, step.site);
}

function loopOverEntries(step: Step): Loop {
  const kind = kindOf(step.subject);
  if (kind !== 'list' && kind !== 'set') return loopOver(step.subject);
  return loopOver(
    step.reject(`.${step.name}() is for maps, but this is a ${kind}.`, 'Use .map() or .filter(), or first .keyBy().'),
  );
}
