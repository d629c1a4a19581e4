import type { IConstruct } from 'constructs';
import sum from 'lodash/sum';
import { sizeOf } from '../../analysis/report';
import { labelsOf } from '../../analysis/waits/causes';
import { refuse } from '../../diagnostics/diagnostic';
import { listed } from '../../diagnostics/phrases';
import { instanceCount, instances } from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';
import { placementBelow } from '../../frontend/constructs/placement';
import type { Repeated } from '../../frontend/constructs/repeat';
import { tokenOf } from '../../frontend/constructs/tokens/token';
import type { Known } from '../../manifest/manifest';
import type { RepeatRecord } from '../../program/program';
import { isConstruct } from '../../program/records';
import { Simulated } from '../simulation';
import { differences, show } from './difference';
import type { ExpectedCount } from './interface';
import { analysisOf, isSimulation } from './subject';
import { constructOf, indented, nameOf, verdict, type Verdict } from './verdict';

const MOST_LISTED = 20;

export function toHaveCount(subject: unknown, target: Repeated | string, expected: Known | ExpectedCount): Verdict {
  const { program, stacks } = analysisOf(subject);
  const repeats = stacks.flatMap(({ modules }) => modules).flatMap((module) => module.repeats);
  const repeat = findRepeat(repeats, target);
  const path = repeat.path;
  const count = program.counts.get(repeat);
  const size = count ? sizeOf(count) : {};
  const actual = {
    known: count?.known,
    value: simulatedTotal(repeat, subject, size.value),
    min: size.value ?? size.min ?? 0,
    max: size.value ?? size.max,
    waitsFor: new Set(count && labelsOf(count.causes, count.known)),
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
      ? [target, `${one.stack.path}/${target}`].includes(one.path) || one.owner?.address === target
      : one === repeatOf(constructOf(target)),
  );
  if (repeat && others.length === 0) return repeat;
  return refuse(
    `${nameOf(target)} names ${repeat ? 'more than one' : 'no'} count, forEach or when here.`,
    repeats.length > 0
      ? `Use one of: ${listed(
          repeats.map(({ path }) => path),
          MOST_LISTED,
        )}.`
      : 'Pass expect() the stack that has the count, forEach or when. This one has none.',
  );
}

/** Over all instances of the enclosing repeats, as in the manifest. */
function simulatedTotal(repeat: RepeatRecord, subject: unknown, proved: number | undefined): number | undefined {
  const { run } = Simulated.withHcl(subject) ?? {};
  if (run) return run.framesOf(repeat).length;
  if (proved !== undefined || !isSimulation(subject) || !isConstruct(repeat)) return proved;
  const nested = repeat.chain
    .slice(0, -1)
    .reduceRight<Expr>((inner, level) => instances(level, inner, repeat.site), instanceCount(repeat));
  const total = (value: unknown): number =>
    typeof value === 'number' ? value : sum(Object.values(value ?? {}).map(total));
  return total(subject.valueOf(tokenOf(nested)));
}

const repeatOf = (construct: IConstruct | undefined): RepeatRecord | undefined =>
  construct && placementBelow(construct)?.repeat;
