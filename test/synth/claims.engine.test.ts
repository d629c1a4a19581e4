import { count, Fn, forEach, Output, token, when } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';
import { onEachEngine } from '../support/engines';
import { data, deployAndDestroy, deployUntilFailure, instancesOf, late, variable } from './emit-support';

const item = (scope: Construct, input: unknown = 1) => data(scope, 'item', input);
const list = (scope: Construct, id: string, text: string) =>
  data(scope, `source_${id}`, text).output.as<string>().split(',');
const SOURCE_LINE = /claims\.engine\.test\.ts:\d+: /;

/** Errors that are told by a message of ours, rather than by the engine's quotation of the configuration. */
const ours = (errors: string[], text: string) => errors.filter((one) => SOURCE_LINE.test(one) && one.includes(text));
const items = (created: string[]) => created.filter((address) => address.includes('item'));

onEachEngine('claims', (engine) => {
  test('that are true cost no stage, and a false one counts only where it is relied on', () => {
    const { inputs, outputs, manifest } = deployAndDestroy(engine, (stack) => {
      const two = list(stack, 'two', 'a,b');
      const no = variable(stack, 'no', false);
      const claimed = two.assume({ length: 2 });
      const wrong = two.assume({ length: 3 });
      const flat = count(stack, 'flat', claimed.length, (scope, i) => item(scope, claimed.at(i)), { max: 2 });
      count(stack, 'nested', 2, (scope, i) => {
        const own = list(scope, 'own', `${i},z`).assume({ length: 2 });
        count(scope, 'inner', own.length, (scope, j) => item(scope, own.at(j)));
      });
      const ids = token([data(stack, 'p').id, data(stack, 'q').id]).map((id) => id.assume({ excludes: ',' }));
      count(stack, 'joined', ids.join(',').split(',').length, (scope) => item(scope));
      when(stack, 'present', late(stack, 'v', 'v').assume({ notNull: true }).isNull().not(), (scope) => item(scope));
      count(stack, 'branch', no.ifElse(wrong.length, claimed.length), (scope) => item(scope));
      when(stack, 'off', no, (scope) => count(scope, 'inner', wrong.length, (scope) => item(scope)));
      count(stack, 'plus', claimed.length.plus(variable(stack, 'extra', 1)), (scope) => item(scope), { max: 3 });
      data(stack, 'argument', [claimed, no.ifElse(wrong, [])]);
      new Output(stack, 'out', { value: [claimed, flat.length, no.ifElse(wrong.length, 0)] });
    });
    expect(manifest.stacks[0]!.stages).toHaveLength(1);
    expect(instancesOf(inputs, 'flat_item')).toEqual({ 0: 'a', 1: 'b' });
    expect(instancesOf(inputs, 'nested_inner_item')).toEqual({ '0/0': '0', '0/1': 'z', '1/0': '1', '1/1': 'z' });
    const sizes = ['joined', 'present', 'branch', 'off_inner', 'plus'].map(
      (name) => Object.keys(instancesOf(inputs, `${name}_item`)).length,
    );
    expect(sizes).toEqual([2, 1, 2, 0, 3]);
    expect(outputs.out).toEqual([['a', 'b'], 2, 0]);
  });

  test('that are false create nothing, and name their line', () => {
    const { errors, created, stages } = deployUntilFailure(engine, (stack) => {
      const two = list(stack, 'two', 'a,b');
      const repeat = (scope: Construct, id: string, n: Token<number>) => count(scope, id, n, (inner) => item(inner));
      const high = repeat(stack, 'high', two.assume({ length: 3 }).length);
      repeat(stack, 'follower', high.length);
      repeat(stack, 'zero', Fn.compact(two).assume({ length: 0 }).length);
      const texts = token([data(stack, 'p', 'a;b').output.as<string>()]);
      repeat(stack, 'excludes', texts.assume({ excludes: ';' }).join(';').split(';').length);
      repeat(
        stack,
        'each',
        texts
          .map((text) => text.assume({ excludes: 'b' }))
          .join('b')
          .split('b').length,
      );
      when(stack, 'null', late(stack, 'null', null).assume({ notNull: true }).isNull().not(), (scope) => item(scope));
      forEach(stack, 'nested', { good: 'a,b,c,d', bad: 'a' }, (scope, text) =>
        repeat(scope, 'inner', list(scope, 'own', `${text}`).assume({ length: 4 }).length),
      );
      repeat(stack, 'branch', variable(stack, 'yes', true).ifElse(two.assume({ length: 5 }).length, 0));
      item(stack, two.assume({ length: 6 }));
      new Output(stack, 'out', { value: two.assume({ length: 7 }) });
    });
    expect(stages).toHaveLength(1);
    expect(items(created)).toEqual([]);
    const claims = [3, 0, 4, 5, 6, 7].map((length) => `length: ${length}`);
    for (const claim of [...claims, 'excludes: ";"', 'excludes: "b"', 'notNull: true']) {
      expect([claim, ours(errors, `assume({ ${claim} }) is false`).length]).toEqual([claim, 1]);
    }
  });
});

