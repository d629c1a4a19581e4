import fs from 'node:fs';
import path from 'node:path';
import mapValues from 'lodash/mapValues';
import range from 'lodash/range';
import { CASES, Root } from '../hcl/support';
import { isFullRun, onEachEngineWithProviders } from '../support/engines';
import { readFiles } from '../support/project';
import { RandomRoot } from '../support/random-roots';
import { expectRoundTrips } from './support';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const SEEDS = range(FIRST_SEED, FIRST_SEED + Number(process.env.RUNS ?? 1));
/** The text of a path changes, so its plan is not empty. The command warns of that. */
const STORES_A_PATH = 'file-written-then-read';
const SAMPLE = readFiles(path.join(__dirname, 'sample'));

onEachEngineWithProviders('a deployed root that is converted plans no change', (engine) => {
  // Both engines get both in a full run. The printer is the same for either.
  if (isFullRun || engine.name === 'terraform')
    test('one with most of the language', () => {
      const root = new Root(engine, SAMPLE);
      root.succeed('deploy');
      const { plain, withConstructs } = expectRoundTrips(root);

      const comments = Object.values(SAMPLE).flatMap((text) => [
        ...text.matchAll(/(?:#|\/\/|\/\*) (.*?)(?: \*\/)?$/gm),
      ]);
      expect(comments.length).toBeGreaterThan(10);
      for (const [, comment] of comments) expect(withConstructs.code()).toContain(comment);
      expect(plain.report.files).toEqual([
        ...['main', 'outputs', 'text', 'variables', 'versions'].map((name) => `resources/${name}.ts`),
        'stack.ts',
      ]);
      expect(plain.read('resources/main.ts')).toMatch(
        /when\(stack, 'id', variables\.on, \(scope\) => \{\n +return new Id\(/,
      );
      expect(plain.read('terraform.infra.lock.hcl')).toContain('hashicorp/tls');
      expect(withConstructs.report.warnings.map(({ message }: any) => message)).toEqual([
        'module.note stays a module, because one of its inputs is made from one of its outputs.',
      ]);
      expect(withConstructs.read('moves.ts')).toMatch(
        /from: 'module\.team\["eu\/west"\]\.module\.seat\[1\]\.terraform_data\.badge\[0\]',\s+to: 'terraform_data\.\w+\["eu%2Fwest\/1"\]'/,
      );
    });

  if (isFullRun || engine.name === 'tofu')
    test.each(SEEDS)('a random one: seed %i', (seed) => {
      const root = new Root(engine, {});
      // A module that stays HCL cannot find the root's files by a relative path, which the comparison reports.
      const files = mapValues(new RandomRoot(seed, { trees: 1, hasEnabled: engine.name === 'tofu' }).files(), (text) =>
        String(text)
          .replaceAll('${path.root}', root.directory)
          .replaceAll('"other.json', `"${root.directory}/other.json`),
      );
      root.write(files);
      root.succeed('deploy');
      expectRoundTrips(root);
    });

  const expectedOf = (name: string) => JSON.parse(fs.readFileSync(path.join(CASES, name, 'expected.json'), 'utf8'));
  if (isFullRun)
    test.each(fs.readdirSync(CASES).filter((name) => !expectedOf(name).refuse && name !== STORES_A_PATH))(
      '%s',
      (name) => {
        const root = new Root(engine, name);
        const expected = expectedOf(name);
        for (const { config, vars } of [expected, ...(expected.then ?? [])]) {
          if (config) root.copy(path.join(name, config));
          if (vars) root.write({ 'step.auto.tfvars.json': JSON.stringify(vars) });
          root.succeed('deploy', '--dependents', 'keep');
        }
        expect(expectRoundTrips(root).withConstructs.code()).not.toContain('.gen/modules');
      },
    );
});
