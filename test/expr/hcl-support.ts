import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { Evaluator } from '../../lib/expr/eval/evaluate';
import type { Files } from '../../lib/expr/eval/files';
import { parseExpression } from '../../lib/expr/parse';
import * as build from '../../lib/expr/syntax/build';
import { printExpr } from '../../lib/expr/syntax/print';
import { isKnown, unknown } from '../../lib/expr/values';
import { EvaluationError } from '../../lib/expr/values/evaluation-error';
import { filesIn } from '../../lib/frontend/hcl/disk-files';
import { holds, render, resultsOn } from '../support/engine-values';
import { onEachEngine, scratchDirectory } from '../support/engines';

/** Every name is an unknown. */
export const outcomeOf = (hcl: string, files?: Files) =>
  new Evaluator({ reference: () => unknown(), files }).attempt(parseExpression(hcl));

export const quote = (text: string) => printExpr(build.literal(text));

export const UNKNOWN = /^unknown/;

/** HCL, and its value as `render` writes it or a pattern for that. */
export type Row = readonly [hcl: string, expected: string | RegExp];

export function testRows(title: string, rows: readonly Row[], files?: Files) {
  describe(title, () => {
    test.each(rows.map((row, at) => [row[0].length < 120 ? row[0] : `row ${at}`, ...row] as const))(
      '%j',
      (_, hcl, expected) => {
        const found = render(outcomeOf(hcl, files).result);
        if (typeof expected === 'string') expect(found).toBe(expected);
        else expect(found).toMatch(expected);
      },
    );
  });
}

export function directoryWith(files: Record<string, string | Buffer>) {
  const directory = scratchDirectory();
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), content);
  }
  return directory;
}

export const glued = (pieces: readonly string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength, size: 'max' }).map((all) => all.join(''));

export const sample = <T>(arbitrary: fc.Arbitrary<T>, runs: number) => [
  ...new Set(fc.sample(arbitrary, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? runs) })),
];

export interface Comparison {
  /** Where both sides find their files. */
  readonly directory?: string;
  /** The least share of the cases that must have a known value here. */
  readonly known?: number;
  readonly describeCase?: (at: number) => string;
}

/** Checks on each engine that whatever the evaluator claims for these expressions is so. */
export function compareWithEngines(title: string, texts: readonly string[], options: Comparison = {}) {
  const { directory = scratchDirectory(), known, describeCase = (at) => texts[at] } = options;
  const outcomes = texts.map((text) => outcomeOf(text, filesIn(directory)));
  if (known) {
    test(`${title}: enough have a known value`, () => {
      const values = outcomes.filter(({ result }) => !(result instanceof EvaluationError) && isKnown(result));
      expect(values.length / texts.length).toBeGreaterThanOrEqual(known);
    });
  }
  onEachEngine(title, (engine) => {
    test('have the same value and type, and fail alike', () => {
      const results = resultsOn(engine, [...texts], directory);
      const wrong = outcomes.flatMap(({ result: here, mayFail }, at) => {
        const there = results[at];
        let agrees;
        if (here instanceof EvaluationError) agrees = there === 'fails';
        else if (there === 'infinite') agrees = mayFail || render(here).includes('Inf');
        else agrees = typeof there === 'string' ? mayFail : holds(here, there);
        return agrees ? [] : [`${describeCase(at)}\n  here:  ${render(here)}\n  there: ${render(there)}`];
      });
      wrong.sort((x, y) => x.length - y.length);
      expect(wrong.slice(0, 20).join('\n')).toBe('');
    });
  });
}
