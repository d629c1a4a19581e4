import fs from 'node:fs';
import path from 'node:path';
import pick from 'lodash/pick';
import {
  mustRunEngine,
  onEachEngine,
  onEachEngineWithProviders,
  runEngine,
  takingTurns,
  type Engine,
} from '../support/engines';
import { applyAndRecord, expectSimulationToMatch, FEEDS } from '../support/real-apply';
import { EXAMPLES, type Example } from './catalogue';
import { copyOf, synthesizeExample, titled } from './support';

function deploysAsListedAndSimulated(engine: Engine, example: Example) {
  const folder = copyOf(example);
  const { app, ...assembly } = synthesizeExample(example, folder);
  const applied = applyAndRecord(engine, assembly, example.variables);

  for (const [name, expected] of Object.entries(example.stacks)) {
    const { instances, outputs } = applied[name]!;
    const args = instances
      .filter(({ mode }) => mode === 'managed')
      .map(({ address, values }) => [address, pick(values, Object.keys(expected.instances[address] ?? {}))]);
    expect(Object.fromEntries(args)).toEqual(expected.instances);
    expect(outputs).toEqual(expected.outputs);
  }
  for (const feed of FEEDS) expectSimulationToMatch(app, applied, feed, example.variables);
  for (const [file, text] of Object.entries(example.files ?? {})) {
    expect(fs.readFileSync(path.join(folder, file), 'utf8')).toBe(text);
  }
}

const waits = (example: Example) =>
  Object.values(example.stacks).some(({ counts }) => Object.values(counts).includes('apply'));

onEachEngine('an example with no provider', (engine) => {
  const test = takingTurns(engine);
  test.each(titled(EXAMPLES.filter((example) => !example.needsProviders)))(
    '%s deploys as listed and as simulated',
    (_title, example) => deploysAsListedAndSimulated(engine, example),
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
  test.each(titled(EXAMPLES.filter((example) => example.needsProviders)))(
    '%s deploys as listed and as simulated',
    (_title, example) => deploysAsListedAndSimulated(engine, example),
  );
});
