import type { Declarations } from '../../lib/deploy/moves/declarations';
import { undoneMoves, unmatchedLines } from '../../lib/deploy/moves/in-plan';
import { isSameObject } from '../../lib/deploy/state/likeness';
import { parseState } from '../../lib/deploy/state/state';
import { transferOf } from '../../lib/deploy/state/transfer';
import { explainEncryption } from '../../lib/cli/deploy/encryption';
import type { Change } from '../../lib/engine/report';

test.each([
  ['yes', { id: 'none', result: 'a' }, { id: 'none', result: 'a' }],
  ['yes', { id: 'x', arn: 'one', tag: 1 }, { id: 'x', arn: 'one', tag: 2 }],
  ['maybe', { id: 'hash', filename: 'one' }, { id: 'hash', filename: 'two' }],
  ['no', { id: 'none', result: 'a' }, { id: 'none', result: 'b' }],
  ['no', { id: 'x', arn: 'one' }, { id: 'x', arn: 'two' }],
  ['no', { id: 'x', arn: 'target' }, { id: 'y', arn: 'target' }],
])('the same object? %s: %j and %j', (verdict, one, other) => {
  expect(isSameObject({ attributes: one }, { attributes: other })).toBe(verdict);
});

describe('a move between states', () => {
  function stateOf(objects: Record<string, object>) {
    const resources = Object.entries(objects).map(([name, attributes]) => ({
      mode: 'managed',
      type: 'a_b',
      name,
      instances: [{ attributes }],
    }));
    return parseState(JSON.stringify({ version: 4, resources }))!;
  }
  const moveOf = (name: string) => ({ stack: 'old', from: `a_b.${name}`, to: 'a_b.x', source: 'main.ts:1' });
  const OBJECT = { id: 'hash', name: 'one' };
  const into = (objects: Record<string, object>, settle?: (address: string) => string) =>
    transferOf([moveOf('x')], stateOf({ x: OBJECT }), stateOf(objects), 'new', settle)?.destination;

  test('does not take an equal id for a copy', () => {
    expect(() => into({ x: { ...OBJECT, name: 'two' } })).toThrow('already has another object');
  });

  test('takes a twin for its copy only where a move leads it to the destination', () => {
    expect(parseState(into({ z: OBJECT })!)?.objects).toHaveLength(2);
    expect(into({ z: OBJECT }, () => 'a_b.x')).toBeUndefined();
    expect(() => into({ z: { id: 'other' } }, () => 'a_b.x')).toThrow('under its former address a_b.z');
  });

  test('refuses two objects for one address', () => {
    expect(() => transferOf(['y', 'z'].map(moveOf), stateOf({ y: OBJECT, z: OBJECT }), stateOf({}), 'new')).toThrow(
      'Both old:a_b.y and old:a_b.z would move to new:a_b.x',
    );
  });
});

describe('a plan', () => {
  const stackWith = (more: Declarations) => ({
    name: 'main',
    declarations: { resource: { a_b: { new: { for_each: '' } } }, ...more },
    incoming: [],
    outgoing: [{ stack: 'main', from: 'a_b.new["gone"]', to: 'a_b.x', source: 'main.ts:2' }],
  });
  const changesOf = (text: string) =>
    text
      .split(' ')
      .map((one): Change => ({ address: `a_b.${one.slice(1)}`, action: one[0] === '+' ? 'create' : 'delete' }));
  const moving = (from: string, to: string) => ({ '//': 'main.ts:1', from: `a_b.${from}`, to: `a_b.${to}` });

  test.each([
    ['old', 'new', '-new +new["k"]', /it has no key, and the instances of a_b.new have string keys/],
    ['old', 'new', '-new["0/p"] +new["p"]', /keeps the keys of a repeat inside/],
    ['old', 'new["a"]', '-old["p"] +new["a/p"]', /does not reach/],
    ['old["a"]', 'new["b"]', '-old["a/p"]', /does not reach/],
    ['old', 'new', '-old["p"]', /another object has that address/],
    ['old', 'new', '+new["gone"]', /still declares that instance/],
  ])('is refused with a move from %s to %s and %s', (from, to, changes, message) => {
    expect(undoneMoves(stackWith({ moved: [moving(from, to)] }), changesOf(changes))).toMatchObject([
      { severity: 'error', message: expect.stringMatching(message) },
    ]);
  });

  test('only warns for a movedFrom, as the first release applied it', () => {
    const stack = stackWith({ moved: [{ from: 'a_b.old', to: 'a_b.new' }] });
    expect(undoneMoves(stack, changesOf('-new'))).toMatchObject([{ severity: 'warning' }]);
  });

  test('may drop the instances that the program drops', () => {
    const stack = stackWith({ moved: [moving('old["a"]', 'new["a"]')] });
    expect(undoneMoves(stack, changesOf('-old["b"] -new["c"] +new["d"]'))).toEqual([]);
  });

  test('warns of a line that names nothing while an object of its type goes', () => {
    const stack = stackWith({ moved: [moving('olf', 'new')], removed: [{ from: 'a_b.olg' }, { from: 'c_d.other' }] });
    expect(unmatchedLines(stack, changesOf('-old'), ['a_b.old'])).toHaveLength(2);
    expect(unmatchedLines(stack, changesOf('-old'), ['a_b.old', 'a_b.new["k"]', 'a_b.olg'])).toEqual([]);
  });
});

test.each([
  'failed to write backup file: encountered unencrypted payload\nwithout unencrypted method configured',
  'failed to write backup file: decryption failed for all\nprovided methods',
  'Unable to use unencrypted method since the enforced flag is set.',
  'This state file is encrypted and can not be read without an encryption\nconfiguration',
])('the fix for %j names the fallback', (text) => {
  expect(explainEncryption([{ severity: 'error', summary: '', detail: '', text }])?.fix).toContain('fallback');
});
