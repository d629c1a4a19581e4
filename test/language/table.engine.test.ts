import get from 'lodash/get';
import { Workspace } from '../deploy/cli-support';
import { nodesOf, readPages, textOf } from '../docs/pages';
import { onEachEngineWithProviders, onEngine, type Engine } from '../support/engines';

const MORE =
  "const { Check, Module, Provider, RawAction, RawDataSource, RawEphemeralResource, RawResource, Removed, StateEncryption, forEach, moved, providerFunction, self, when, workspaceName } = require('stagecraft');";

/** Uses each row of the table that the engine has. Two stages, with the newer blocks inside the late repeat. */
const everything = ({ name }: Engine) => `${MORE}
const tofu = ${name === 'tofu'};
const main = new Stack(app, 'main', { requiredVersion: '>= 1.10' });
const holds = (condition) => [{ condition, message: 'It does not hold.' }];
const token = new Variable(main, 'token', { type: 'string', ephemeral: true }).value;
const size = new Variable(main, 'size', { type: 'string', default: 'a,b', deprecated: 'Use another.', validations: (value) => holds(value.notEquals('')) }).value;
const aliased = new Provider(main, 'random', { source: 'hashicorp/random', alias: 'other' });
const first = new TerraformData(main, 'first', { input: size }, { lifecycle: { createBeforeDestroy: true, preventDestroy: false, ignoreChanges: ['triggersReplace'], preconditions: holds(size.notEquals('')), postconditions: holds(self('id').notEquals('')) } });
const names = first.output.split(',');
const late = forEach(main, 'each', names, (scope, name) => {
  const password = new RawEphemeralResource(scope, 'password', 'random_password', { length: 12 });
  const announce = !tofu && new RawAction(scope, 'announce', 'local_command', { command: 'touch', arguments: [Fn.join('', [__dirname, '/action-', name])] });
  const options = sh('printf %s "$TOKEN $PASSWORD" > seen-$NAME', { environment: { TOKEN: token, PASSWORD: password.attr('result'), NAME: name }, connection: { host: 'unused' } });
  const host = new TerraformData(scope, 'host', { input: name }, { ...options, lifecycle: { replaceTriggeredBy: [first], actionTriggers: announce ? [{ events: ['afterCreate'], actions: [announce] }] : [] } });
  new Check(scope, 'named', { condition: host.output.notEquals('b'), message: Fn.format('The host %s is ill.', name) });
  return host;
});
count(main, 'n', 2, (scope) => new RawResource(scope, 'pet', 'random_pet', {}, { provider: aliased, dependsOn: [first] }));
new RawResource(main, 'number', 'random_integer', { min: 1, max: 9 }, { importId: '7,1,9' });
const key = new RawResource(main, 'key', 'tls_private_key', { algorithm: 'ED25519' });
new RawResource(main, 'request', 'tls_cert_request', { private_key_pem: key.attr('private_key_pem'), subject: Fn.tolist([size]).map((name) => ({ common_name: name })) }, { blocks: ['subject'] });
const file = new RawDataSource(main, 'file', 'local_file', { filename: 'cdk.json' });
new Check(main, 'readable', (scope) => ({ condition: new RawDataSource(scope, 'again', 'local_file', { filename: 'cdk.json' }).attr('content').notEquals(''), message: 'Empty.' }));
new Module(main, 'pets', { source: './pets' }, { providers: { random: aliased } });
moved(new TerraformData(main, 'renamed'), { from: 'old' });
new Removed(main, 'gone', { from: 'terraform_data.kept', destroy: false });
main.override(['output', 'added', 'value'], names.length);
const values = [workspaceName(), providerFunction('local', 'direxists', '.'), file.attr('content').length.greaterThan(0), late.length];
if (tofu) {
  const passphrase = new Variable(main, 'passphrase', { type: 'string', ephemeral: true }).value;
  new StateEncryption(main, 'encryption', { keyProvider: { type: 'pbkdf2', config: { passphrase, iterations: 200000, hashFunction: 'sha256' } }, enforced: true });
  const each = new Provider(main, 'nulls', { source: 'hashicorp/null', alias: 'each', forEach: { over: ['a', 'b'], config: () => ({}) } });
  forEach(main, 'by', ['a'], (scope, name) => new RawResource(scope, 'null', 'null_resource', {}, { provider: each.instance(name) }));
  const extra = when(main, 'extra', names.length.greaterThan(1), (scope) => new TerraformData(scope, 'one', { input: 'on' }), { enabled: true });
  values.push(extra.map((one) => one.output));
} else main.override('variable.size.const', true);
new Output(main, 'values', { value: values, preconditions: holds(size.notEquals('')), ...(tofu && { deprecated: 'Use another.' }) });
new Output(new Stack(app, 'reader'), 'read', { value: values.at(-1) });`;

