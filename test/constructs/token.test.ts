import { inspect } from 'node:util';
import { StagecraftError } from '../../lib/diagnostics/diagnostic';
import { reference } from '../../lib/expr/syntax/build';
import { exprOf, isToken, token, tokenOf } from '../../lib/frontend/constructs/tokens/token';
import { hcl, problems } from './token-support';

const RESOURCE = { kind: 'resource', repeat: undefined } as const;
/** Untyped, as in plain JavaScript. */
const late: any = tokenOf(reference(RESOURCE, 'output'));
const THIS_LINE = /token\.test\.ts:\d+: error/;

describe('a token never passes for a value', () => {
  test.each([
    ['+', () => late + 1, '.plus()'],
    ['concatenation', () => 'a' + late, 'template literal'],
    ['*', () => late * 2, '.times()'],
    ['<', () => late < 3, '.lessThan()'],
    ['==', () => late == 'a', '.equals()'],
    ['array spread', () => [...late], '.concat()'],
    ['Array.from', () => Array.from(late), '.map()'],
    ['object spread', () => ({ ...late }), '.merge()'],
    ['Object.keys', () => Object.keys(late), '.keys()'],
    ['in', () => 'a' in late, '.has("a")'],
    ['JSON.stringify', () => JSON.stringify({ a: [late] }), 'Fn.jsonencode'],
    ['an index', () => late[0], '.at(0)'],
    ['a token as an index', () => late[late], '.at(index)'],
    ['a field', () => late.name, '.get("name")'],
    ['forEach', () => late.forEach(() => 1), 'forEach(scope'],
    ['assignment', () => (late.a = 1), '.merge('],
    ['delete', () => delete late.a, 'cannot be changed'],
    ['a detached method', () => ['a'].map(late.includes), 'apart from its token'],
    ['a comparator', () => late.sort(() => 1), 'takes no arguments'],
    ['a limit', () => late.split(',', 2), 'at most 1'],
  ])('%s throws with the line and the fix', (_, misuse, fix) => {
    expect(misuse).toThrow(StagecraftError);
    expect(misuse).toThrow(THIS_LINE);
    expect(misuse).toThrow(fix);
  });
});

test('a token can be logged, awaited and compared by identity', async () => {
  expect(inspect({ late })).toBe('{ late: [Token output] }');
  expect(inspect(late.trim())).toMatch(/^\[Token .*token\.test\.ts:\d+\]$/);
  expect(await late).toBe(late);
  expect(token(late)).toBe(late);
  expect(() => expect([late]).toBeNull()).toThrow('[Token output]');
});

test('isToken is true of tokens alone', () => {
  expect([late, [late], `${late}`, null, {}].map(isToken)).toEqual([true, false, false, false, false]);
});

test('tokens of a second copy of the package work', () => {
  jest.isolateModules(() => {
    const other = jest.requireActual('../../lib/frontend/constructs/tokens/token');
    expect(other.token).not.toBe(token);
    expect(hcl([other.token('a').trim(), `-${other.token('b').trim()}`])).toBe(
      '[trimspace("a"), "-${trimspace("b")}"]',
    );
  });
});

test('a callback runs once', () => {
  const transform = jest.fn((item) => item);
  token(['a', 'b']).map(transform);
  expect(transform).toHaveBeenCalledTimes(1);
});

test('plain cases give plain expressions', () => {
  expect(hcl(late.equals('a'))).toBe('resource == "a"');
  expect(hcl(late.includes(1))).toBe('contains(resource, 1)');
  expect(hcl(late.trim().includes('a'))).toBe('strcontains(trimspace(resource), "a")');
  expect(hcl(token(new Set(['a'])).filter(() => true))).toMatch(/^toset\(/);
});

test('the fields of a nested block take the names of the provider', () => {
  const block: any = tokenOf(reference(RESOURCE, 'rule', { block: new Map() }));
  expect(hcl(block.get('fromPort'))).toContain('from_port');
  expect(hcl(block.get('fromPort', 1))).toContain('from_port');
  expect(hcl(block.has('fromPort'))).toContain('from_port');
  expect(hcl(late.get('fromPort'))).toContain('fromPort');
});

test('assume keeps a copy of its claim', () => {
  const claim = { length: 0, excludes: ',', notNull: true };
  const assumed = late.assume(claim);
  claim.length = 5;
  expect(exprOf(assumed)).toHaveProperty('claim', { length: 0, excludes: ',', notNull: true });
});

test.each([
  [() => late.map(() => {}), 'returned nothing'],
  [() => late.map(async () => 1), 'Remove `async`'],
  [() => late.map('name'), 'needs a function'],
  [() => late.filter(() => 1), 'returned a number, not a boolean'],
  [() => late.find((x: any) => `${x}`), 'returned a string'],
  [() => late.some((x: any) => x.length), 'returned a number'],
  [() => late.every(() => null), 'returned null'],
  [() => late.flatMap(() => 'a'), 'must return a list or a set'],
  [() => late.merge({}).filter(() => true), '.filterEntries()'],
  [() => late.merge({}).includes('a'), '.has(key)'],
  [() => late.keys().mapValues(() => 1), 'is for maps'],
  [() => late.ifElse(1, 'a'), 'a number and a string'],
  [() => late.at(0.5), 'whole number'],
  [() => late.at(), '`at(index)` is undefined'],
  [() => late.chunk(0), 'one or more'],
  [() => late.substring(-1), 'Fn.substr'],
  [() => late.replace(/a/, ''), '.replaceRegex()'],
  [() => late.assume(4), 'needs an object'],
  [() => late.assume({}), 'no claim'],
  [() => late.assume({ size: 1 }), '`size`'],
  [() => late.assume({ length: -1 }), 'whole number'],
  [() => late.assume({ length: late }), 'whole number'],
  [() => late.assume({ excludes: '' }), 'not empty'],
  [() => late.assume({ excludes: `${late}` }), 'plain string'],
  [() => late.assume({ notNull: false }), 'only be true'],
])('bad argument %# is reported with its line', (build, message) => {
  const reported = problems(build());
  expect(reported).toContain(message);
  expect(reported).toMatch(THIS_LINE);
});
