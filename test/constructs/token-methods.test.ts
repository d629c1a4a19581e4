import fs from 'node:fs';
import path from 'node:path';
import { Evaluator } from '../../lib/expr/eval/evaluate';
import { toPlain } from '../../lib/expr/eval/plain';
import { Fn } from '../../lib/frontend/constructs/tokens/fn';
import { exprOf, optionalOf, token } from '../../lib/frontend/constructs/tokens/token';
import { mustRunEngine, onEachEngine, scratchDirectory } from '../support/engines';
import { hcl } from './token-support';

/** As an attribute is: a token whose expression does not show what type it has. */
const erased = ((input: unknown) => token([input]).at(0)) as typeof token;

const evaluate = (input: unknown) => toPlain(new Evaluator({ reference: noReferences }).evaluate(exprOf(token(input))));

function noReferences(): never {
  throw new Error('These expressions refer to nothing.');
}

function casesFor(t: typeof token): [name: string, actual: unknown, expected: unknown][] {
  const list = t(['b', 'a', 'c', 'a']);
  const none = t([] as string[]);
  const set = t(new Set(['y', 'x']));
  const map = t({ b: 2, a: 1 } as Record<string, number>);
  const text = t('a/b/c');
  const seven = t(7);
  const [yes, no] = [t(true), t(false)];
  const absent = t(null as string | null);
  const failing = none.at(0).isEmpty();
  return [
    ['length', [list.length, set.length, map.length, text.length, t('👨‍👩‍👧').length], [4, 2, 2, 5, 1]],
    ['isEmpty', [none.isEmpty(), set.isEmpty(), t({}).isEmpty(), t('').isEmpty()], [true, false, true, true]],
    ['at', [list.at(0), list.at(-2), list.at(seven.minus(6))], ['b', 'c', 'a']],
    ['map', list.map((x, i) => `${i}${x}`), ['0b', '1a', '2c', '3a']],
    [
      'map gives positions of a set',
      set.map((x, i) => ({ x, i })),
      [
        { x: 'x', i: 0 },
        { x: 'y', i: 1 },
      ],
    ],
    [
      'nested map',
      set.map((x) => set.map((y) => `${x}${y}`)),
      [
        ['xx', 'xy'],
        ['yx', 'yy'],
      ],
    ],
    ['filter', [list.filter((_, i) => i.atLeast(2)), set.filter((x) => x.equals('y'))], [['c', 'a'], ['y']]],
    [
      'flatMap',
      [set.flatMap((x) => [x, x]), set.flatMap(() => set), none.flatMap((x) => [x])],
      [['x', 'x', 'y', 'y'], ['x', 'y', 'x', 'y'], []],
    ],
    ['flat removes one level', t([[[1], [2]], [], [[3]]]).flat(), [[1], [2], [3]]],
    ['flat takes sets', t([set, set]).flat(), ['x', 'y', 'x', 'y']],
    ['find', [list.find((x) => x.notEquals('b')), none.find(() => true)], ['a', null]],
    ['find or else', [list.find(() => true).orElse(0), list.find(() => false).orElse(0)], ['b', 0]],
    ['some', [list.some((x) => x.equals('c')), none.some(() => true)], [true, false]],
    ['every', [list.every((x) => x.equals('c')), none.every(() => false)], [false, true]],
    [
      'includes an item',
      [list.includes('c'), set.includes('z'), none.includes('a'), t(['ab']).includes(t('a'))],
      [true, false, false, false],
    ],
    ['includes by content', [t([['a']]).includes(t('a').split(',')), t(['a', null]).includes(null)], [true, true]],
    ['includes text', [text.includes('/b'), text.includes(t('x'))], [true, false]],
    ['concat', list.concat(['d'], none), ['b', 'a', 'c', 'a', 'd']],
    [
      'slice',
      [list.slice(1, 3), list.slice(-1), list.slice(0, -3), list.slice(2, seven), list.slice(3, 1), list.slice(9)],
      [['a', 'c'], ['a'], ['b'], ['c', 'a'], [], []],
    ],
    ['distinct', list.distinct(), ['b', 'a', 'c']],
    [
      'sort',
      [list.sort(), set.sort()],
      [
        ['a', 'a', 'b', 'c'],
        ['x', 'y'],
      ],
    ],
    ['reverse', list.reverse(), ['a', 'c', 'a', 'b']],
    ['chunk', list.chunk(3), [['b', 'a', 'c'], ['a']]],
    ['join', [list.join('-'), set.join(), t([1, 2]).join('')], ['b-a-c-a', 'x,y', '12']],
    ['toList and toSet', list.toSet().toList().at(-1), 'c'],
    ['keyBy', set.keyBy((x) => x.toUpperCase()), { X: 'x', Y: 'y' }],
    [
      'toMap',
      set.toMap(
        (x) => x,
        (_, i) => i,
      ),
      { x: 0, y: 1 },
    ],
    ['groupBy', list.groupBy((x) => x), { a: ['a', 'a'], b: ['b'], c: ['c'] }],
    ['get', [map.get('a'), map.get(list.at(0)), map.get('z', 9), map.get('z', null)], [1, 2, 9, null]],
    ['has', [map.has('a'), map.has('z')], [true, false]],
    [
      'keys and values',
      [map.keys(), map.values()],
      [
        ['a', 'b'],
        [1, 2],
      ],
    ],
    [
      'entries',
      map.entries(),
      [
        { key: 'a', value: 1 },
        { key: 'b', value: 2 },
      ],
    ],
    ['mapValues', map.mapValues((value, key) => `${key}${value}`), { a: 'a1', b: 'b2' }],
    ['filterEntries', map.filterEntries((value) => value.greaterThan(1)), { b: 2 }],
    ['merge', map.merge({ b: 3 }, { [`${text}`]: 4 }), { a: 1, b: 3, 'a/b/c': 4 }],
    ['split', text.split('/'), ['a', 'b', 'c']],
    [
      'replace is literal',
      [text.replace('/', '$0'), text.replace('/b/', '-'), text.replace(t('/./'), '-')],
      ['a$0b$0c', 'a-c', 'a/b/c'],
    ],
    ['replaceRegex', text.replaceRegex('([ab])/', '$1.'), 'a.b.c'],
    ['matches', [text.matches('^a.b'), text.matches('\\d')], [true, false]],
    ['startsWith and endsWith', [text.startsWith('a/'), text.endsWith('a')], [true, false]],
    ['case and trim', [text.toUpperCase(), t('Ab').toLowerCase(), t(' a\n').trim()], ['A/B/C', 'ab', 'a']],
    [
      'substring',
      [
        text.substring(2),
        text.substring(1, 3),
        text.substring(2, 2),
        text.substring(2, seven),
        text.substring(seven, 1),
      ],
      ['b/c', '/b', '', 'b/c', ''],
    ],
    ['toNumber', t('1.5').toNumber(), 1.5],
    [
      'arithmetic',
      [seven.plus(1).times(2), seven.minus(9).abs(), seven.dividedBy(2), seven.modulo(4), seven.negate()],
      [16, 2, 3.5, 3, -7],
    ],
    ['rounding', [t(1.5).floor(), t(1.5).ceil()], [1, 2]],
    [
      'comparison',
      [seven.greaterThan(7), seven.atLeast(7), seven.lessThan(7), seven.atMost(7)],
      [false, true, false, true],
    ],
    ['logic', [yes.and(no), no.or(yes), yes.not()], [false, true, false]],
    ['logic short-circuits', [no.and(failing), yes.or(failing), yes.ifElse('a', none.at(0))], [false, true, 'a']],
    ['equals', [seven.equals(7), text.equals(text), text.notEquals('a'), list.equals(null)], [true, true, true, false]],
    [
      'equals by content',
      [
        t(['a']).equals(t('a').split(',')),
        map.equals(Fn.tomap(map)),
        set.equals(new Set(['x', 'y'])),
        list.notEquals(none),
      ],
      [true, true, true, true],
    ],
    ['null', [absent.isNull(), text.isNull(), absent.orElse('x'), text.orElse('x')], [true, false, 'x', 'a/b/c']],
    [
      'optional',
      [optionalOf(exprOf(none)), optionalOf(exprOf(none)).orElse('x'), optionalOf(exprOf(t([1]))).orElse('x')],
      [null, 'x', 1],
    ],
    ['assume and as', list.assume({ length: 4 }).as<string[]>().at(0), 'b'],
    ['a lone embedded token is a string', `${seven}`, '7'],
    ['text beside a token stays text', `\${HOME}$${seven}%{`, '${HOME}$7%{'],
  ];
}

