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
  expect(one).toMatch(/^s\/distinct: 1 to 2, known after apply[^]*The count becomes unknown at main\.ts:10/);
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

describe('a root with late counts in modules', () => {
  const many = Array.from({ length: 40 }, (_, at) => `resource "terraform_data" "r${at}" { count = ${at % 2} }\n`);
  const files = {
    'main.tf': `variable "n" { default = 2 }
resource "terraform_data" "a" {}
resource "terraform_data" "db" {}
resource "terraform_data" "own" { count = var.n > 1 ? terraform_data.a.output : terraform_data.db.output }
module "named" {
  source = "./m"
  names  = [terraform_data.db.id, "x"]
}
module "keyed" {
  source   = "./m"
  for_each = toset([terraform_data.db.id, "x"])
  names    = ["x"]
}
resource "terraform_data" "early" { count = var.n }
`,
    'm/main.tf': `variable "names" { type = set(string) }\nresource "terraform_data" "each" { for_each = var.names }\n${many.join('')}`,
  };
  const explain = (...args: string[]) => synth(project(files), ['explain', '--dir', '.', ...args]).stdout;

  test('gets a summary, then each cause once, then its own other counts', () => {
    const text = explain();
    expect(text).toMatch(
      /^85 counts: 3 late, from 2 causes; 21 inside a late one; 1 known when the engine plans; 60 proved\.\n/,
    );
    expect(text.match(/^Waiting for .*/gm)).toEqual([
      'Waiting for terraform_data.a.output:',
      'Waiting for terraform_data.db.id:',
    ]);
    expect(text.match(/which costs a stage/g)).toHaveLength(3);
    expect(text).toContain('To remove the stage, at main.tf:7: Give the input "names" of module.named');
    expect(text).toContain('terraform_data.early: 2, known when the engine plans');
    expect(text).not.toContain('module.named.terraform_data.r1');
    expect(text.split('\n').length).toBeLessThan(40);
    expect(explain('--all')).toContain('module.named.terraform_data.r1: 1, proved');
  });

  test('names the branch that the variables choose', () => {
    expect(explain('own', '--var', 'n=1')).toContain('It waits for terraform_data.db.output.');
  });
});

test("an app's variables choose its branches too", () => {
  const main = `import { App, count, Stack, TerraformData, Variable } from 'stagecraft';
const app = new App();
const stack = new Stack(app, 's');
const a = new TerraformData(stack, 'a', { input: 1 });
const on = new Variable(stack, 'on', { type: 'bool' });
count(stack, 'it', on.value.ifElse(a.output, 2), (scope) => new TerraformData(scope, 'x'));
app.synth();
`;
  const directory = project({ 'cdk.json': '{ "app": "main.ts" }', 'main.ts': main, 'off.tfvars': 'on = false' });
  const countWith = (...args: string[]) =>
    JSON.parse(synth(directory, ['explain', '--json', '--no-check', ...args]).stdout).counts[0];
  expect(countWith('--var-file', 'off.tfvars')).toMatchObject({ known: 'plan', value: 2, waitsFor: ['var.on'] });
  expect(countWith('--var', 'on=true')).toMatchObject({ known: 'apply', waitsFor: ['terraform_data.a.output'] });
});
