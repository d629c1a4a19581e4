import type { IConstruct } from 'constructs';
import sum from 'lodash/sum';
import { refuse } from '../../diagnostics/diagnostic';
import { instanceCount, instances } from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import { placementBelow } from '../../frontend/constructs/placement';
import type { Repeated } from '../../frontend/constructs/repeat';
import { tokenOf } from '../../frontend/constructs/tokens/token';
import type { Known } from '../../manifest/manifest';
import type { RepeatRecord } from '../../program/program';
import type { Simulation } from '../../simulate/types';
import { differences, show } from './difference';
import type { ExpectedCount } from './interface';
import { analysisOf, isSimulation, manifestsOf } from './subject';
import { constructOf, indented, nameOf, verdict, type Verdict } from './verdict';

export function toHaveCount(subject: unknown, target: Repeated | string, expected: Known | ExpectedCount): Verdict {
  const analysis = analysisOf(subject);
  const repeats = analysis.stacks.flatMap((stack) => stack.repeats);
  const repeat = findRepeat(repeats, target);
  const path = repeat.path;
  const count = manifestsOf(analysis)
    .flatMap((stack) => stack.counts)
    .find((one) => one.path === path);
  const actual = {
    known: count?.known,
    value: count?.value ?? (isSimulation(subject) ? simulatedTotal(repeat, subject) : undefined),
    min: count?.value ?? count?.min ?? 0,
    max: count?.value ?? count?.max,
    waitsFor: new Set(count?.waitsFor),
  };
  const wanted = typeof expected === 'string' ? { known: expected } : expected;
  const wrong = differences(actual, wanted, 'partial');
  return verdict(wrong.length === 0, `have the count ${path} with ${show(wanted)}`, () => [
    `It is ${show(actual)}, at ${repeat.site.source ?? '?'}`,
    ...indented(wrong),
  ]);
}

function findRepeat(repeats: readonly RepeatRecord[], target: Repeated | string): RepeatRecord {
  const [repeat, ...others] = repeats.filter((one) =>
    typeof target === 'string'
      ? [target, `${one.stack.path}/${target}`].includes(one.path)
      : one === repeatOf(constructOf(target)),
  );
  if (repeat && others.length === 0) return repeat;
  return refuse(
    `${nameOf(target)} names ${repeat ? 'more than one' : 'no'} count, forEach or when here.`,
    repeats.length > 0
      ? `Use one of: ${repeats.map(({ path }) => path).join(', ')}.`
      : 'Check the stack: it has no repeat.',
  );
}

/** Over all instances of the enclosing repeats, as in the manifest. */
function simulatedTotal(repeat: RepeatRecord, simulation: Simulation): number {
  const nested = repeat.chain
    .slice(0, -1)
    .reduceRight<Expr>((inner, level) => instances(level, inner, repeat.site), instanceCount(repeat));
  const total = (value: unknown): number =>
    typeof value === 'number' ? value : sum(Object.values(value ?? {}).map(total));
  return total(simulation.valueOf(tokenOf(nested)));
}

const repeatOf = (construct: IConstruct | undefined): RepeatRecord | undefined =>
  construct && placementBelow(construct)?.repeat;
