import * as build from '../../lib/expr/syntax/build';
import { convert } from '../../lib/expr/values/convert';
import { Evaluator } from '../../lib/expr/eval/evaluate';
import { EvaluationError, recover } from '../../lib/expr/values/evaluation-error';
import type { Expr } from '../../lib/expr/syntax/node';
import { parseType } from '../../lib/expr/values/parse-type';
import { valueToExpr } from '../../lib/expr/eval/plain';
import { printExpr } from '../../lib/expr/syntax/print';
import { DYNAMIC } from '../../lib/expr/values/type';
import type { Value } from '../../lib/expr/values/value';
import { isKnown, lengthBounds, nullValue, unknown } from '../../lib/expr/values';

import { holds, render, resultsOn } from '../support/engine-values';
import { onEachEngine } from '../support/engines';
import { RandomExpressions, type Sort } from '../support/random-expressions';

const seed = Number(process.env.SEED ?? 1);
const count = Number(process.env.RUNS ?? 700);
const FILLINGS = 3;

const TYPES: Partial<Record<Sort, string[]>> = {
  strings: ['list(string)'],
  numbers: ['list(number)'],
  list: ['list(string)', 'list(number)', 'list(any)'],
  lists: ['list(list(string))', 'set(list(string))'],
  set: ['set(string)', 'set(number)', 'set(any)'],
  map: ['map(string)', 'map(any)', 'object({ a = string })'],
};

const closed = new Evaluator({ reference: () => unknown() });

/** An unknown, and values that it may turn out to be. Half have no type, and some come with a claim. */
function lateValue(sort: Sort, random: RandomExpressions, source: RandomExpressions) {
  const type = random.below(2) === 0 ? DYNAMIC : parseType(random.pick(TYPES[sort] ?? [sort]));
  const length = sort in TYPES && random.below(4) === 0 ? random.below(3) : undefined;
  const fillings: Value[] = [];
  for (let tries = 0; tries < 40 && fillings.length < FILLINGS; tries++) {
    const value = recover(() =>
      convert(random.below(15) === 0 ? nullValue() : closed.evaluate(source.expression(sort, 0)), type),
    );
    if (value instanceof EvaluationError || !valueToExpr(value)) continue;
    if (length === undefined || lengthBounds(value).max === length) fillings.push(value);
  }
  const usable = fillings.length === FILLINGS;
  const node = build.reference({ kind: 'variable', repeat: undefined }, '', { type });
  const texts = usable ? fillings.map((value) => `(${printExpr(valueToExpr(value)!)})`) : [];
  return usable ? { node, texts, expr: length === undefined ? node : build.assume(node, { length }) } : undefined;
}

const cases = RandomExpressions.streams(seed, count * 3)
  .flatMap((stream, at) => {
    const fillings = new Map<Expr, string[]>();
    const source = new RandomExpressions(stream);
    const expr = new RandomExpressions(stream, (sort, random) => {
      const late = lateValue(sort, random, source);
      if (late) fillings.set(late.node, late.texts);
      return late?.expr ?? source.literal(sort);
    }).numbered(at, 3);
    if (fillings.size === 0 || expr.kind === 'reference') return [];
    const name = (node: Expr) => `late${[...fillings.keys()].indexOf(node)}`;
    return {
      text: printExpr(expr, { reference: (node) => `${name(node)}<${render(unknown(node.type)).slice(8, -3)}>` }),
      claim: new Evaluator({ reference: ({ type }) => unknown(type) }).attempt(expr).result,
      filled: Array.from({ length: FILLINGS }, (_, turn) =>
        printExpr(expr, { reference: (node) => fillings.get(node)![turn] }),
      ),
    };
  })
  .slice(0, count);

test('a good share of the claims say more than a type', () => {
  const saysMore = (claim: Value) => claim.kind !== 'unknown' || claim.length || claim.range;
  const claims = cases.flatMap(({ claim }) => (claim instanceof EvaluationError ? [] : [claim]));
  expect(cases).toHaveLength(count);
  expect(claims.filter(saysMore).length / count).toBeGreaterThan(0.35);
  expect(claims.filter(isKnown).length / count).toBeGreaterThan(0.03);
});

onEachEngine('what is claimed of a partly unknown expression', (engine) => {
  test('holds for every filling', () => {
    const results = resultsOn(
      engine,
      cases.flatMap(({ filled }) => filled),
    );
    const wrong = cases.flatMap(({ text, claim, filled }, at) =>
      filled
        .flatMap((filling, turn) => {
          const there = results[at * FILLINGS + turn];
          if (there === 'fails' || there === 'unknown') return [];
          if (!(claim instanceof EvaluationError) && (there === 'infinite' || holds(claim, there))) return [];
          return [`${text}\n  filled: ${filling}\n  claim:  ${render(claim)}\n  there:  ${render(there)}`];
        })
        .slice(0, 1),
    );
    expect(
      wrong
        .sort((x, y) => x.length - y.length)
        .slice(0, 10)
        .join('\n'),
    ).toBe('');
    expect(results.filter((result) => result !== 'fails').length / results.length).toBeGreaterThan(0.45);
  }, 120_000);
});