const LABELS: Record<string, number> = { resource: 2, module: 1, provider: 1, variable: 1, output: 1, check: 1 };
const bodiesIn = (section: any, labels: number): any[] =>
  [section ?? []]
    .flat()
    .flatMap((one) => (labels === 0 ? [one] : Object.values(one).flatMap((inner) => bodiesIn(inner, labels - 1))));

/** Whether a configuration has what a row names, such as `provider.for_each`. */
function uses(configuration: any, row: string) {
  const [section = '', ...path] = row
    .replace(/^lifecycle/, 'resource.$&')
    .replace('provisioner.', 'provisioner.0.local-exec.')
    .split('.');
  return bodiesIn(configuration[section], LABELS[section] ?? 0).some(
    (body) => path.length === 0 || get(body, path) !== undefined,
  );
}

/** The first two need the AWS provider, and are in test/aws. The third is in test/state, against a mock. */
const DEPLOYED_ELSEWHERE = ['import.identity', 'terraform.provider_meta', 'terraform.cloud'];

onEachEngineWithProviders('the table of the language', (engine) => {
  test('has a form for each row, and one app deploys them all', async () => {
    const site = new Workspace(engine, everything(engine));
    site.write({
      'pets/main.tf':
        'terraform {\nrequired_providers {\nrandom = { source = "hashicorp/random" }\n}\n}\nresource "random_pet" "pet" {}',
    });
    const secrets = [
      '--var',
      'token=a-token-of-this-run',
      ...(engine.name === 'tofu' ? ['--var', 'passphrase=a-long-enough-passphrase'] : []),
    ];
    const { stdout, stderr } = await site.succeed('deploy', '--auto-approve', '--json', ...secrets);
    const last = engine.name === 'tofu' ? ['on'] : [];
    expect(JSON.parse(stdout)).toMatchObject({
      applies: 3,
      outputs: { main: { added: 2, values: ['default', true, true, 2, ...last] }, reader: { read: last[0] ?? 2 } },
    });
    expect(stderr).toContain('The host b is ill.');
    expect(site.read('seen-b')).toMatch(/^a-token-of-this-run .{12}$/);
    expect(site.has('action-b')).toBe(engine.name === 'terraform');
    expect(site.read('terraform.main.tfstate').includes('"encrypted_data"')).toBe(engine.name === 'tofu');

    const table = nodesOf((await readPages()).find(({ name }) => name === 'docs/language.md')!.root, 'table')[0]!;
    const rows = nodesOf(table, 'tableRow')
      .slice(1)
      .map(({ children }) => children!.map(textOf));
    expect(rows.filter((cells) => cells.length !== 3 || cells.includes(''))).toEqual([]);
    const own = rows.filter(
      ([row, , engines]) => new RegExp(`both|${engine.name}`, 'i').test(engines!) && !DEPLOYED_ELSEWHERE.includes(row!),
    );
    const configuration = JSON.parse(site.read('cdk.out/stacks/main/main.tf.json'));
    expect(own.map(([row]) => row!).filter((row) => !uses(configuration, row))).toEqual([]);

    // A later deploy that loses an instance, with all of these inside the late repeat.
    expect((await site.deploy('main', '--var', 'size=a', ...secrets)).outputs.main.added).toBe(1);
  });
});

onEngine('tofu', 'a feature that the engine lacks', (engine) => {
  test('is refused by name before any stack is touched', async () => {
    const site = new Workspace(
      engine,
      `${MORE}
new TerraformData(new Stack(app, 'first'), 'x');
const second = new Stack(app, 'second', { requiredVersion: '< 1.0' });
new RawAction(second, 'announce', 'local_command', { command: 'true' });`,
    );
    const { stderr } = await site.fail('deploy', '--auto-approve');
    expect(stderr).toMatch(`${site.lineOf("'announce'")}: error: The stack "second" uses an action, which OpenTofu`);
    expect(stderr).toContain('has the requiredVersion "< 1.0"');
    expect(site.takeCalls()).toEqual([]);
  });
});
