import vm from 'node:vm';
import { Construct } from 'constructs';
import { LIMITS } from '../../lib/expr/values/limits';
import { NOT_A_VALUE, toExpr } from '../../lib/frontend/constructs/tokens/input';
import { token, tokenOf } from '../../lib/frontend/constructs/tokens/token';
import { hcl, problems } from './token-support';

const nested = (levels: number, inner: unknown = 1) => Array.from({ length: levels }).reduce((value) => [value], inner);

test('an input is a snapshot', () => {
  const input = { list: [1] };
  const lifted = token(input);
  input.list.push(2);
  expect(hcl(lifted)).toBe(hcl({ list: [1] }));
});

test.each([
  ['a Map', new Map([['a', 1]])],
  ['an object with no prototype', Object.assign(Object.create(null), { a: 1 })],
  ['an object of another realm', vm.runInNewContext('({ a: 1 })')],
  ['a Map of another realm', vm.runInNewContext('new Map([["a", 1]])')],
  ['an object with an undefined property', { a: 1, b: undefined }],
])('%s is an object', (_, input) => {
  expect(toExpr(input, undefined)).toMatchObject({ kind: 'object', keys: ['a'], values: [{ value: 1 }] });
});

test('sets, big integers and negative zero', () => {
  expect(hcl([new Set([1]), 10n ** 20n + 1n, -0])).toBe('[toset([1]), 100000000000000000001, 0]');
});

test('__proto__ is a key', () => {
  expect(toExpr(JSON.parse('{"__proto__": 1}'), undefined)).toMatchObject({ keys: ['__proto__'] });
});

test('a key may be or embed a token', () => {
  const key = token('a').trim();
  expect(toExpr({ [`x-${key}`]: 1 }, undefined)).toMatchObject({ keys: [{ kind: 'template' }] });
  expect(toExpr(new Map([[key, 1]]), undefined)).toMatchObject({ keys: [{ kind: 'call' }] });
});

test('a shared object is converted once', () => {
  const read = jest.fn(() => 1);
  let value: unknown = Object.defineProperty({}, 'a', { get: read, enumerable: true });
  for (let i = 0; i < 40; i++) value = [value, value];
  expect(toExpr(value, undefined).size).toBeGreaterThan(2 ** 40);
  expect(read).toHaveBeenCalledTimes(1);
});

test.each([
  [undefined, 'This value is undefined'],
  [[1, undefined], '`value[1]` is undefined'],
  [new Array(1), '`value[0]` is undefined'],
  [NaN, 'is NaN'],
  [-Infinity, 'is -Infinity'],
  [() => 1, 'is a function'],
  [Symbol('a'), 'is a symbol'],
  [new Date(0), 'toISOString'],
  [Promise.resolve(1), 'Await it'],
  [Buffer.from('a'), 'base64'],
  [new (class Box {})(), 'an instance of Box'],
  [Object.create({ a: 1 }), 'not a plain object'],
  [new Construct(new Construct(undefined as never, ''), 'zone'), 'the construct zone, not a value'],
  ['a\ud83d', 'not valid Unicode'],
  [{ '\ude00': 1 }, 'not valid Unicode'],
  [{ '\u00e9': 1, 'e\u0301': 2 }, 'two keys that the engine reads as "\u00e9"'],
  [new Map([[1, 1]]), 'a key that is not a string'],
  [{ [NOT_A_VALUE]: () => ({ message: 'A handle.', fix: 'Use .map().' }) }, 'A handle.\n  fix: Use .map().'],
])('unusable input %# is reported with its line', (input, message) => {
  expect(problems(input)).toContain(message);
  expect(problems(input)).toMatch(/\.ts:\d+: error/);
});

test('every mistake is reported, each with its path', () => {
  const reported = problems(tokenOf(toExpr({ tags: { Name: NaN, 'a b': [0, Infinity] } }, undefined, 'input')));
  expect(reported).toContain('`input.tags.Name` is NaN');
  expect(reported).toContain('`input.tags["a b"][1]` is Infinity');
});

test('a cycle is reported where it closes', () => {
  const value: Record<string, unknown> = {};
  value.self = [value];
  expect(problems(value)).toContain('`value.self[0]` contains itself');
  expect(problems({ outer: value })).toContain('`value.outer.self[0]` contains itself');
});

test('nesting is limited, also through a shared part', () => {
  expect(problems(nested(LIMITS.nesting))).toBe('');
  expect(problems(nested(LIMITS.nesting + 1))).toContain('levels deep');
  expect(problems(nested(100_000))).toContain('levels deep');
  const shared = nested(200);
  expect(problems([shared, nested(200, shared)])).toContain('levels deep');
});
