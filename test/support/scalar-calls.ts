import fs from 'node:fs';
import path from 'node:path';
import * as build from '../../lib/expr/syntax/build';
import { Evaluator } from '../../lib/expr/eval/evaluate';
import { EvaluationError, recover } from '../../lib/expr/values/evaluation-error';
import type { Expr, Operator } from '../../lib/expr/syntax/node';
import { printExpr } from '../../lib/expr/syntax/print';
import { unknown } from '../../lib/expr/values';
import { mustRunEngine, onEachEngine, scratchDirectory, type Engine } from './engines';

export const FAILS = 'fails';
export const UNDECIDED = 'undecided';

const evaluate = (expr: Expr) => new Evaluator({ reference: () => unknown() }).evaluate(expr);

function lift(input: unknown): Expr {
  if (Array.isArray(input)) return build.tuple(input.map(lift));
  if (typeof input !== 'object' || input === null) return build.literal(input as string);
  return 'traits' in input ? (input as Expr) : build.object(Object.keys(input), Object.values(input).map(lift));
}

/** Arguments are plain data or other calls. */
export const fn = (name: string, ...args: unknown[]) => build.call(name, args.map(lift));
export const op = (operator: Operator, ...operands: unknown[]) => build.operation(operator, operands.map(lift));

/** The value as JSON in an array, `FAILS` or `UNDECIDED`. */
export function outcomeHere(expr: Expr) {
  const value = recover(() => evaluate(fn('jsonencode', [expr])));
  if (value instanceof EvaluationError) return FAILS;
  return value.kind === 'string' ? value.value : UNDECIDED;
}

/** The same outcomes from one run of the engine. */
export function outcomesOn(engine: Engine, exprs: Expr[]): string[] {
  const attempts = exprs.map((expr) => `base64encode(try(jsonencode([${printExpr(expr)}]), "${FAILS}"))`);
  const directory = scratchDirectory();
  fs.writeFileSync(path.join(directory, 'main.tf'), `locals {\n outcomes = join(",", [${attempts.join(',\n')}])\n}\n`);
  const printed: string = JSON.parse(mustRunEngine(engine, directory, ['console'], 'local.outcomes'));
  return printed.split(',').map((outcome) => Buffer.from(outcome, 'base64').toString());
}

class Failure {
  constructor(
    readonly cause: RegExp,
    readonly argument?: number,
  ) {}
}

export const fails = (cause: RegExp, argument?: number) => new Failure(cause, argument);

/** Checks each row here, and that both engines bear it out. A row expects a value, `fails(...)` or `UNDECIDED`. */
export function describeCalls(title: string, rows: [Expr, unknown][]) {
  describe(title, () => {
    test.each(rows.map(([expr, expected]) => [printExpr(expr), expr, expected] as const))('%s', (_, expr, expected) => {
      if (expected === UNDECIDED) expect(evaluate(expr).kind).toBe('unknown');
      else if (!(expected instanceof Failure)) expect(JSON.parse(outcomeHere(expr))).toEqual([expected]);
      else {
        const failure = { message: expect.stringMatching(expected.cause), argument: expected.argument };
        expect(() => evaluate(expr)).toThrow(expect.objectContaining(failure));
      }
    });
  });
  onEachEngine(title, (engine) => {
    test('gives the same results', () =>
      expect(
        disagreements(
          engine,
          rows.map(([expr]) => expr),
        ),
      ).toEqual([]));
  });
}

export function disagreements(engine: Engine, exprs: Expr[]) {
  const decided = exprs.map((expr) => ({ expr, here: outcomeHere(expr) })).filter(({ here }) => here !== UNDECIDED);
  const outcomes = outcomesOn(
    engine,
    decided.map(({ expr }) => expr),
  );
  return decided.flatMap(({ expr, here }, position) =>
    here === outcomes[position] ? [] : [`${printExpr(expr)} gives ${here} here and ${outcomes[position]} there`],
  );
}
