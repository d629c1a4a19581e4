import { Workspace } from '../deploy/cli-support';
import { isQuickRun } from '../support/engines';
import { findOldestTofu } from '../support/toolchain';
import { seriesOf } from './model/series';
import { describeComparison } from './report/describe';
import { outcomeOf, runSeries } from './run/steps';

const engine = isQuickRun ? undefined : findOldestTofu();

(engine ? describe : describe.skip)('on OpenTofu 1.9', () => {
  test.each([
    ['ts', 8],
    ['modules', 16],
  ] as const)('a staged deploy does what its twin does, as %s', async (form, seed) => {
    const differences: string[] = [];
    for await (const comparison of runSeries(seriesOf(seed, form), { engine: engine as string }))
      if (outcomeOf(comparison) === 'differed') differences.push(describeComparison(comparison));
    expect(differences).toEqual([]);
  });

  test('a newer feature is refused by name', async () => {
    const app = "new Variable(new Stack(app, 'main'), 'token', { type: 'string', ephemeral: true, default: 'a' });";
    const { stderr } = await new Workspace({ name: 'tofu', path: engine as string }, app).fail('plan');
    expect(stderr).toMatch(/ephemeral variable, which OpenTofu 1\.9\.\d+ does not have/);
  });
});
