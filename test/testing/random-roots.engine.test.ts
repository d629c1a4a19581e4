import range from 'lodash/range';
import { Root } from '../hcl/support';
import { expectSimulationOfState } from '../support/deployed';
import { onEachEngineWithProviders } from '../support/engines';
import { RandomRoot } from '../support/random-roots';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const SEEDS = range(FIRST_SEED, FIRST_SEED + Number(process.env.RUNS ?? 1));

onEachEngineWithProviders('a random root with nested modules', (engine) => {
  test.each(SEEDS)('is simulated as it was deployed: seed %i', (seed) => {
    const root = new Root(engine, new RandomRoot(seed, { trees: 1, hasEnabled: engine.name === 'tofu' }).files());
    root.succeed('deploy');
    expect(expectSimulationOfState(root.directory, { withArguments: true })).toBeGreaterThan(30);
  });
});
