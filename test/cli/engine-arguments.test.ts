import fs from 'node:fs';
import { project, synth } from '../support/project';

const run = (typed: string) => {
  const directory = project({ 'cdk.json': '{ "app": "touch ran" }' });
  return { directory, ...synth(directory, typed.split(' ')) };
};

test.each([
  ['destroy -- -replace=a.b', /synth destroy cannot replace[^]*synth deploy --replace/],
  ['destroy --auto-approve -- --replace a.b', /synth destroy cannot replace/],
  ['deploy --refresh-only -- -replace=a.b', /refresh-only run cannot replace/],
  ['deploy --replace a.b -- -refresh-only', /refresh-only run cannot replace/],
  ['plan -- -refresh-only -replace a.b', /refresh-only run cannot replace/],
])('synth %s is wrong usage, and runs nothing', (typed, message) => {
  const { directory, status, stderr } = run(typed);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(fs.readdirSync(directory).sort()).toEqual(['cdk.json', 'node_modules']);
});

test.each([
  ['-- --json', /warning: This command ignores the arguments after --/],
  ['simulate -- -var password=hunter2', /warning: This command ignores the arguments after --/],
  ['state recover --engine ./none -- -force', /warning: This command ignores the arguments after --/],
  ['output --engine ./none -- -var password=hunter2 -raw a', /warning: synth output makes no plan/],
  ['deploy --engine ./none --plan saved -- -target=a.b', /warning: synth deploy --plan applies[^]*synth plan --out/],
])('synth %s warns of the arguments that it ignores', (typed, message) => {
  const { stderr } = run(typed);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('hunter2');
});

test.each([
  'output --engine ./none -- -var a=1 -var-file=b',
  'deploy --engine ./none --plan saved -- -var a=1 -parallelism 2',
  'deploy --engine ./none -- -replace=a.b -target=a.b',
  'destroy --engine ./none -- -target=a.b',
  'engine --engine ./none -- plan -refresh-only -replace=a.b',
])('synth %s uses all its arguments, and goes on to look for the engine', (typed) => {
  const { status, stderr } = run(typed);
  expect([status, stderr]).toEqual([1, expect.stringContaining('./none')]);
  expect(stderr).not.toContain('warning');
});
