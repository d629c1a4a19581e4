import { count, Fn, Output, raw, token, when } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';
import { synthesize, type Build } from '../support/apps';
import { mustRunEngine, onEachEngine, takingTurns, type Engine } from '../support/engines';
import { data, deployAndDestroy, late, prepare, variable } from './emit-support';

type Step = (x: Token<any>, yes: Token<boolean>) => unknown;

/** Each step uses its input twice. `plain` is the same step in JavaScript. */
const DOUBLINGS: Record<
  string,
  { start?: (n: any) => unknown; step: Step; plain: (x: any) => unknown; times?: number }
> = {
  plus: { step: (x) => x.plus(x), plain: (x) => x + x },
  template: { step: (x) => `${x}${x}`, plain: (x) => `${x}${x}` },
  concat: { start: (n) => [n], step: (x) => x.concat(x), plain: (x) => x.concat(x), times: 6 },
  tuple: { step: (x) => [x, x], plain: (x) => [x, x], times: 9 },
  object: { step: (x) => ({ a: x, b: x }), plain: (x) => ({ a: x, b: x }), times: 9 },
  branches: { step: (x, yes) => yes.ifElse(x.plus(1), x.minus(1)), plain: (x) => x + 1 },
  branch: { step: (x, yes) => yes.ifElse(x.plus(x), 0), plain: (x) => x + x },
  attempt: { step: (x) => Fn.try(x.plus(1), x), plain: (x) => x + 1 },
  raw: { step: (x) => raw`${x} + ${x}`, plain: (x) => x + x },
  mixed: { step: (x) => [x, { at: Fn.length([x]) }], plain: (x) => [x, { at: 1 }] },
};

function buildDoublings(stack: Construct, name: string, times: number) {
  const { start = (n) => n, step } = DOUBLINGS[name]!;
  const yes = variable(stack, `${name}_yes`, true);
  const one = variable(stack, `${name}_one`, 1);
  const doubled = (n: unknown) => {
    let x = token(start(n)) as Token<any>;
    for (let done = 0; done < times; done++) x = token(step(x, yes)) as Token<any>;
    return x;
  };
  data(stack, `${name}_closed`, doubled(one));
  count(stack, `${name}_open`, one, (scope, i) => data(scope, 'x', doubled(i.plus(1))));
  data(stack, `${name}_loop`, token([one]).map(doubled).at(0));
  data(stack, `${name}_taken`, yes.ifElse(doubled(one), null));
}

function chain(start: Token<number>, length: number) {
  let sum = start;
  for (let done = 0; done < length; done++) sum = sum.plus(1);
  return sum;
}

function plannedInputs(engine: Engine, build: Build) {
  const { root } = prepare(engine, build);
  mustRunEngine(engine, root, ['plan', '-json', '-out=saved']);
  const plan = JSON.parse(mustRunEngine(engine, root, ['show', '-json', 'saved']));
  return plan.resource_changes.map((one: any) => one.change.after.input);
}

describe('the size of a configuration', () => {
  test('a token used in 100 resources is written once', () => {
    const { configurations } = synthesize((stack) => {
      const shared = Fn.upper(variable(stack, 'v', 'a').split('needle').join('-'));
      for (let at = 0; at < 100; at++) data(stack, `r${at}`, at % 2 ? shared : `${shared}-${at}`);
    });
    expect(configurations.get('main')!.match(/needle/g)).toHaveLength(1);
  });

  test.each(Object.keys(DOUBLINGS))('40 doublings by %s stay small', (name) => {
    const { configurations } = synthesize((stack) => buildDoublings(stack, name, 40));
    expect(configurations.get('main')!.length).toBeLessThan(300_000);
  });

  test.each(['variable', 'raw', 'claim'])('a chain of 100,000 steps from a %s does not overflow the stack', (from) => {
    const { configurations } = synthesize((stack) => {
      const v = variable(stack, 'v', 0);
      const start = from === 'raw' ? raw<number>('1') : from === 'claim' ? v.assume({ notNull: true }) : v;
      data(stack, 'x', chain(start, 100_000));
    });
    expect(configurations.get('main')!.split('+ 1').length).toBe(100_001);
  });
});

onEachEngine('a shared expression', (engine) => {
  const test = takingTurns(engine);
  test.each(Object.keys(DOUBLINGS))('has the right value when doubled by %s', (name) => {
    const { start = (n: number) => n, plain, times = 12 } = DOUBLINGS[name]!;
    let expected = start(1);
    for (let done = 0; done < times; done++) expected = plain(expected);
    expect(plannedInputs(engine, (stack) => buildDoublings(stack, name, times))).toEqual(Array(4).fill(expected));
  });

  test('is right at the end of a chain of 10,000 steps', () => {
    expect(plannedInputs(engine, (stack) => data(stack, 'x', chain(variable(stack, 'zero', 0), 10_000)))).toEqual([
      10_000,
    ]);
  });

  test('does not hide from the plan a shape that a count needs', () => {
    const { root, manifest } = prepare(engine, (stack) => {
      const on = variable(stack, 'on', true);
      const ids = Fn.concat(...Array.from({ length: 20 }, (_, at) => [data(stack, `p${at}`).id]));
      when(stack, 'users', on.not(), (scope) => Array.from({ length: 50 }, (_, at) => data(scope, `u${at}`, ids)));
      count(stack, 'each', on.ifElse(ids.length, 0), (scope) => data(scope, 'x'));
    });
    expect(manifest.stacks[0]!.stages).toHaveLength(1);
    expect(mustRunEngine(engine, root, ['plan'])).toContain('40 to add');
  });

  test('that would fail is harmless where it is not evaluated', () => {
    const { inputs, outputs } = deployAndDestroy(engine, (stack) => {
      const empty = variable(stack, 'empty', []);
      const no = variable(stack, 'no', false);
      const lateNo = late(stack, 'no', false);
      for (const steps of [2, 600]) {
        const failing = chain(empty.at(0), steps);
        const uses = [failing, failing, failing];
        count(stack, `zero${steps}`, 0, (scope) => data(scope, 'x', uses));
        const off = when(stack, `off${steps}`, no, (scope) => {
          count(scope, 'inner', failing, (scope) => data(scope, 'x', uses));
          return data(scope, 'x', uses);
        });
        when(stack, `late${steps}`, lateNo, (scope) => data(scope, 'x', uses));
        data(stack, `unused${steps}`, [no.ifElse(Fn.sum(uses), 1), Fn.try(Fn.sum(uses), 2), empty.map(() => uses)]);
        new Output(stack, `out${steps}`, { value: off.map(() => uses).orElse('none') });
      }
    });
    expect(inputs).toEqual({ source_no: 'false', unused2: [1, 2, []], unused600: [1, 2, []] });
    expect(outputs).toEqual({ out2: 'none', out600: 'none' });
  });
});
