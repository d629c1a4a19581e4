import { onEachEngine } from '../support/engines';
import { seriesOf } from './model/series';
import { describeComparison } from './report/describe';
import { outcomeOf, runSeries } from './run/steps';

// It shows that the twin is the user's program: on the twin's state, the real configuration has nothing left to do.
onEachEngine('the twin test, with the bare engine on both sides', (engine) => {
  const [form, seed] = engine.name === 'tofu' ? (['ts', 1] as const) : (['modules', 2] as const);

  test(`finds no difference as ${form}`, async () => {
    const outcomes: string[] = [];
    for await (const comparison of runSeries(seriesOf(seed, form), { engine: engine.path, isSanityRun: true }))
      outcomes.push(outcomeOf(comparison) === 'matched' ? 'matched' : describeComparison(comparison));
    expect([...new Set(outcomes)]).toEqual(['matched']);
  });
});
