import fs from 'node:fs';
import path from 'node:path';
import { mustRunEngine, onEachEngineWithProviders, scratchDirectory } from '../support/engines';

onEachEngineWithProviders('the offline mirror', (engine) => {
  test('serves the four providers that the tests use', () => {
    const names = ['local', 'null', 'random', 'tls'];
    const directory = scratchDirectory();
    const required = Object.fromEntries(names.map((name) => [name, { source: `hashicorp/${name}` }]));
    fs.writeFileSync(
      path.join(directory, 'main.tf.json'),
      JSON.stringify({ terraform: { required_providers: required } }),
    );

    mustRunEngine(engine, directory, ['init']);

    const { provider_selections } = JSON.parse(mustRunEngine(engine, directory, ['version', '-json']));
    expect(Object.keys(provider_selections).map((source) => path.basename(source))).toEqual(names);
  });
});
