import { isFullRun, onEachEngine } from '../support/engines';
import { FORMS, seriesOf } from './model/series';
import { describeComparison } from './report/describe';
import { outcomeOf, runSeries } from './run/steps';

/** Each engine has seeds of its own. `npm run test:twins` is the long run. */
const SEEDS = {
  tofu: { ts: [6, 8], root: [22, 42], modules: [25, 16] },
  terraform: { ts: [20, 29], root: [31, 49], modules: [41, 28] },
};

onEachEngine('a staged deploy does what its twin does', (engine) => {
  const cases = FORMS.flatMap((form) =>
    SEEDS[engine.name][form].slice(0, isFullRun ? undefined : 1).map((seed) => [form, seed] as const),
  );

  test.each(cases)('as %s, with seed %i', async (form, seed) => {
    const failures: string[] = [];
    for await (const comparison of runSeries(seriesOf(seed, form), { engine: engine.path })) {
      if (outcomeOf(comparison) !== 'differed') continue;
      const flags = `--seed ${seed} --engine ${engine.name} --form ${form} --step ${comparison.index}`;
      failures.push(`npm run test:twins -- ${flags}\n${describeComparison(comparison)}`);
    }
    expect(failures.join('\n\n')).toBe('');
  });
});
