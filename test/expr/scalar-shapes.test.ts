import fc from 'fast-check';
import { EvaluationError, recover } from '../../lib/expr/values/evaluation-error';
import { callFunction } from '../../lib/expr/eval/call';
import { FUNCTIONS } from '../../lib/expr/functions/table';
import { concatenate } from '../../lib/expr/eval/template';
import { DYNAMIC, listOf, NUMBER, STRING } from '../../lib/expr/values/type';
import type { Value } from '../../lib/expr/values/value';
import { isKnown, isSequence, lengthBounds, listValue, numberBounds, numberValue } from '../../lib/expr/values';
import { sameValue, stringValue, tupleValue, typeOf, unknown } from '../../lib/expr/values';

type Input = Value | string | number | Input[];

function lift(input: Input): Value {
  if (Array.isArray(input)) return tupleValue(input.map(lift));
  if (typeof input === 'string') return stringValue(input);
  return typeof input === 'number' ? numberValue(input) : input;
}

const context = { files: undefined, enclosingTemplate: undefined, render: () => unknown(), markMayFail() {} };
const call = (name: string, ...args: Input[]) => callFunction(FUNCTIONS.get(name)!, args.map(lift), context);
const template = (...parts: Input[]) => concatenate(parts.map(lift));
const late = unknown();
const without = (...excludes: string[]) => unknown(DYNAMIC, { excludes });
const between = (min: number, max: number) => unknown(NUMBER, { range: { min, max } });
const strings = (min: number, max: number, excludes?: string[]) =>
  unknown(listOf(STRING), { length: { min, max }, excludes });
const id = without(',');

describe('what is proved', () => {
  test.each<[string, Value, number, number]>([
    ['split of anything', call('split', ',', late), 1, Infinity],
    ['split into characters', call('split', '', late), 0, Infinity],
    ['split by an unknown', call('split', late, 'a,b'), 0, Infinity],
    ['split of a join', call('split', ',', call('join', ',', [late, late])), 2, Infinity],
    ['split of a join without commas', call('split', ',', call('join', ',', [id, 'a', id])), 3, 3],
    ['split of a joined list of four', call('split', ',', call('join', ',', strings(4, 4, [',']))), 4, 4],
    ['split of a joined empty list', call('split', ',', call('join', ',', strings(0, 0, [',']))), 1, 1],
    ['split by what a join cannot hold', call('split', ',', call('join', ' ', strings(0, 9, [',']))), 1, 1],
    ['split of a format', call('split', ',', call('format', '%s,%s', id, id)), 2, 2],
    ['split after a change of case', call('split', ',', call('upper', id)), 1, 1],
    ['split by what was replaced', call('split', ',', call('replace', late, ',', ' ')), 1, 1],
    ['split by two characters', call('split', ', ', call('join', ', ', [id, id])), 2, 2],
    ['a separator across two parts', call('split', '::', template(without('::'), without('::'))), 1, Infinity],
    ['a separator round an empty part', call('split', '::', template(':', without(':'), ':')), 1, Infinity],
    ['a separator that a mark may swallow', call('split', '=', template('a=', without('='))), 1, Infinity],
    ['formatlist of a tuple and anything', call('formatlist', '%s%s', [late, late], late), 2, 2],
    ['formatlist of a list', call('formatlist', '%s', strings(2, 5)), 2, 5],
    ['formatlist of what may be null', call('formatlist', '%v', strings(2, 5)), 1, 5],
    ['formatlist of anything', call('formatlist', '%s', late), 0, Infinity],
    ['range of anything', call('range', late), 0, 1024],
    ['range up to a bounded number', call('range', 0, between(3, 10), 2), 2, 5],
    ['cidrsubnets', call('cidrsubnets', late, 4, late), 2, 2],
    ['the groups of a pattern', call('regex', '(a)(b)', late), 2, 2],
    ['a hash', call('md5', late), 32, 32],
  ])('the length of %s', (_, shape, min, max) => expect(lengthBounds(shape)).toEqual({ min, max }));

  test.each<[string, Value, number, number]>([
    ['min', call('min', late, 3), -Infinity, 3],
    ['max', call('max', between(0, 5), 1), 1, 5],
    ['abs', call('abs', between(-7, 2)), 0, 7],
    ['ceil', call('ceil', between(-0.5, 2.5)), 0, 3],
    ['floor', call('floor', between(-0.5, 2.5)), -1, 2],
    ['sum', call('sum', [between(0, 2), 1]), 1, 3],
    ['a rounded logarithm', call('ceil', call('log', 5, 2)), 3, 3],
  ])('the range of %s', (_, shape, min, max) => expect(numberBounds(shape)).toEqual({ min, max }));

  test('a function left to the engine has its type and no value', () => {
    expect(call('fileexists', 'a')).toEqual({ kind: 'unknown', type: { kind: 'bool' }, notNull: true });
    expect(call('templatefile', 'a', late)).toEqual({ kind: 'unknown', type: DYNAMIC });
  });
});

