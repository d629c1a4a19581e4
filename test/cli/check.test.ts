import fs from 'node:fs';
import path from 'node:path';
import { project, readFiles, synth } from '../support/project';
import { app, CDK_JSON, commonJsApp, LATE_COUNT, SYNTH_CALL } from './apps';

const projectOf = (...lines: string[]) => project({ 'cdk.json': CDK_JSON, 'main.ts': app(...lines, SYNTH_CALL) });
const IF_FLAG = "if (seed.id.equals('a')) new TerraformData(stack, 'x', { input: 1 });";

describe('what other tools get wrong in silence', () => {
  test.each([
    ['for (let i = 0; i < seed.output.length; i++) {}', "count(scope, 'id', seed.output.length"],
    ['seed.output[1];', 'seed.output.at(1)'],
    ['seed.output.length + 1;', 'seed.output.length.plus(1)'],
    [IF_FLAG, "when(scope, 'id', seed.id.equals('a')"],
    [
      "const [part] = `${seed.id}`.split(',');\nnew TerraformData(stack, 'x', { input: part });",
      'token(`${seed.id}`).split',
    ],
  ])('%s stops synth, once, with its line', (code, replacement) => {
    const directory = projectOf(code);
    const { status, stdout } = synth(directory, ['--json']);
    expect(status).toBe(1);
    expect(JSON.parse(stdout).errors).toMatchObject([
      { source: 'main.ts:5', fix: expect.stringContaining(replacement) },
    ]);
    expect(fs.existsSync(path.join(directory, 'cdk.out'))).toBe(false);
  });

  test("a list's length, a literal ${HOME} and a late count are right", () => {
    const directory = projectOf(
      "new TerraformData(stack, 'x', { input: ['${HOME}', seed.output.length] });",
      LATE_COUNT,
    );
    expect(synth(directory)).toMatchObject({ status: 0, stdout: expect.stringContaining('2 stages') });
    const { resource } = JSON.parse(readFiles(path.join(directory, 'cdk.out'))['stacks/web/main.tf.json']);
    expect(resource.terraform_data.x.input).toEqual(['$${HOME}', expect.stringContaining('length(')]);
  });
});

test('--no-check skips the check', () => {
  expect(synth(projectOf(IF_FLAG), ['--no-check'])).toMatchObject({ status: 0, stderr: '' });
});

test("findings and the app's own errors are reported together", () => {
  const { stderr } = synth(projectOf(IF_FLAG, "throw new Error('mine');"));
  expect(stderr.match(/^main.ts:\d/gm)).toEqual(['main.ts:5', 'main.ts:6']);
});

test('synth check does not run the app', () => {
  const directory = project({ 'good.ts': app("console.log('ran');"), 'bad.ts': app(IF_FLAG) });
  const stdout = 'No type errors and no misused tokens.\n';
  expect(synth(directory, ['check', '--app', 'good.ts'])).toEqual({ status: 0, stdout, stderr: '' });
  const failed = synth(directory, ['check', '--app', 'bad.ts', '--json']);
  expect(failed.status).toBe(1);
  expect(JSON.parse(failed.stdout).errors).toMatchObject([{ source: 'bad.ts:5' }]);
});

test.each([
  ['the file that it names', 'node "main.js"', {}, 1, /^main.js:5: error/],
  [
    'the tsconfig',
    'node main',
    { 'tsconfig.json': '{ "compilerOptions": { "allowJs": true } }' },
    1,
    /^main.js:5: error/,
  ],
  ['nothing, and says so', 'node main', {}, 0, /^warning: Nothing was checked/],
])('for a shell command it checks %s', (_, command, files, status, message) => {
  const directory = project({ ...files, 'main.js': commonJsApp(IF_FLAG, SYNTH_CALL) });
  expect(synth(directory, ['--app', command])).toMatchObject({ status, stderr: expect.stringMatching(message) });
});
