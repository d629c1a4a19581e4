import fs from 'node:fs';
import path from 'node:path';
import { NEVER_KNOWN, opaqueFunctions } from '../../lib/expr/functions/opaque';
import { FUNCTIONS, OPENTOFU_FUNCTIONS } from '../../lib/expr/functions/table';
import { engines, mustRunEngine, onEachEngine, runEngine, scratchDirectory } from '../support/engines';

(engines.length === 2 ? test : test.skip)('the tables hold exactly the functions that the engines list', () => {
  const [first, second] = engines.map((engine) => {
    const listing = JSON.parse(mustRunEngine(engine, scratchDirectory(), ['metadata', 'functions', '-json']));
    return Object.keys(listing.function_signatures).filter((name) => !name.includes('::'));
  });
  expect([...FUNCTIONS.keys()].sort()).toEqual(first!.filter((name) => second!.includes(name)).sort());
  const ofOneEngine = [...first!, ...second!].filter((name) => !FUNCTIONS.has(name));
  expect(ofOneEngine.sort()).toEqual([...OPENTOFU_FUNCTIONS.keys(), 'convert'].sort());
});

test('a function that is never known is never evaluated', () => {
  expect(Object.keys(opaqueFunctions)).toEqual(expect.arrayContaining([...NEVER_KNOWN]));
});

onEachEngine('functions that differ from run to run', (engine) => {
  test('only those listed leave a count unknown', () => {
    const calls = {
      bcrypt: 'bcrypt("a", 4)',
      plantimestamp: 'plantimestamp()',
      timestamp: 'timestamp()',
      uuid: 'uuid()',
    };
    const blocks = Object.entries(calls).map(([name, call]) => [name, { count: `\${length(split("#", ${call}))}` }]);
    const directory = scratchDirectory();
    const configuration = { resource: { terraform_data: Object.fromEntries(blocks) } };
    fs.writeFileSync(path.join(directory, 'main.tf.json'), JSON.stringify(configuration, null, 2));
    const events = runEngine(engine, directory, ['plan', '-json']).stdout.trim().split('\n');
    const failed = events.flatMap((event) => JSON.parse(event).diagnostic?.snippet.context.split('.').at(-1) ?? []);
    expect(new Set(failed)).toEqual(NEVER_KNOWN);
  });
});
