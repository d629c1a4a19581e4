import fs from 'node:fs';
import path from 'node:path';
import { onEachEngine } from '../support/engines';
import { project, readFiles, synth, writeFiles } from '../support/project';
import { repositoryWith } from './support';

const cdk = (...modules: unknown[]) => ({ 'cdk.json': JSON.stringify({ app: 'main.ts', modules }) });
const NO_ENGINE = ['get', '--engine', './no-such-engine'];
const generated = (directory: string) => readFiles(path.join(directory, '.gen'));
const call = (name: string, source: string) => `module "${name}" { source = "${source}" }\n`;
const copied = (directory: string) =>
  Object.keys(generated(directory))
    .flatMap((file) => /^\.modules\/\w+\/(.*)/.exec(file)?.[1] ?? [])
    .sort();

const LEAF = `
resource "terraform_data" "keys" { count = 3 }
output "size" { value = length(terraform_data.keys) }
`;

onEachEngine('copies of modules', (engine) => {
  const get = (directory: string, env = {}) => synth(directory, ['get', '--engine', engine.path], env);

  test('let synthesis see every depth, hold no credential, and go when they are no longer listed', () => {
    const leaf = repositoryWith({ 'leaf.tf': LEAF });
    // git turns this address into the repository on disk, so nothing connects.
    const secret = 'https://someone:hunter2@git.example.test/leaf.git';
    const env = {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: `url.${leaf.replace('git::', '')}.insteadOf`,
      GIT_CONFIG_VALUE_0: secret,
    };
    const repository = repositoryWith({
      'modules/top/main.tf': `variable "name" {}\n${call('shared', '../shared')}output "size" { value = module.shared.size }`,
      'modules/top/terraform.tfvars': 'password = "hunter2"',
      'modules/shared/main.tf': `${call('leaf', `git::${secret}`)}output "size" { value = module.leaf.size }`,
      'examples/main.tf': '',
    });
    const directory = project({
      ...cdk(`${repository}//modules/top?ref=v1`, './local'),
      'local/main.tf': call('leaf', `git::${secret}`),
      'main.ts': `
        import { App, Stack } from 'stagecraft';
        import { Local } from './.gen/modules/local';
        import { Top } from './.gen/modules/top';
        const app = new App();
        const stack = new Stack(app, 'main');
        new Top(stack, 'top', { name: 'a' });
        new Local(stack, 'local');
        app.synth();`,
    });
    expect(get(directory, env)).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^(modules\/top: installing\n)+$/),
    });
    const first = generated(directory);
    expect(copied(directory)).toEqual(['leaf.tf', 'modules/shared/main.tf', 'modules/top/main.tf']);
    expect(JSON.stringify(first)).not.toContain('hunter2');
    expect(first['modules/top.ts']).toContain('get size(): stagecraft.Token<number>');

    const { status, stdout, stderr } = synth(directory, ['--json']);
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toContain('module.top.module.shared.module.leaf.terraform_data.keys');
    expect(stdout).toContain('module.local.module.leaf.terraform_data.keys');
    expect(stdout).not.toMatch(/"unread": (?!\[\])/);

    expect(synth(directory, NO_ENGINE)).toMatchObject({ status: 0, stdout: expect.not.stringContaining('wrote') });
    const leafCopy = Object.keys(first).find((file) => file.endsWith('leaf.tf'))!;
    fs.rmSync(path.join(directory, '.gen', leafCopy));
    expect(get(directory, env).status).toBe(0);
    expect(generated(directory)).toEqual(first);

    writeFiles(directory, cdk('./local', { name: 'gone', source: `${leaf}?ref=v9` }));
    expect(get(directory, env).status).toBe(1);
    expect(generated(directory)).toEqual(first);

    writeFiles(directory, { ...cdk('./local'), '.gen/.modules/mine.txt': '' });
    expect(synth(directory, NO_ENGINE)).toMatchObject({ status: 0, stderr: '' });
    expect(fs.readdirSync(path.join(directory, '.gen/.modules')).sort()).toEqual(
      [leafCopy.split('/')[1], 'index.json', 'mine.txt'].sort(),
    );
  });

  test('a local module gets its class while a call cannot be fetched, and its types once it can', () => {
    const directory = project({
      ...cdk('./local'),
      'local/main.tf': `${call('leaf', repositoryWith({ 'leaf.tf': LEAF }))}output "size" { value = module.leaf.size }`,
    });
    expect(synth(directory, NO_ENGINE)).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/local\/main.tf:1: warning: .* module.leaf is unread/),
    });
    expect(generated(directory)['modules/local.ts']).toContain('Token<any>');
    expect(get(directory).status).toBe(0);
    expect(generated(directory)['modules/local.ts']).toContain('Token<number>');
  });

  test('a mistake in a fetched module is placed by its source', () => {
    const source = repositoryWith({ 'broken/main.tf': '\noutput "a" { value = }', 'lost/main.tf': call('a', '../no') });
    expect(get(project(cdk(`${source}//broken`)))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`${source}/broken/main.tf:2: error:`),
    });
    expect(get(project(cdk(`${source}//lost`)))).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(`${source}/lost/main.tf:1: warning: There is no folder ${source}/no.`),
    });
  });
});

test('a local class follows the modules below it', () => {
  const directory = project({
    ...cdk('./it'),
    'it/main.tf': `${call('a', '../inner')}output "o" { value = module.a.o }`,
  });
  for (const [value, type] of [
    ['1', 'number'],
    ['"a"', 'string'],
  ]) {
    writeFiles(directory, { 'inner/main.tf': `output "o" { value = ${value} }` });
    expect(synth(directory, NO_ENGINE).stdout).toBe('.gen/modules/it: wrote 1 file\n');
    expect(generated(directory)['modules/it.ts']).toContain(`Token<${type}>`);
  }
});

test.each([
  ['a syntax error', 'output "a" { value = }', 1, /it\/main.tf:2: error: .*\n +fix: /],
  ['a syntax error below it', call('a', './bad'), 0, /it\/bad\/main.tf:1: warning: .*\n +fix: /],
  ['a missing module', call('a', './no'), 0, /it\/main.tf:2: warning: There is no folder it\/no\..*\n +fix: /],
  ['a call of itself', call('a', '../it'), 0, /it\/main.tf:2: warning: .* calls itself here.*\n +fix: /],
])('a module with %s gives file, line and fix', (_, text, status, message) => {
  const directory = project({ ...cdk('./it'), 'it/main.tf': `\n${text}`, 'it/bad/main.tf': 'module {{' });
  expect(synth(directory, NO_ENGINE)).toMatchObject({ status, stderr: expect.stringMatching(message) });
});
