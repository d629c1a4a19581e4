import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { readSettings } from '../../lib/codegen/settings';
import { observe } from '../support/apps';
import { onEachEngineWithProviders } from '../support/engines';
import { project, readFiles, synth, writeFiles } from '../support/project';
import { NO_TYPE_ERRORS, repositoryWith, TSCONFIG, typeCheck } from './support';

const settings = (rest: object) => ({ 'cdk.json': JSON.stringify({ app: 'main.ts', ...rest }) });
const random = (...types: string[]) => ({ source: 'hashicorp/random', types });
const generated = (directory: string) => readFiles(path.join(directory, '.gen'));
const NO_ENGINE = ['get', '--engine', './no-such-engine'];

const MODULE = `
variable "name_prefix" {
  type        = string
  description = "Ends */ nothing."
}
variable "disk-sizes" {
  type    = list(object({ size_gb = number, label = optional(string, "none") }))
  default = []
}
variable "to_string" { default = "unset" }
output "full_name" { value = "\${var.name_prefix}-\${var.to_string}" }
output "node" { value = [for disk in var.disk-sizes : "\${disk.label}:\${disk.size_gb}"] }
output "value_of" { value = 1 }
output "secret" {
  value     = "hush"
  sensitive = true
}
`;

async function closedPort() {
  const server = net.createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as net.AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

onEachEngineWithProviders('synth get', (engine) => {
  const get = (directory: string, env = {}) => synth(directory, ['get', '--engine', engine.path], env);
  const deploy = (directory: string) => {
    expect(synth(directory, ['deploy', '--auto-approve', '--engine', engine.path])).toMatchObject({ status: 0 });
    return observe(engine, path.join(directory, 'cdk.out/stacks/main'));
  };

  test('writes the wanted types, then only what changed, and keeps what is not its own', () => {
    const directory = project(settings({ providers: [random('random_pet', 'random_i*')] }));
    expect(get(directory)).toMatchObject({
      stdout: '.gen/random: wrote 4 files\n',
      stderr: expect.stringContaining('reading the schema'),
    });
    writeFiles(directory, { '.gen/random/mine.ts': '' });
    const first = generated(directory);
    const names = ['id', 'integer', 'mine', 'pet', 'provider'].map((name) => `random/${name}.ts`);
    expect(Object.keys(first)).toEqual(['generated.json', ...names]);
    expect(synth(directory, NO_ENGINE)).toEqual({ status: 0, stdout: '.gen/random: up to date\n', stderr: '' });

    writeFiles(directory, settings({ providers: [random('random_pet'), 'hashicorp/no-timeout-connect'] }));
    expect(get(directory)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('The provider hashicorp/no-timeout-connect was not found'),
    });
    expect(generated(directory)).toEqual(first);

    writeFiles(directory, settings({ providers: [random('random_pet')] }));
    expect(get(directory).status).toBe(0);
    expect(Object.keys(generated(directory))).toEqual(['generated.json', ...names.slice(2)]);
  });

  test.each([
    ['hashicorp/random@~> 99.0', 'No release of the provider hashicorp/random matches "~> 99.0"'],
    ['hashicorp/random@latest', '"latest" is not a version constraint'],
    [random('random_pets'), 'Did you mean "random_pet"?'],
  ])('explains %j', (provider, message) => {
    const directory = project(settings({ providers: [provider] }));
    const { status, stderr } = get(directory);
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(stderr).toContain('cdk.json:1');
    expect(fs.existsSync(path.join(directory, '.gen'))).toBe(false);
  });

  test('explains a registry that cannot be reached', async () => {
    const source = `127.0.0.1:${await closedPort()}/acme/thing`;
    const directory = project({ ...settings({ providers: [source] }), 'direct.tfrc': '' });
    expect(get(directory, { TF_CLI_CONFIG_FILE: path.join(directory, 'direct.tfrc') })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`The registry of the provider ${source} cannot be reached.`),
    });
  });

  test('gives classes with which a random integer decides the count of pets', () => {
    const directory = project({
      ...settings({ providers: ['hashicorp/random@>= 3.0'] }),
      'main.ts': `
        import { App, count, Output, Stack } from 'stagecraft';
        import { Integer } from './.gen/random/integer';
        import { Pet } from './.gen/random/pet';
        const app = new App();
        const stack = new Stack(app, 'main');
        const size = new Integer(stack, 'size', { min: 2, max: 4 });
        const pets = count(stack, 'pets', size.result, (scope, i) => new Pet(scope, 'pet', { prefix: \`p\${i}\` }));
        new Output(stack, 'names', { value: pets.map((pet) => pet.id) });
        app.synth();`,
    });
    expect(get(directory).status).toBe(0);
    const { instances, outputs } = deploy(directory);
    const length = instances['random_integer.size'].result;
    expect(outputs.names).toEqual(Array.from({ length }, (_, i) => expect.stringMatching(`^p${i}-`)));
  });

  test('types a local module and one from git', () => {
    const remote = { name: 'remote', source: `${repositoryWith({ 'inner/main.tf': MODULE })}//inner?ref=v1` };
    const directory = project({
      ...settings({ modules: ['./modules/server', remote] }),
      'tsconfig.json': TSCONFIG,
      'modules/server/main.tf': MODULE,
      'main.ts': `
        import { App, Output, Stack, type Token } from 'stagecraft';
        import { Remote } from './.gen/modules/remote';
        import { Server } from './.gen/modules/server';
        const app = new App();
        const stack = new Stack(app, 'main');
        const name: Token<string> = new Server(stack, 'a', { namePrefix: 'a' }).fullName;
        const b = new Remote(stack, 'b', { namePrefix: name, diskSizes: [{ size_gb: 8 }], toStringAttribute: 'set' });
        new Output(stack, 'all', { value: [b.fullName, b.nodeAttribute, b.valueOfAttribute] });
        new Output(stack, 'secret', { value: b.secret });
        // @ts-expect-error A variable with no default is required.
        export const wrong = () => new Server(stack, 'c', {});
        app.synth();`,
    });
    expect(get(directory)).toMatchObject({ status: 0 });
    expect(typeCheck(directory)).toEqual(NO_TYPE_ERRORS);
    expect(deploy(directory).outputs).toEqual({ all: ['a-unset-set', ['none:8'], 1], secret: 'hush' });

    writeFiles(directory, { 'modules/server/more.tf': 'output "added" { value = 1 }' });
    expect(synth(directory, NO_ENGINE).stdout).toMatch(/server: wrote 1 file\n.*remote: up to date/);
    expect(generated(directory)['modules/server.ts']).toContain('get added()');

    for (const source of [remote.source.replace('v1', 'v9'), remote.source.replace('inner', 'other')]) {
      writeFiles(directory, settings({ modules: [{ ...remote, source }] }));
      expect(get(directory)).toMatchObject({ status: 1, stderr: expect.stringContaining('was not found') });
    }
  });
});