describe('limits', () => {
  const long = 'a'.repeat(10_000);
  test.each<[string, ...Input[]]>([
    ['indent', 1e12, 'a\nb'],
    ['format', '%999999999999s', 'a'],
    ['format', '%.999999999999f', 1],
    ['formatlist', '%9000000s', ['a', 'b']],
    ['join', long, long.split('')],
    ['replace', long, 'a', long],
    ['replace', long, '/a+/', '$0'.repeat(100_000)],
    ['jsonencode', Array(100_000).fill(long)],
    ['split', '', long.repeat(101)],
  ])('%s refuses to build a huge result', (name, ...args) => {
    expect(() => call(name, ...args)).toThrow(expect.objectContaining({ limit: true }));
  });
});

function covers(shape: Value, actual: Value): boolean {
  if (isKnown(shape)) return sameValue(shape, actual);
  if (isSequence(shape)) {
    const items = isSequence(actual) ? actual.items : [];
    return items.length === shape.items.length && shape.items.every((item, at) => covers(item, items[at]!));
  }
  if (shape.kind !== 'unknown' || shape.type.kind !== typeOf(actual).kind) return false;
  const { length, range, element, excludes = [] } = shape;
  const size = lengthBounds(actual).min;
  if (length && (size < length.min || size > length.max)) return false;
  if (actual.kind === 'string') return !excludes.some((excluded) => actual.value.includes(excluded));
  if (actual.kind === 'number')
    return !range || (actual.value.toNumber() >= range.min && actual.value.toNumber() <= range.max);
  return !element || (isSequence(actual) && actual.items.every((item) => covers(element, item)));
}

describe('a shape holds for every filling', () => {
  type Pair = [shape: Value, filling: Value];
  const both = (input: Input): Pair => [lift(input), lift(input)];
  const applied = (apply: (values: Value[]) => Value, pairs: Pair[]): Pair => [
    apply(pairs.map(([shape]) => shape)),
    apply(pairs.map(([, filling]) => filling)),
  ];

  const needles = [',', ':', '=', 'a', '::', ',:', ':,:', 'a=', 'á', '≠'];
  const text = fc
    .array(fc.constantFrom(...needles, 'A', '\u0301', '\u0338'), { maxLength: 3 })
    .map((all) => all.join(''));
  const lateText = fc.tuple(text, fc.subarray(needles)).map(([filling, candidates]): Pair => {
    const excludes = candidates.filter((needle) => !filling.normalize().includes(needle));
    return [unknown(STRING, { notNull: true, excludes }), stringValue(filling)];
  });
  const part = fc.oneof(text.map(both), lateText);
  const string = fc.array(part, { minLength: 1, maxLength: 5 }).map((parts) => applied(concatenate, parts));
  const separator = fc.constantFrom('', ...needles).map(both);
  const list = fc.oneof(
    fc.array(part, { maxLength: 3 }).map((items) => applied(tupleValue, items)),
    fc.tuple(fc.array(text, { maxLength: 3 }), fc.nat(1), fc.nat(1)).map(([items, below, above]): Pair => {
      const excludes = needles.filter((needle) => !items.some((item) => item.normalize().includes(needle)));
      const shape = strings(Math.max(0, items.length - below), items.length + above, excludes);
      return [shape, listValue(items.map(stringValue), STRING)];
    }),
  );
  const halves = fc.integer({ min: -12, max: 12 }).map((doubled) => doubled / 2);
  const number = fc.oneof(
    halves.map(both),
    fc
      .tuple(halves, fc.nat(3), fc.nat(3))
      .map(([value, below, above]): Pair => [between(value - below, value + above), lift(value)]),
  );
  const numbers = fc.array(number, { minLength: 1, maxLength: 3 });
  const format = fc.constantFrom('%s,%s', '%v:%3s', '%[2]s%[1]q').map(both);

  test.each<[string, fc.Arbitrary<Pair[]>]>([
    ['split', fc.tuple(separator, string)],
    ['join', fc.tuple(part, list)],
    ['format', fc.tuple(format, string, string)],
    ['formatlist', fc.tuple(format, fc.oneof(list, string), fc.oneof(list, string))],
    ['replace', fc.tuple(string, separator, part)],
    ['lower', fc.tuple(string)],
    ['strrev', fc.tuple(string)],
    ['trim', fc.tuple(string, part)],
    ['strcontains', fc.tuple(string, separator)],
    ['range', numbers],
    ['min', numbers],
    ['max', numbers],
    ['sum', numbers.map((items) => [applied(tupleValue, items)])],
    ['abs', fc.tuple(number)],
    ['ceil', fc.tuple(number)],
    ['floor', fc.tuple(number)],
    ['signum', fc.tuple(number)],
  ])('%s', (name, args) => {
    const holds = fc.property(args, (pairs) => {
      const actual = recover(() => call(name, ...pairs.map(([, filling]) => filling)));
      return actual instanceof EvaluationError || covers(call(name, ...pairs.map(([shape]) => shape)), actual);
    });
    fc.assert(holds, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) });
  });
});
