import type { Step } from '../model/series';
import type { Setup } from '../run/site';
import { runSeries, type Comparison } from '../run/steps';
import { shrink } from '../shrink';
import { describeSeries, faultsOf } from './describe';

/** Shrinks the series to a small one whose last step has the same kind of fault, and prints that as a shell script. */
export async function minimalCase(series: Step[], failure: Comparison, setup: Setup) {
  const { kind } = faultsOf(failure)[0]!;
  const run = async (steps: Step[], isFast: boolean) => {
    const last = steps.length - 1;
    const comparisons: Comparison[] = [];
    for await (const comparison of runSeries(steps, setup, { from: isFast ? last : 0 })) comparisons.push(comparison);
    const found = comparisons.find((one) => one.index === last && faultsOf(one).some((fault) => fault.kind === kind));
    return found && { comparisons, found };
  };

  const original = series.slice(0, failure.index + 1);
  // Most faults also show where the twins have applied the earlier steps.
  const isFast = (await run(original, true)) !== undefined;
  const steps = await shrink(original, async (candidate) => (await run(candidate, isFast)) !== undefined);
  const result = await run(steps, false);
  if (!result) return '# The fault did not show again. It may depend on the timing of the engine.';
  // The words of an edit no longer hold once it is shrunk.
  result.found.step = { ...result.found.step, edits: ['shrunk'] };
  return describeSeries(steps, result.comparisons, result.found, setup.engine);
}
