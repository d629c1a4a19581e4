import { Fn, forEach, Module, projectPath, Provider, RawDataSource, RawResource, Variable } from 'stagecraft';
import type { Construct, Stack } from 'stagecraft';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { synthesize, type Build } from '../support/apps';
import { scratchDirectory } from '../support/engines';
import { writeFiles } from '../support/project';

beforeAll(() => {
  const files = { 'fn.zip': '', 'site/a.html': '', 'run.sh': '', 'm/main.tf': 'variable "local_package" {}' };
  process.env[PROJECT_VARIABLE] = writeFiles(scratchDirectory(), files);
});
afterAll(() => Reflect.deleteProperty(process.env, PROJECT_VARIABLE));

const block = (scope: Construct, args: Record<string, unknown>, type = 'aws_thing') =>
  new RawResource(scope, 'it', type, args);
const text = (stack: Stack, value = 'a.html') => new Variable<string>(stack, 'v', { default: value }).value;
const provisioned = (stack: Stack, provisioner: object) =>
  new RawResource(stack, 'it', 'terraform_data', {}, { provisioners: [{ type: 'local-exec', ...provisioner }] });

test.each<[string, string, Build]>([
  ['filename', 'fn.zip', (stack) => block(stack, { filename: 'fn.zip' }, 'aws_lambda_function')],
  ['source', 'fn.zip', (stack) => block(stack, { key: 'fn.zip', source: 'fn.zip' })],
  ['context', 'site', (stack) => block(stack, { build: [{ context: 'site' }] })],
  ['anything', './fn.zip', (stack) => block(stack, { anything: './fn.zip' })],
  ['source', 'site/', (stack) => block(stack, { source: `site/${text(stack)}` })],
  ['zip_file', 'fn.zip', (stack) => block(stack, { zip_file: text(stack, 'fn.zip') })],
  ['source', 'fn.zip', (stack) => forEach(stack, 'e', ['fn.zip'], (scope, source) => block(scope, { source }))],
  [
    'source',
    'fn.zip',
    (stack) => forEach(stack, 'e', { a: { f: 'fn.zip' } }, (scope, item) => block(scope, { source: item.get('f') })),
  ],
  [
    'local_package',
    'fn.zip',
    (stack) => new Module(stack, 'm', { source: './m', inputs: { local_package: 'fn.zip' } }),
  ],
  ['config_path', 'run.sh', (stack) => new Provider(stack, 'helm', { config: { configPath: 'run.sh' } })],
  ['command', './run.sh', (stack) => provisioned(stack, { command: './run.sh now' })],
  ['program', 'run.sh', (stack) => new RawDataSource(stack, 'it', 'external', { program: ['bash', 'run.sh'] })],
])('%s with %s gets a warning that names projectPath (case %#)', (name, named, build) => {
  expect(synthesize(build).warnings).toEqual([
    {
      severity: 'warning',
      source: expect.stringMatching(/relative-paths.test.ts:\d+$/),
      message: expect.stringMatching(`^The ${name} of .* names ${named}, which is in the project`),
      fix: expect.stringContaining('projectPath('),
    },
  ]);
});

test.each<[string, Build]>([
  ['a path that is wrapped', (stack) => block(stack, { filename: projectPath('fn.zip') })],
  ['a variable that is wrapped', (stack) => block(stack, { filename: projectPath(text(stack, 'fn.zip')) })],
  ['a path that is resolved by itself', (stack) => block(stack, { filename: 'fn.zip' }, 'local_file')],
  ["a path from the stack's folder", (stack) => block(stack, { filename: '../../../fn.zip' })],
  ['a path that the project lacks', (stack) => block(stack, { filename: 'other.zip' })],
  ['text that is marked as such', (stack) => block(stack, { filename: Fn.tostring('fn.zip') })],
  ['a name', (stack) => block(stack, { name: 'site', key: 'site/a.html' })],
  ['a path in a repository', (stack) => block(stack, { file: 'run.sh' }, 'github_repository_file')],
  ['a command on another machine', (stack) => provisioned(stack, { type: 'remote-exec', inline: ['./run.sh'] })],
  ['a command in its folder', (stack) => provisioned(stack, { command: './run.sh', workingDir: projectPath('.') })],
])('%s gets no warning', (_, build) => {
  expect(synthesize(build).warnings).toEqual([]);
});
