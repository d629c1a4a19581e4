import { call, tuple } from '../../lib/expr/syntax/build';
import { fn } from '../support/scalar-calls';
import { describeResults } from '../support/shapes';

const list = (...items: unknown[]) => fn('tolist', items);
const set = (...items: unknown[]) => fn('toset', items);

describeResults('searching a collection', [
  [fn('length', '👨‍👩‍👧\r\n'), '2'],
  [fn('length', { a: 1 }), '1'],
  [fn('length', 12), /argument 1 \(value\): Expected a string or a collection, but got a number/],
  [fn('length', null), /must not be null/],
  [fn('length'), /takes 1 argument, but got 0/],
  [fn('lookup', { a: 'x' }, 'b', 1), '1'],
  [fn('lookup', fn('tomap', { a: 'x' }), 'b', 1), '"1"'],
  [fn('lookup', { a: 'x' }, 'b'), /no key "b". The keys are \["a"\]/],
  [fn('element', ['a', 'b', 'c'], 4), '"b"'],
  [fn('element', ['a', 'b', 'c'], -1), '"c"'],
  [fn('element', [], 0), /list is empty/],
  [fn('element', set('a'), 0), /Expected a list, but got a set of strings/],
  [fn('index', [1, '2', 2], 2), '2'],
  [fn('index', [1], '1'), /does not hold "1"/],
  [fn('contains', [[1]], list(1)), 'false'],
  [fn('contains', [null], null), /must not be null/],
  [fn('one', fn('compact', [''])), 'null<string>'],
  [fn('one', [1, 2]), /more than one item/],
  [fn('coalesce', null, '', 1), '"1"'],
  [fn('coalesce', null, ''), /null or an empty string/],
  [fn('coalescelist', [], list(1)), 'list<number>[1]'],
  [fn('alltrue', ['true', null]), 'false'],
  [fn('anytrue', [null, true]), 'true'],
]);

describeResults('making a list', [
  [fn('concat', list(1), list('a')), 'list<string>["1", "a"]'],
  [fn('concat', list(1), ['a']), '[1, "a"]'],
  [fn('concat', list(), list(set(true)), list(set())), 'unknown<dynamic>(not null)'],
  [call('concat', [tuple([list(1), list(2)])], undefined, true), 'list<number>[1, 2]'],
  [fn('flatten', [[1, [set(3, 2)]], null, { a: [4] }]), '[1, 2, 3, null, {a: [4]}]'],
  [fn('slice', list(1, 2), 1, 1), 'list<number>[]'],
  [fn('slice', [1, 2], 1, 3), /argument 3 \(end\): It is past the end/],
  [fn('chunklist', [1, 2, 3], 2), 'list<list<number>>[list<number>[1, 2], list<number>[3]]'],
  [fn('chunklist', [1, 2], 0), 'list<list<number>>[list<number>[1, 2]]'],
  [fn('compact', ['a', '', null, 1]), 'list<string>["a", "1"]'],
  [fn('distinct', ['b', 1, 'b', '1']), 'list<string>["b", "1"]'],
  [fn('sort', ['😀', '\uff5e', 10, 9]), 'list<string>["10", "9", "\uff5e", "😀"]'],
  [fn('reverse', set(1, 2)), 'list<number>[2, 1]'],
  [fn('matchkeys', ['a', 'b'], [1, 2], ['2']), 'list<string>["b"]'],
]);

describeResults('maps', [
  [fn('keys', { b: 1, a: 2 }), '["a", "b"]'],
  [fn('values', fn('tomap', { b: 1, a: 2 })), 'list<number>[2, 1]'],
  [fn('merge', { a: 1 }, null, { a: 'x', b: 2 }), '{a: "x", b: 2}'],
  [fn('merge', fn('tomap', { a: 1 }), fn('tomap', { b: 2 })), 'map<number>{a: 1, b: 2}'],
  [fn('merge', {}, []), /argument 2 \(map\): Expected a map/],
  [fn('zipmap', ['a', 'a'], [1, 2]), '{a: 2}'],
  [fn('zipmap', ['a'], []), /differ in length/],
  [fn('transpose', { a: ['x'], b: ['x'] }), 'map<list<string>>{x: list<string>["a", "b"]}'],
]);

describeResults('sets', [
  [set(10, 9, null, 9), 'set<number>[9, 10, null<number>]'],
  [set([10], [9]), 'set<[number]>[[10], [9]]'],
  [fn('setunion', [2], ['10'], []), 'set<string>["10", "2"]'],
  [fn('setintersection', [1, 2], [2, 3]), 'set<number>[2]'],
  [fn('setsubtract', [1], [1]), 'set<number>[]'],
  [fn('setproduct', [1, 1], ['a']), 'list<[number, string]>[[1, "a"], [1, "a"]]'],
  [fn('setproduct', [1, 1], set('a')), 'set<[number, string]>[[1, "a"]]'],
]);
