import fs from 'node:fs';
import path from 'node:path';
import once from 'lodash/once';
import { App, Stack, TerraformData } from 'stagecraft';
import * as build from '../../lib/expr/syntax/build';
import { SHAPE } from '../../lib/expr/flow/demand';
import { has, Trait, type Reference } from '../../lib/expr/syntax/node';
import { printExpr } from '../../lib/expr/syntax/print';
import { exprOf } from '../../lib/frontend/constructs/tokens/token';
import { residuals } from '../../lib/analysis/resolve/residual';
import { mustRunEngine, onEachEngine, scratchDirectory } from '../support/engines';
import { RandomExpressions } from '../support/random-expressions';
import { analyse } from '../../lib/synth/analyse';

const seed = Number(process.env.SEED ?? 1);
const runs = Number(process.env.RUNS ?? 8000);

const reference = (node: Reference) => `terraform_data.pending.${node.attribute}`;

/** Lengths over late values that are said to need no stage, as written or as their residual. */
const claimed = once(() => {
  const app = new App();
  const pending = new TerraformData(new Stack(app, 'main'), 'pending');
  const [id, output] = [exprOf(pending.id), exprOf(pending.output)];
  const { tracers, evaluator } = analyse(app);
  const [tracer] = tracers.values();
  return RandomExpressions.streams(seed, runs).flatMap((stream, at) => {
    const random = new RandomExpressions(stream, (sort) => (sort === 'string' && at % 2 === 0 ? id : output));
    const length = build.call('length', [
      random.expression(random.pick(['list', 'strings', 'lists', 'map']), 1 + (at % 3)),
    ]);
    const isKnown = (expr: typeof length) => has(expr, Trait.late) && tracer!.causesOf(expr, SHAPE).length === 0;
    const known = isKnown(length) ? length : [residuals(evaluator, tracer!)(length)].find(isKnown);
    return known ? printExpr(known, { reference }) : [];
  });
});

onEachEngine('a count that is said to need no stage', (engine) => {
  test('is known to the engine while it plans', () => {
    const texts = [...new Set(claimed())];
    const directory = scratchDirectory();
    const outputs = texts.map((text, at) => `output "o${at}" {\n  sensitive = true\n  value = try(${text}, -1)\n}\n`);
    fs.writeFileSync(
      path.join(directory, 'main.tf'),
      `resource "terraform_data" "pending" { input = "x" }\n${outputs.join('')}`,
    );
    mustRunEngine(engine, directory, ['plan', '-out=plan']);
    const planned = JSON.parse(mustRunEngine(engine, directory, ['show', '-json', 'plan'])).planned_values.outputs;

    const unknowns = texts.filter((_, at) => planned[`o${at}`].value === undefined);
    expect(unknowns.sort((x, y) => x.length - y.length).slice(0, 15)).toEqual([]);
    expect(texts.filter((_, at) => planned[`o${at}`].value >= 0).length).toBeGreaterThan(runs / 50);
  });
});
