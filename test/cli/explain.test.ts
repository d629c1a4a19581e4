import path from 'node:path';
import { project, REPOSITORY, synth } from '../support/project';

const APP = `import { App, count, Fn, forEach, Stack, TerraformData } from 'stagecraft';
const app = new App();
const stack = new Stack(app, 's');
const a = new TerraformData(stack, 'a');
const b = new TerraformData(stack, 'b');
const make = (scope: any) => new TerraformData(scope, 'x');
const joined = Fn.join(',', [a.id, b.id]);
const parts = joined.split(',');
count(stack, 'split', parts.length, make);
count(stack, 'distinct', Fn.distinct([a.id, b.id]).length, make);
const pair = count(stack, 'pair', 2, make);
count(stack, 'after', pair.length, make);
forEach(stack, 'secret', { hunter2: 1 }, make);
app.synth();
`;
const app = () => project({ 'cdk.json': '{ "app": "main.ts" }', 'main.ts': APP });

test('gives each count its class, its chain and the step that lost its shape', () => {
  const { stdout } = synth(app(), ['explain', '--json', '--no-check']);
  const counts = Object.fromEntries(JSON.parse(stdout).counts.map((one: any) => [one.path, one]));
  expect(counts['s/split']).toMatchObject({
    known: 'apply',
    lost: [
      {
        source: 'main.ts:8',
        reason: expect.stringContaining('split() of a joined string'),
        remedy: expect.stringContaining('Pass the list itself'),
      },
    ],
  });
  const lines = counts['s/split'].chain.map(({ source }: any) => source);
  expect([...new Set(lines)]).toEqual(['main.ts:9', 'main.ts:8', 'main.ts:7', 'main.ts:4']);
  expect(counts['s/distinct']).toMatchObject({
    max: 2,
    lost: [{ source: 'main.ts:10', reason: expect.stringContaining('distinct() of unknown values') }],
  });
  expect(counts['s/after']).toMatchObject({ known: 'synth', value: 2 });
  expect(counts['s/after'].lost).toBeUndefined();
  expect(counts['s/after'].chain).toContainEqual({ source: 'main.ts:11', step: 'count "s/pair"', pass: 1 });
  expect(stdout).not.toContain('hunter2');
});

test('explains one path, and names the others for a wrong one', () => {
  const directory = app();
  const one = synth(directory, ['explain', 'distinct', '--no-check']).stdout;
  expect(one).toMatch(/^s\/distinct: 1 to 2, known after apply[^]*The shape is lost at main\.ts:10/);
  expect(one).toContain('It waits for terraform_data.a.id, terraform_data.b.id.');
  expect(one).not.toContain('s/split');
  expect(synth(directory, ['explain', 'nope', '--no-check'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/no count at or below "nope"[^]*s\/split/),
  });
});

test('says how many paths it does not list', () => {
  const blocks = Array.from({ length: 25 }, (_, at) => `resource "a" "r${at}" { count = 1 }`);
  const { stderr } = synth(project({ 'main.tf': blocks.join('\n') }), ['explain', 'nope', '--dir', '.']);
  expect(stderr).toContain('a.r9 and 15 more. Leave out the path');
});

test('follows a count of a plain root through its modules', () => {
  const cases = path.join(REPOSITORY, 'test/hcl/cases');
  const { stdout } = synth(cases, ['explain', '--json', '--dir', 'core-list-through-nested-modules']);
  const [count] = JSON.parse(stdout).counts;
  expect(count).toMatchObject({ known: 'apply', waitsFor: ['terraform_data.network.output'] });
  expect([...new Set(count.chain.map(({ source }: any) => source.replace(/^[^/]+\//, '')))]).toEqual([
    'modules/mounts/main.tf:10',
    'modules/storage/main.tf:12',
    'main.tf:7',
    'main.tf:1',
  ]);
  expect(synth(cases, ['explain', '--dir', 'missing'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('There is no root module in missing'),
  });
});
