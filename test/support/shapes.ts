import * as build from '../../lib/expr/syntax/build';
import { Evaluator } from '../../lib/expr/eval/evaluate';
import { EvaluationError } from '../../lib/expr/values/evaluation-error';
import type { Expr } from '../../lib/expr/syntax/node';
import { parseType } from '../../lib/expr/values/parse-type';
import { printExpr } from '../../lib/expr/syntax/print';
import { isKnown, unknown } from '../../lib/expr/values';
import { render, renderType, resultsOn } from './engine-values';
import { onEachEngine } from './engines';

/** An unknown of this type. */
export const late = (type = 'any') =>
  build.reference({ kind: 'variable', repeat: undefined }, '', { type: parseType(type) });
export const newEvaluator = () => new Evaluator({ reference: ({ type }) => unknown(type) });

/**
 * Each row expects a rendered value, or a pattern for the message of its failure. Both engines must bear out the rows
 * that hold no unknown.
 */
export function describeResults(title: string, rows: [Expr, string | RegExp][]) {
  const cases = rows.map(([expr, expected]) => ({
    text: printExpr(expr, { reference: ({ type }) => `late<${renderType(type)}>` }),
    result: newEvaluator().attempt(expr).result,
    expected,
  }));
  describe(title, () => {
    test.each(cases)('$text', ({ result, expected }) => {
      if (typeof expected === 'string') expect(render(result)).toBe(expected);
      else expect(result).toMatchObject({ message: expect.stringMatching(expected) });
    });
  });
  const closed = cases.filter(
    ({ text, result }) => !text.includes('late<') && (result instanceof EvaluationError || isKnown(result)),
  );
  if (closed.length === 0) return;
  onEachEngine(title, (engine) => {
    test('gives the same results', () => {
      const results = resultsOn(
        engine,
        closed.map(({ text }) => text),
      );
      expect(closed.map(({ text }, at) => `${text} is ${render(results[at])}`)).toEqual(
        closed.map(({ text, expected }) => `${text} is ${typeof expected === 'string' ? expected : 'fails'}`),
      );
    });
  });
}
