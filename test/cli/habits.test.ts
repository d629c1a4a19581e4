import fs from 'node:fs';
import { project, synth } from '../support/project';

test.each([
  ['deploy -auto-approve', /Write --auto-approve, with two dashes[^]*synth deploy --help/],
  ['destroy --dir infra -auto-approve', /Write --auto-approve, with two dashes/],
  ['plan -auto-approve', /Only synth deploy and synth destroy ask/],
  ['plan -var password=hunter2', /Write --var, with two dashes/],
  ['plan -var=password=hunter2', /unknown option '-var'/],
  ['plan -out=saved', /Write --out, with two dashes/],
  ['deploy -out=saved', /synth plan --out <file>/],
  ['-chdir=infra plan', /--dir/],
  ['deploy -target=terraform_data.a', /synth plan -- -target/],
  ['state move -from old', /Write --from, with two dashes[^]*synth state move --help/],
  ['apply --dir infra', /unknown command 'apply'. Run synth deploy instead/],
  ['diff', /Run synth plan instead/],
  ['state list', /synth engine -- state list/],
  ['import a.b c', /synth engine -- import/],
  ['convert infra', /--to[^]*synth convert --help/],
])('synth %s says what to type instead, and runs nothing', (typed, advice) => {
  const directory = project({ 'cdk.json': '{ "app": "touch ran" }' });
  const { status, stderr } = synth(directory, typed.split(' '));
  expect([status, stderr]).toEqual([2, expect.stringMatching(advice)]);
  expect(stderr).not.toContain('hunter2');
  expect(fs.readdirSync(directory).sort()).toEqual(['cdk.json', 'node_modules']);
});

test('wrong usage under --json points to the help of the command that was typed', () => {
  const { status, stdout } = synth(project({}), ['deploy', '--json', '--form', 'old']);
  expect([status, JSON.parse(stdout).errors]).toMatchObject([
    2,
    [{ message: expect.stringContaining("'--form'"), fix: 'Run synth deploy --help to see the options.' }],
  ]);
});

test('a short flag joined to its value, and a value that starts with a dash, are still read', () => {
  const directory = project({
    'main.js': `const { App, Stack } = require('stagecraft');
const app = new App();
new Stack(app, app.node.tryGetContext('env'));
app.synth();`,
  });
  expect(synth(directory, ['-amain.js', '-cenv=prod', '--no-check', '--output', '-json']).status).toBe(0);
  expect(fs.readdirSync(`${directory}/-json/stacks`)).toEqual(['prod']);
});

test('a file given to --dir is called a file', () => {
  const { stderr } = synth(project({ 'main.tf': '' }), ['plan', '--dir', 'main.tf']);
  expect(stderr).toMatch(/main\.tf is a file, not a folder/);
});
