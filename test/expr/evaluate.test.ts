import type { CallSite } from '../../lib/diagnostics/call-site';
import * as build from '../../lib/expr/syntax/build';
import { Evaluator } from '../../lib/expr/eval/evaluate';
import type { Expr, Repetition } from '../../lib/expr/syntax/node';
import { toPlain } from '../../lib/expr/eval/plain';
import { lengthBounds } from '../../lib/expr/values';
import { render } from '../support/engine-values';
import { fn, op } from '../support/scalar-calls';
import { late, newEvaluator } from '../support/shapes';

const data = (plain: unknown) => build.index(fn('concat', [plain]), build.literal(0));
const evaluate = (expr: Expr) => newEvaluator().evaluate(expr);
const repeated = (times: number, start: Expr, step: (last: Expr) => Expr) =>
  Array.from({ length: times }).reduce(step, start);

function repeat(kind: Repetition['kind'], source: unknown, parent?: Repetition): Repetition {
  const chain = [...(parent?.chain ?? [])];
  const result = { kind, parent, chain, source: data(source) };
  chain.push(result);
  return result;
}

const framesOf = (target: Repetition) =>
  newEvaluator()
    .instancesOf(target)
    ?.map(({ key, value }) => `${render(key)}=${render(value)}`);

describe('the instances of a repeat', () => {
  test.each([
    ['count', '2', ['0=0', '1=1']],
    ['when', 0, []],
    ['count', fn('length', late()), undefined],
    ['count', build.conditional(late(), build.literal(1), build.literal(null)), undefined],
    ['forEach', [9, 10], ['"10"=10', '"9"=9']],
    ['forEach', { b: late(), a: 1 }, ['"a"=1', '"b"=unknown<dynamic>()']],
    ['forEach', [late()], undefined],
  ] as const)('%s %#', (kind, source, expected) => expect(framesOf(repeat(kind, source))).toEqual(expected));

  test.each([
    ['count', null, /count is null/],
    ['count', -1, /count is -1, but it must not be negative/],
    ['count', op('-', -1, fn('length', late())), /negative, whatever/],
    ['count', 1.5, /count is 1.5, but it must be a whole number/],
    ['count', true, /count is true, but it must be a number/],
    ['count', 1e9, /more than the limit/],
    ['forEach', 'a', /needs a collection, but got "a"/],
    ['forEach', [1, late(), '1'], /same key, "1"/],
    ['forEach', [null], /An item is null/],
    ['forEach', [{ a: 1 }], /An item is \{a: 1\}/],
  ] as const)('%s refuses %#', (kind, source, cause) => expect(() => framesOf(repeat(kind, source))).toThrow(cause));

  test('are the same frames each time, and are limited over all parents', () => {
    const evaluator = newEvaluator();
    const outer = repeat('count', 2);
    const inner = repeat('count', 60_000, outer);
    const [first, second] = evaluator.instancesOf(outer)!;
    const frames = evaluator.instancesOf(inner, first)!;
    expect(evaluator.instancesOf(inner, frames[5])).toBe(frames);
    expect(frames[5].find(outer)).toBe(first);
    expect(() => evaluator.instancesOf(inner, second)).toThrow(expect.objectContaining({ limit: true }));
  });

  test('nest, and give any instance outside their scope', () => {
    const outer = repeat('count', 3);
    const inner = repeat('count', build.bound(outer, 'key'), outer);
    const gathered = build.instances(outer, build.instances(inner, build.bound(inner, 'key')));
    expect(toPlain(evaluate(gathered))).toEqual([[], [0], [0, 1]]);
    expect(newEvaluator().countBounds(inner)).toEqual({ min: 0, max: 2 });
  });

  test('keep their number when their keys are unknown', () => {
    const each = repeat('forEach', [late(), late()]);
    expect(render(evaluate(build.instanceCount(each)))).toBe('2');
    expect(render(evaluate(build.instances(each, build.literal('x'))))).toBe(
      'unknown<dynamic>(not null, mapping, length 2..2, of "x")',
    );
  });

  test('reach the world as the same frames from inside a loop', () => {
    const copies = repeat('count', 2);
    const frames = new Set();
    const evaluator = new Evaluator({
      reference: (_, scope) => (frames.add(scope.find(copies)), scope.find(copies)!.key),
    });
    const loop = build.loopOver(data([10, 20]));
    const body = op('+', build.bound(loop, 'value'), build.reference({ kind: 'resource', repeat: copies }, 'n'));
    const sums = evaluator.evaluate(build.forExpr(loop, { value: build.instances(copies, body) }));
    expect(render(sums)).toBe('[[10, 11], [20, 21]]');
    expect(evaluator.instancesOf(copies)!.map((frame) => frames.has(frame))).toEqual([true, true]);
  });

  test('are not rescued by try', () => {
    expect(() => evaluate(fn('try', build.instanceCount(repeat('count', -1)), 0))).toThrow(/negative/);
  });
});

describe('an error', () => {
  test('points at the innermost step that has a line, and can be told without values', () => {
    const [inner, outer] = [{}, {}] as CallSite[];
    const step = build.call('abs', [fn('tonumber', 'hunter2')], inner);
    const { result } = newEvaluator().attempt(build.call('abs', [step], outer));
    expect(result).toMatchObject({
      message: 'Fn.tonumber(): Expected a number, but got "hunter2".',
      redacted: 'Fn.tonumber(): Expected a number, but got a string.',
    });
    expect('node' in result && result.node).toBe(step);
  });
});

describe('large expressions', () => {
  const limit = expect.objectContaining({ limit: true });
  const one = build.literal(1);

  test('a shared node is evaluated once', () => {
    expect(toPlain(evaluate(repeated(40, one, (last) => op('+', last, last))))).toBe(2 ** 40);
    expect(() => evaluate(repeated(40, fn('abs', null), (last) => fn('try', last, last)))).toThrow(/null/);
  });

  test('a chain of 100,000 steps does not overflow the stack', () => {
    expect(toPlain(evaluate(repeated(100_000, one, (last) => op('+', last, 1))))).toBe(100_001);
  });

  test('nor does one that passes through loops and repeats', () => {
    const throughLoop = (last: Expr) => {
      const loop = build.loopOver(build.tuple([one]));
      return build.index(build.forExpr(loop, { value: op('+', build.bound(loop, 'value'), last) }), build.literal(0));
    };
    expect(toPlain(evaluate(repeated(5000, one, throughLoop)))).toBe(5001);
    expect(toPlain(evaluate(repeated(5000, one, (last) => build.instanceCount(repeat('count', last)))))).toBe(1);
  });

  test.each([
    ['a doubled tuple', repeated(40, one, (last) => build.tuple([last, last]))],
    ['a doubled list', repeated(40, build.tuple([one]), (last) => fn('concat', last, last))],
    ['a doubled string', repeated(40, build.literal('ab'), (last) => build.template([last, last]))],
    ['a deep value', repeated(1000, one, (last) => build.tuple([last]))],
    ['a huge product, even in try', fn('try', fn('setproduct', ...Array(4).fill(fn('range', 1000))), [])],
  ])('%s is refused', (_, expr) => expect(() => evaluate(expr)).toThrow(limit));

  test('what is known of a doubled unknown stays small', () => {
    const doubled = repeated(200, late('string'), (last) =>
      build.conditional(late(), build.tuple([last, last]), build.literal(null)),
    );
    expect(lengthBounds(evaluate(doubled))).toEqual({ min: 2, max: 2 });
  });
});
