import fs from 'node:fs';
import path from 'node:path';
import { GENERATOR } from '../../lib/codegen/records';
import { staleness } from '../../lib/codegen/staleness';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { project, readFiles, REPOSITORY, run, synth, writeFiles, type Files } from '../support/project';
import { generate } from './support';

const APP = `import { App, Stack } from 'stagecraft';
import { Net } from './.gen/modules/net';
const app = new App();
new Net(new Stack(app, 'main'), 'net');
app.synth();`;

const settings = (...modules: unknown[]) => ({ 'cdk.json': JSON.stringify({ app: 'main.ts', modules }) });
const freshClone = (more: Files = {}) =>
  project({
    ...settings('./net'),
    'main.ts': APP,
    'net/main.tf': 'module "inner" { source = "../inner" }\n',
    'inner/main.tf': 'output "id" { value = 1 }\n',
    ...more,
  });

function found(directory: string, providers: unknown[], modules: unknown[] = []) {
  const entries = (values: unknown[]) => values.map((value) => ({ value, place: 'cdk.json:1' }));
  process.env[PROJECT_VARIABLE] = directory;
  try {
    const diagnostics = staleness(entries(providers), entries(modules));
    for (const { fix } of diagnostics) expect(fix).toContain('npx synth get');
    return diagnostics.map(({ severity, message }) => `${severity}: ${message}`);
  } finally {
    delete process.env[PROJECT_VARIABLE];
  }
}

describe('the code of a provider', () => {
  const entry = { source: 'acme/toy', version: '~> 1.0', types: ['toy_a', 'toy_b'] };
  const generatedBy = (generator: number) =>
    project({
      ...generate('toy', {}, entry.source),
      '.gen/generated.json': JSON.stringify({ toy: { from: '', files: [], origin: { ...entry, generator } } }),
    });

  test.each([
    ['the same entry', [{ ...entry, types: ['toy_b', 'toy_a'] }], undefined],
    ['another version', [{ ...entry, version: '~> 2.0' }], /^error: .*toy@~> 2.0.*generated for "acme\/toy@~> 1.0"/],
    ['no version', [{ ...entry, version: undefined }], /^error: /],
    ['another source', [{ ...entry, source: 'other/toy' }], /^error: /],
    ['other types', [{ ...entry, types: undefined }], /^warning: The "types" have changed/],
    ['one more entry', [entry, 'acme/new'], /^warning: .gen\/new has not been generated/],
    ['no entry', [], /^warning: .gen\/toy was generated for an entry that is no longer/],
    ['a wrong entry', [{ ...entry, version: 'latest' }], /^warning: "latest" is not a version/],
  ])('with %s', (_title, providers, expected) => {
    expect(found(generatedBy(GENERATOR), providers)).toEqual(expected ? [expect.stringMatching(expected)] : []);
  });

  test('from another generator', () => {
    expect(found(generatedBy(GENERATOR + 1), [entry])).toEqual([expect.stringMatching(/^warning: .*another version/)]);
  });
});

test('code of the first release is used with a warning, unless its entry has changed', () => {
  const directory = project({
    '.gen/generated.json': '{ "toy": { "from": "", "files": [] }, "modules/vpc": { "from": "", "files": [] } }',
    '.gen/toy/provider.ts':
      'super(scope, id, { name: "toy", source: "acme/toy", version: "1.0", alias, waitFor, config });',
    '.gen/modules/vpc.ts': 'super(scope, id, { "source":"acme/vpc/aws","version":"1.0", inputs: {  } }, options);',
  });
  const severities = (version: string) =>
    found(directory, [`acme/toy@${version}`], [`acme/vpc/aws@${version}`]).map((text) => text.split(':')[0]);
  expect(severities('1.0')).toEqual(['warning', 'warning']);
  expect(severities('2.0')).toEqual(['error', 'error']);
});

test("the AWS example's code is up to date", () => {
  const directory = path.join(REPOSITORY, 'examples/aws');
  const { providers } = JSON.parse(fs.readFileSync(path.join(directory, 'cdk.json'), 'utf8'));
  expect(found(directory, providers)).toEqual([]);
});

test('a local module is stale once a file below it changes, but not for its line ends', () => {
  const directory = freshClone();
  const stale = () => found(directory, [], ['./net']);
  synth(directory, ['get']);
  writeFiles(directory, { 'inner/main.tf': 'output "id" { value = 1 }\r\n' });
  expect(stale()).toEqual([]);
  writeFiles(directory, { 'inner/more.tf': 'output "more" { value = 1 }' });
  expect(stale()).toEqual([expect.stringMatching(/^warning: The files of .\/net have changed/)]);
  synth(directory, ['get']);
  expect(stale()).toEqual([]);
});

test.each(['--no-check', 'check'])('in a fresh clone, synth %s names synth get at the import', (command) => {
  const { status, stdout } = synth(freshClone(), [command, '--json']);
  expect([status, JSON.parse(stdout).errors]).toMatchObject([
    1,
    [{ source: 'main.ts:2', fix: expect.stringContaining('npx synth get') }],
  ]);
});

test('a changed source stops the commands, and synth get mends that', () => {
  const directory = freshClone();
  synth(directory, ['get']);
  writeFiles(directory, settings({ name: 'net', source: './inner' }));
  for (const args of [[], ['check'], ['explain']])
    expect(synth(directory, args)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^cdk.json:1: error[^]*synth get/),
    });
  synth(directory, ['get']);
  expect(synth(directory, ['--no-check'])).toMatchObject({ status: 0, stderr: '' });
});

test('synth get succeeds with nothing listed, and removes what was', () => {
  const directory = freshClone();
  synth(directory, ['get']);
  writeFiles(directory, { 'cdk.json': '{ "app": "main.ts" }' });
  expect(synth(directory, ['get'])).toMatchObject({ status: 0, stdout: expect.stringContaining('There are no') });
  expect(Object.keys(readFiles(path.join(directory, '.gen')))).toEqual(['generated.json']);
});

test("the template's jest generates the code that its tests import", () => {
  const { 'jest.config.cjs': config, 'jest.setup.cjs': setup } = readFiles(path.join(REPOSITORY, 'template'));
  const directory = freshClone({
    'jest.config.cjs': config!,
    'jest.setup.cjs': setup!,
    'net.test.ts': "import { Net } from './.gen/modules/net'; test('net', () => expect(Net.name).toBe('Net'));",
  });
  fs.symlinkSync(path.join(REPOSITORY, 'node_modules/@swc'), path.join(directory, 'node_modules/@swc'), 'junction');
  const jest = () => run(directory, process.execPath, [path.join(REPOSITORY, 'node_modules/jest/bin/jest.js')]);
  writeFiles(directory, settings('./gone'));
  expect(jest()).toMatchObject({ status: 1, stderr: expect.stringContaining('`npx synth get` failed') });
  writeFiles(directory, settings('./net'));
  expect(jest()).toMatchObject({ status: 0, stderr: expect.stringContaining('1 passed') });
});