const cases = [
  ...casesFor(token),
  ...casesFor(erased).map(([name, ...rest]): [string, unknown, unknown] => [`${name} (type erased)`, ...rest]),
];

test.each(cases)('%s', (_, actual, expected) => {
  expect(evaluate(actual)).toEqual(expected);
});

test.each([
  ['past the end', () => erased(['a']).at(1)],
  ['before the start', () => erased(['a']).at(-2)],
  ['a missing key', () => erased({} as Record<string, string>).get('a')],
  ['a repeated key', () => erased(['a', 'a']).keyBy((x) => x)],
  [
    'at on a set',
    () =>
      erased(new Set(['a']))
        .as<string[]>()
        .at(0),
  ],
  ['slice on a string', () => erased('ab').as<string[]>().slice(1)],
  ['reverse on a string', () => erased('ab').as<string[]>().reverse()],
])('%s is an error, not a wrong value', (_, build) => {
  const value = build();
  expect(() => evaluate(value)).toThrow();
});

onEachEngine('token methods', (engine) => {
  test('give the same values', () => {
    const directory = scratchDirectory();
    const lines = cases.map(([name, actual]) => `${JSON.stringify(name)} = ${hcl(actual)}`);
    fs.writeFileSync(path.join(directory, 'main.tf'), `output "all" {\nvalue = {\n${lines.join('\n')}\n}\n}\n`);
    mustRunEngine(engine, directory, ['apply', '-auto-approve']);
    const values = JSON.parse(mustRunEngine(engine, directory, ['output', '-json', 'all']));
    expect(values).toEqual(Object.fromEntries(cases.map(([name, , expected]) => [name, expected])));
  });
});
