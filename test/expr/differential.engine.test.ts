import { Evaluator } from '../../lib/expr/eval/evaluate';
import { EvaluationError } from '../../lib/expr/values/evaluation-error';
import { FUNCTIONS } from '../../lib/expr/functions/table';
import { childrenOf, type Expr } from '../../lib/expr/syntax/node';
import { valueToExpr } from '../../lib/expr/eval/plain';
import { printExpr } from '../../lib/expr/syntax/print';
import { isKnown, unknown } from '../../lib/expr/values';
import { holds, render, resultsOn } from '../support/engine-values';
import { onEachEngine } from '../support/engines';
import { RandomExpressions } from '../support/random-expressions';

const seed = Number(process.env.SEED ?? 1);
const count = Number(process.env.RUNS ?? 2500);

const evaluator = new Evaluator({ reference: () => unknown() });
const cases = RandomExpressions.streams(seed, count).map((stream, at) => {
  const expr = new RandomExpressions(stream).numbered(at, 4);
  const { result, mayFail } = evaluator.attempt(expr);
  // With no unknown in the input, only a step that was left undecided may fail later.
  return { expr, text: printExpr(expr), here: result, undecided: mayFail };
});
const values = cases.flatMap(({ here }) => (here instanceof EvaluationError ? [] : [here]));

/** These need text of a particular form or files, and have tests of their own against the engines. */
const TESTED_APART = /^(?:file|template|yaml|time|text|formatdate|rsadecrypt|abspath|pathexpand|basename|dirname)/;

test('the random expressions succeed in every other evaluated function and every operator', () => {
  const evaluated = [...FUNCTIONS].filter(([, spec]) => spec.evaluate).map(([name]) => name);
  const unused = new Set(evaluated.filter((name) => !TESTED_APART.test(name)));
  for (const name of 'try can + - * / % == != < <= > >= ! negate'.split(' ')) unused.add(name);
  const visit = (expr: Expr) => {
    const { result } = evaluator.attempt(expr);
    if (result instanceof EvaluationError) return;
    if (isKnown(result) && expr.kind === 'call') unused.delete(expr.name);
    if (isKnown(result) && expr.kind === 'operation') unused.delete(expr.operator);
    childrenOf(expr).forEach(visit);
  };
  cases.forEach(({ expr }) => visit(expr));
  expect([...unused]).toEqual([]);
});

test('most of them succeed, many fail, and hardly any is left undecided', () => {
  expect(values.length / count).toBeGreaterThan(0.55);
  expect(values.length / count).toBeLessThan(0.9);
  expect(cases.filter(({ undecided }) => undecided).length / count).toBeLessThan(0.02);
});

onEachEngine('random expressions', (engine) => {
  test('have the same value and type, and fail alike', () => {
    const results = resultsOn(
      engine,
      cases.map(({ text }) => text),
    );
    const wrong = cases.flatMap(({ text, here, undecided }, at) => {
      const there = results[at];
      let agrees;
      if (here instanceof EvaluationError) agrees = there === 'fails';
      else if (there === 'infinite') agrees = undecided || render(here).includes('Inf');
      else agrees = typeof there === 'string' ? undecided : holds(here, there);
      return agrees ? [] : [`${text}\n  here:  ${render(here)}\n  there: ${render(there)}`];
    });
    expect(
      wrong
        .sort((x, y) => x.length - y.length)
        .slice(0, 10)
        .join('\n'),
    ).toBe('');
  }, 120_000);

  test('give values that can be written back with their types', () => {
    const distinct = [...new Map(values.map((value) => [render(value), value])).values()].slice(0, 600);
    const written = distinct.flatMap((value) => {
      const expr = valueToExpr(value);
      return expr ? [{ value, text: printExpr(expr) }] : [];
    });
    expect(written.length / distinct.length).toBeGreaterThan(0.9);
    const results = resultsOn(
      engine,
      written.map(({ text }) => text),
    );
    expect(
      written
        .filter(({ value }, at) => typeof results[at] === 'string' || !holds(value, results[at]))
        .map(({ text }) => text),
    ).toEqual([]);
  }, 120_000);
});
