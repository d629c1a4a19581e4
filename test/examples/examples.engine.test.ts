import fs from 'node:fs';
import path from 'node:path';
import mapValues from 'lodash/mapValues';
import omitBy from 'lodash/omitBy';
import pick from 'lodash/pick';
import { applyStages } from '../support/apps';
import { mustRunEngine, onEachEngine, onEachEngineWithProviders, runEngine, type Engine } from '../support/engines';
import { EXAMPLES, type Example } from './catalogue';
import { copyOf, synthesizeExample, titled } from './support';

/** The guard of a claim, or an output that carries a value to another stack. */
const isGenerated = (_value: unknown, name: string) => /^(terraform_data\.stagecraft_guard_|stagecraft--)/.test(name);

function deploysAsListed(engine: Engine, example: Example) {
  const folder = copyOf(example);
  const deployed = applyStages(engine, synthesizeExample(example, folder).directory, example.variables);

  for (const [name, expected] of Object.entries(example.stacks)) {
    const { instances, outputs } = deployed[name]!;
    const declared = omitBy(instances, isGenerated);
    const args = mapValues(declared, (values, address) => pick(values, Object.keys(expected.instances[address] ?? {})));
    expect(args).toEqual(expected.instances);
    expect(omitBy(outputs, isGenerated)).toEqual(expected.outputs);
  }
  for (const [file, text] of Object.entries(example.files ?? {})) {
    expect(fs.readFileSync(path.join(folder, file), 'utf8')).toBe(text);
  }
}

const waits = (example: Example) =>
  Object.values(example.stacks).some(({ counts }) => Object.values(counts).includes('apply'));

onEachEngine('an example with no provider', (engine) => {
  test.each(titled(EXAMPLES.filter((example) => !example.needsProviders)))('%s deploys as listed', (_title, example) =>
    deploysAsListed(engine, example),
  );

  // A stand-in whose value the engine knew early would pass the test above without needing its stages.
  test.each(titled(EXAMPLES.filter(waits)))('%s cannot be planned in one go', (_title, example) => {
    const { directory, manifest } = synthesizeExample(example);
    const root = path.join(directory, manifest.stacks[0]!.directory);
    mustRunEngine(engine, root, ['init', '-input=false']);
    expect(runEngine(engine, root, ['plan', '-input=false', '-json']).stdout).toContain(
      'cannot be determined until apply',
    );
  });
});

onEachEngineWithProviders('an example with a provider', (engine) => {
  test.each(titled(EXAMPLES.filter((example) => example.needsProviders)))('%s deploys as listed', (_title, example) =>
    deploysAsListed(engine, example),
  );
});