test('a damaged record only means that all is generated again', () => {
  const directory = project({
    ...settings({ modules: ['./server'] }),
    'server/main.tf': MODULE,
    '.gen/generated.json': '{ "old": { "files": [1] }, "older": null }',
  });
  expect(synth(directory, NO_ENGINE)).toMatchObject({ status: 0, stdout: '.gen/modules/server: wrote 1 file\n' });
});

describe('the settings', () => {
  function read(kind: 'provider' | 'module', ...values: unknown[]) {
    const diagnostics: any[] = [];
    const entries = values.map((value) => ({ value, place: 'cdk.json:1' }));
    return { found: readSettings(kind, entries, diagnostics), messages: diagnostics.map((one) => one.message) };
  }

  test.each([
    ['acme/vpc/aws@~> 6.0', { name: 'vpc', source: 'acme/vpc/aws', version: '~> 6.0' }],
    ['git@example.test:acme/net.git', { name: 'net', version: undefined }],
    ['git::https://example.test/net.git?ref=net@1.0', { name: 'net', version: undefined }],
    ['./modules/net@2', { source: './modules/net@2', version: undefined }],
  ])('take the module %s', (text, expected) => {
    expect(read('module', text).found).toMatchObject([expected]);
  });

  test.each([
    ['provider', [{ name: 'My_Cloud', source: 'a/b' }], 'needs a name of its own'],
    ['provider', ['a/modules'], 'needs a name of its own'],
    ['module', ['./a/net', { name: 'Net', source: './b' }], 'needs a name of its own'],
    ['module', [{ source: './a', version: '1.0' }], 'A local module has no version'],
  ] as const)('refuse the %s %j', (kind, values, message) => {
    expect(read(kind, ...values).messages).toEqual([expect.stringContaining(message)]);
  });
});
