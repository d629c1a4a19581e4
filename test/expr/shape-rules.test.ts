import {
  and,
  assume,
  bound,
  conditional,
  forExpr,
  index,
  literal,
  loopOver,
  template,
  tuple,
} from '../../lib/expr/syntax/build';
import type { Expr } from '../../lib/expr/syntax/node';
import { fn, op } from '../support/scalar-calls';
import { describeResults, late } from '../support/shapes';

const [u, v, flag, text, names] = [late(), late(), late('bool'), late('string'), late('list(string)')];
const four = assume(late(), { length: 4 });
const length = (value: unknown) => fn('length', value);
const between = (min: number, max: number) => `unknown<number>(not null, range ${min}..${max})`;
const UNKNOWN_BOOL = 'unknown<bool>(not null)';
const choose = (condition: Expr, whenTrue: number, whenFalse: number) =>
  conditional(condition, literal(whenTrue), literal(whenFalse));

function each(collection: Expr, value: (item: Expr) => Expr, keep?: (item: Expr) => Expr) {
  const loop = loopOver(collection);
  const item = bound(loop, 'value');
  return forExpr(loop, { value: value(item), condition: keep?.(item) });
}

describeResults('lengths that are proved', [
  [length([u, v]), '2'],
  [length(each(four, (item) => fn('upper', item))), '4'],
  [length(fn('concat', four, [u])), '5'],
  [length(fn('chunklist', four, 3)), '2'],
  [length(fn('slice', u, 1, 3)), '2'],
  [length(fn('sort', [u, v])), '2'],
  [length(fn('setproduct', [u, v], assume(names, { length: 3 }))), '6'],
  [length(fn('toset', [u])), '1'],
  [length(fn('flatten', [[text], [text]])), '2'],
  [fn('keys', fn('merge', { a: u }, fn('zipmap', ['b'], [v]))), '["a", "b"]'],
  [length(conditional(flag, tuple([u]), tuple([v]))), '1'],
  [length(conditional(literal(true), tuple([u, v]), tuple([]))), '2'],
  [length(fn('split', ',', fn('join', ',', assume(tuple([u, v]), { excludes: ',' })))), '2'],
]);

describeResults('lengths that are only bounded', [
  [length(fn('compact', [u, 'a'])), between(1, 2)],
  [length(fn('distinct', [u, v])), between(1, 2)],
  [length(fn('toset', [text, 'a', 'b'])), between(2, 3)],
  [length(fn('flatten', [[u], [text]])), between(1, Infinity)],
  [
    length(
      each(
        four,
        (item) => item,
        (item) => op('!=', item, ''),
      ),
    ),
    between(0, 4),
  ],
  [length(fn('merge', { a: 1 }, u)), between(1, Infinity)],
  [length(fn('zipmap', [u, v], [1, 2])), between(1, 2)],
  [length(conditional(literal(true), tuple([u, v]), late())), between(1, 2)],
]);

describeResults('numbers and conditions', [
  [choose(flag, 1, 1), '1'],
  [choose(flag, 1, 0), between(0, 1)],
  [op('-', op('*', choose(flag, 1, 3), 2), 1), between(1, 5)],
  [op('>=', length(u), 0), 'true'],
  [op('>', length(u), 0), UNKNOWN_BOOL],
  [op('==', template([literal('x-'), u]), ''), 'false'],
  [op('==', u, null), UNKNOWN_BOOL],
  [op('==', u, u), UNKNOWN_BOOL],
  [conditional(literal(true), literal(1), text), '"1"'],
  [conditional(literal(true), literal(1), u), 'unknown<dynamic>(not null, primitive, spells 1)'],
  [conditional(literal(true), literal(1), fn('upper', u)), 'unknown<dynamic>(not null, primitive)'],
  [choose(and(literal(false), u), 1, 0), '0'],
]);

describeResults('failures among unknowns', [
  [fn('try', length([fn('upper', u)]), 0), between(0, 1)],
  [fn('can', length([fn('upper', u)])), UNKNOWN_BOOL],
  [fn('can', index(tuple([u]), literal(1))), 'false'],
  [conditional(flag, fn('upper', null), literal(1)), '1'],
  [length(each(names, () => fn('upper', null))), between(0, Infinity)],
  [each(four, () => fn('upper', null)), /must not be null/],
  [index(assume(names, { length: 2 }), literal(2)), /no item 2 in a list of 2/],
  [assume(tuple([u, v]), { length: 3 }), /assume\(\) is false: the length is 2, not 3/],
  [assume(tuple([u, literal('a,b')]), { excludes: ',' }), /"a,b" contains ","/],
  [fn('try', assume(tuple([u]), { length: 3 }), []), /assume\(\) is false/],
]);
