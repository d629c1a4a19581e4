import { count, Fn, forEach, Output, Stack, TerraformData, token, Variable, when } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';
import { deployByManifest } from '../support/apps';
import { onEachEngine } from '../support/engines';

const data = (scope: Construct, input: unknown, id = 'x') => new TerraformData(scope, id, { input });

/** The same value as a constant, as a variable and as an attribute. None of them may change an address. */
const SOURCES = {
  synth: <T>(_: Stack, __: string, value: T) => token(value) as unknown as Token<T>,
  plan: <T>(stack: Stack, id: string, value: T) =>
    new Variable<T>(stack, id, { type: 'any', default: value as never }).value as unknown as Token<T>,
  apply: <T>(stack: Stack, id: string, value: T) =>
    data(stack, Fn.jsonencode(value), `source_${id}`).output.as<string>(),
};

onEachEngine('repeats', (engine) => {
  test('with no instance never fail on what an instance would compute', () => {
    const { inputs } = deployByManifest(engine, (stack) => {
      const none = token<string[]>([]);
      const off = new Variable(stack, 'off', { type: 'bool', default: false }).value;
      when(stack, 'proved', none.length.greaterThan(0), (scope) => data(scope, { first: `a-${none.at(0)}` }));
      when(stack, 'planned', off, (scope) => {
        new TerraformData(scope, 'x', {}, { provisioners: [{ type: 'local-exec', command: none.at(0) }] });
        count(scope, 'c', none.at(0).length, (scope) => data(scope, 1));
      });
      forEach(stack, 'keyed', none, (scope) => data(scope, Fn.cidrsubnet('bad', 1, 1)));
    });
    expect(inputs).toEqual({});
  });

  test.each(['synth', 'plan', 'apply'] as const)(
    'nest in any order with the same addresses when known at %s',
    (known) => {
      const { inputs, outputs, manifest } = deployByManifest(engine, (stack) => {
        const from = <T>(id: string, value: T) => {
          const source = SOURCES[known](stack, id, value);
          return (known === 'apply' ? Fn.jsondecode(source as Token<string>) : source) as unknown as Token<T>;
        };
        const two = from('two', 2);
        const yes = from<boolean>('yes', true);
        const names = from('names', ['a/b', '100%']);
        const sizes = from<Record<string, number>>('sizes', { big: 2, none: 0 });

        const c = count(stack, 'c', two, (scope, i) => {
          const own = data(scope, i);
          const w = when(scope, 'w', yes, (scope) => data(scope, own.output));
          when(scope, 'gap', i.equals(1), (scope) => data(scope, [i, own.output]));
          const f = forEach(scope, 'f', names, (scope, name) => data(scope, `${i}:${name}`));
          return { w, f };
        });
        const f = forEach(stack, 'f', sizes, (scope, size, key) => {
          when(scope, 'w', size.greaterThan(0), (scope) => data(scope, [key, size]));
          return count(scope, 'c', size, (scope, i) => {
            const own = data(scope, `${key}-${i}`);
            when(scope, 'w', i.equals(1), (scope) =>
              count(scope, 'c', two, (scope, j) => data(scope, [own.output, j, size])),
            );
            return own;
          });
        });
        when(stack, 'w', yes, (scope) => {
          data(scope, 'on');
          count(scope, 'c', two, (scope, i) => data(scope, i));
          forEach(scope, 'f', names, (scope, name, key) => data(scope, [name, key]));
          when(scope, 'w', yes, (scope) => data(scope, 'both'));
        });
        const off = when(stack, 'off', yes.not(), (scope) => count(scope, 'c', two, (scope) => data(scope, 'never')));

        new Output(stack, 'of_c', {
          value: c.map(({ w, f }) => [w.map((x) => x.output).orElse('none'), f.map((x) => x.output)]),
        });
        new Output(stack, 'of_f', { value: f.map((inner) => ({ n: inner.length, all: inner.map((x) => x.output) })) });
        new Output(stack, 'of_off', { value: off.map((inner) => inner.length).orElse('absent') });
      });

      expect(Object.fromEntries(Object.entries(inputs).filter(([name]) => !name.startsWith('source_')))).toEqual({
        'c_x[0]': 0,
        'c_x[1]': 1,
        'c_w_x[0]': 0,
        'c_w_x[1]': 1,
        'c_gap_x["1"]': [1, 1],
        'c_f_x["0/a%2Fb"]': '0:a/b',
        'c_f_x["0/100%25"]': '0:100%',
        'c_f_x["1/a%2Fb"]': '1:a/b',
        'c_f_x["1/100%25"]': '1:100%',
        'f_w_x["big"]': ['big', 2],
        'f_c_x["big/0"]': 'big-0',
        'f_c_x["big/1"]': 'big-1',
        'f_c_w_c_x["big/1/0"]': ['big-1', 0, 2],
        'f_c_w_c_x["big/1/1"]': ['big-1', 1, 2],
        'w_x[0]': 'on',
        'w_c_x[0]': 0,
        'w_c_x[1]': 1,
        'w_f_x["a/b"]': ['a/b', 'a/b'],
        'w_f_x["100%"]': ['100%', '100%'],
        'w_w_x[0]': 'both',
      });
      expect(outputs).toEqual({
        of_c: [0, 1].map((i) => [i, { 'a/b': `${i}:a/b`, '100%': `${i}:100%` }]),
        of_f: { big: { n: 2, all: ['big-0', 'big-1'] }, none: { n: 0, all: [] } },
        of_off: 'absent',
      });
      expect(new Set(manifest.stacks[0]!.counts.map((one) => one.known))).toEqual(new Set([known]));
      expect(manifest.stacks[0]!.stages).toHaveLength(known === 'apply' ? 2 : 1);
    },
  );
});