onEachEngine('counts', (engine) => {
  test('that are late and wrong create nothing, and say why', () => {
    const wrong = { negative: -2, fraction: 1.5, none: null };
    const { errors, created } = deployUntilFailure(engine, (stack) => {
      for (const [name, value] of Object.entries(wrong)) {
        const n = late(stack, name, value);
        count(stack, name, n, (scope) => item(scope));
        count(stack, `outer_${name}`, 2, (scope) => count(scope, 'inner', n, (scope) => item(scope)));
      }
      const three = late(stack, 'three', ['a', 'b', 'c']);
      count(stack, 'many', three.length, (scope) => item(scope), { max: 2 });
      count(stack, 'outer', 2, (scope) => forEach(scope, 'many', three, (scope) => item(scope), { max: 2 }));
      forEach(stack, 'twice', late(stack, 'twice', ['a', 'a']), (scope) => item(scope));
    });
    expect(items(created)).toEqual([]);
    for (const [name, value] of Object.entries(wrong)) {
      expect(ours(errors, `the count of main/${name} is ${value}, but`)).not.toEqual([]);
      expect(ours(errors, `the count of main/outer_${name}/inner is ${value}, but`)).not.toEqual([]);
    }
    expect(ours(errors, '"main/many" has 3 instances, and its max is 2')).toHaveLength(1);
    expect(ours(errors, '"main/outer/many" has 3 instances, and its max is 2')).toHaveLength(1);
    expect(errors.filter((one) => one.startsWith('Duplicate object key'))).toHaveLength(1);
  });

  test('may be above 1,024, sensitive, or over a late collection of any type', () => {
    const { inputs, outputs } = deployAndDestroy(engine, (stack) => {
      const big = count(stack, 'big', variable(stack, 'n', 1030), (scope, i) => {
        when(scope, 'last', i.equals(1029), (scope) => item(scope, i));
        return i;
      });
      new Output(stack, 'sum', { value: Fn.sum(big.map((i) => i)) });

      const [yes, two] = [variable(stack, 'yes', true, 'bool', true), variable(stack, 'two', 2, 'number', true)];
      const lateTwo = Fn.sensitive(late(stack, 'two', 2));
      const secret = when(stack, 'secret', yes, (scope) =>
        count(scope, 'a', two, (scope) => count(scope, 'b', lateTwo, (scope) => when(scope, 'c', yes, item)), {
          max: 2,
        }),
      );
      new Output(stack, 'secrets', { value: secret.length });
      forEach(stack, 'vault', { k: two }, (scope, value) => {
        count(scope, 'a', value, (scope) => item(scope));
        forEach(scope, 'b', { inner: value }, (scope, inner) => item(scope, inner));
      });

      const collections = {
        map: late(stack, 'map', { a: 1, 2: [2] }),
        list: late(stack, 'list', ['b', 'a']),
        set: data(stack, 'source_set', Fn.toset(list(stack, 'text', 'b,a,b'))).output,
        empty: late(stack, 'empty', []),
        bare: late(stack, 'bare', {}),
        numbers: late(stack, 'numbers', [10, 0.5]),
      };
      for (const [name, collection] of Object.entries(collections)) {
        forEach(stack, name, collection, (scope, value) => item(scope, value));
      }
      const users = late(stack, 'users', [{ id: 7 }, { id: 8 }]).as<{ id: number }[]>();
      forEach(stack, 'keyed', users, (scope, user) => item(scope, user), { key: (user) => user.get('id') });
    });
    const of = (name: string) => instancesOf(inputs, `${name}_item`);
    expect(outputs).toEqual({ sum: (1029 * 1030) / 2, secrets: 1 });
    expect(of('big_last')).toEqual({ 1029: 1029 });
    expect(Object.keys(of('secret_a_b_c'))).toEqual(['0/0', '0/1', '1/0', '1/1']);
    expect([of('vault_a'), of('vault_b')]).toEqual([{ 'k/0': 1, 'k/1': 1 }, { 'k/inner': 2 }]);
    expect(of('map')).toEqual({ a: 1, 2: [2] });
    expect([of('list'), of('set')]).toEqual([
      { a: 'a', b: 'b' },
      { a: 'a', b: 'b' },
    ]);
    expect([of('empty'), of('bare')]).toEqual([{}, {}]);
    expect(of('numbers')).toEqual({ 10: 10, 0.5: 0.5 });
    expect(of('keyed')).toEqual({ 7: { id: 7 }, 8: { id: 8 } });
  });
});
