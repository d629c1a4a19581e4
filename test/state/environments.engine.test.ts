import fs from 'node:fs';
import { stacksOf, Workspace } from '../deploy/cli-support';
import { mustRunEngine, onEachEngine, onEngine, takingTurns } from '../support/engines';
import { idsIn, startHttp } from './backends';

const local = (path: string) => `{ backend: { type: 'local', config: { path: ${path} } } }`;
const RESOURCE = 'resource "terraform_data" "x" {}\n';

onEachEngine('an environment', (engine) => {
  const test = takingTurns(engine);
  test('that the context selects has its own engine data, and is initialised once', async () => {
    const site = new Workspace(
      engine,
      `new TerraformData(new Stack(app, 'net', ${local("app.node.tryGetContext('env') + '.state'")}), 'x');`,
    );
    for (const env of ['dev', 'prod']) expect((await site.deploy('-c', `env=${env}`)).applies).toBe(1);
    site.takeCalls();
    for (const env of ['dev', 'prod']) expect((await site.deploy('-c', `env=${env}`)).applies).toBe(0);
    expect(site.takeCalls()).toEqual(['plan', 'output', 'plan', 'output']);
    expect(idsIn(site.read('dev.state'))).not.toEqual(idsIn(site.read('prod.state')));
  });

  test('of a plain root leaves the backend that its user initialised, and keeps path.module', async () => {
    const site = new Workspace(engine, '');
    site.write({
      'infra/main.tf': `terraform {\n backend "local" {}\n}\nmodule "m" { source = "git::file://${site.file('m')}" }\noutput "place" { value = module.m.place }`,
      'm/main.tf': `${RESOURCE}output "place" { value = path.module }`,
      'prod.hcl': '\uFEFFpath = "prod.state"\r\n',
    });
    await site.shell('cd m; git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm a');
    mustRunEngine(engine, site.file('infra'), ['init', '-backend-config=path=dev.state']);
    const { outputs } = await site.deploy('--dir', 'infra');
    expect(await site.deploy('--dir', 'infra', '--backend-config', 'prod.hcl')).toMatchObject({ applies: 1, outputs });
    expect(idsIn(mustRunEngine(engine, site.file('infra'), ['state', 'pull']))).toEqual(
      idsIn(site.read('infra/dev.state')),
    );
    expect((await site.fail('destroy', '--dir', 'infra')).stderr).toMatch(/several states[^]*--backend-config/);
    await site.destroy('--dir', 'infra', '--backend-config', 'path=dev.state');
    expect([idsIn(site.read('infra/dev.state')), Object.keys(idsIn(site.read('infra/prod.state')))]).toEqual([
      {},
      ['x'],
    ]);
  });

  test("of a plain root is in the root's selected workspace at every run", async () => {
    const site = new Workspace(engine, '');
    site.write({ 'infra/main.tf': `terraform {\n backend "local" {}\n}\n${RESOURCE}` });
    mustRunEngine(engine, site.file('infra'), ['init', '-backend-config=workspace_dir=eu']);
    mustRunEngine(engine, site.file('infra'), ['workspace', 'new', 'prod']);
    for (const applies of [1, 0])
      expect(await site.deploy('--dir', 'infra', '--backend-config', 'workspace_dir=us')).toMatchObject({ applies });
    expect(site.has('infra/us/prod/terraform.tfstate')).toBe(true);
  });

  test('keeps no state in cdk.out, whatever the workspace, TF_DATA_DIR or path', async () => {
    const site = new Workspace(
      engine,
      `const x = new TerraformData(new Stack(app, 'a', ${local("'state/a.tfstate'")}), 'x');
new Output(new Stack(app, 'b'), 'id', { value: x.id });`,
    );
    site.env = { TF_WORKSPACE: 'prod', TF_DATA_DIR: site.file('data') };
    const { outputs } = await site.deploy();
    expect(outputs.b.id).toBe(idsIn(site.read('state/a.tfstate.d/prod/terraform.tfstate')).x);

    // Where the first release kept it.
    fs.renameSync(site.file('state/a.tfstate.d'), site.file('cdk.out/stacks/a/terraform.tfstate.d'));
    expect(await site.deploy()).toMatchObject({ applies: 0, outputs });
    site.remove('cdk.out');
    expect(await site.deploy()).toMatchObject({ applies: 0, outputs });

    site.env = {};
    site.app(`new TerraformData(new Stack(app, 'c'), 'y');`);
    await site.deploy('--backend-config', 'path=flag.state');
    expect(Object.keys(idsIn(site.read('flag.state')))).toEqual(['y']);
    expect((await site.fail('plan', '--backend-config', 'path=cdk.out/a')).stderr).toContain('safe to delete');
  });

  test('gives --backend-config to the reading of another stack, and shows or keeps none of its password', async () => {
    const server = await startHttp();
    server.faults.password = 'hush${word}&';
    const site = new Workspace(
      engine,
      `const stack = (name) => new Stack(app, name, { backend: { type: 'http', config: { address: '${server.url}/' + name, retryMax: 0 } } });
new Output(stack('web'), 'seen', { value: new TerraformData(stack('net'), 'x', { input: 'text' }).output });`,
    );
    try {
      const flags = ['--backend-config', 'username=me', '--backend-config', `password=${server.faults.password}`];
      const { stdout, stderr } = await site.succeed('deploy', '--auto-approve', ...flags);
      expect(stdout).toContain('web.seen = "text"');
      expect(stdout + stderr + site.read('calls') + site.read('cdk.states.json')).not.toContain('hush');
      expect(fs.readdirSync(site.file('cdk.out/stacks/web')).sort()).toEqual(['.terraform', 'main.tf.json']);
    } finally {
      await server.stop();
    }
  });
});

onEngine('tofu', 'a variable', (engine) => {
  test('selects the state, the module and the key of a plain root, for every command', async () => {
    const site = new Workspace(engine, '');
    site.write({
      'infra/main.tf': `variable "env" {}
variable "key" { sensitive = true }
locals { file = "\${var.env}\${trimprefix(terraform.workspace, "default")}.state" }
terraform {
  backend "local" { path = local.file }
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase    = var.key
      iterations    = 200000
      hash_function = "sha256"
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
    plan { method = method.aes_gcm.m }
  }
}
module "m" { source = "./\${var.env}" }
output "name" { value = module.m.name }`,
      'infra/dev/main.tf': `${RESOURCE}output "name" { value = "of dev" }`,
      'infra/prod/main.tf': `${RESOURCE}output "name" { value = "of prod" }`,
    });
    site.env = { TF_VAR_key: 'hush-0123456789abcdef' };
    const flags = (env: string) => ['--dir', 'infra', '--var', `env=${env}`];
    for (const env of ['dev', 'prod']) expect((await site.deploy(...flags(env))).applies).toBe(1);
    expect((await site.succeed('output', '--raw', 'name', ...flags('dev'))).stdout).toBe('of dev');
    expect((await site.succeed('engine', ...flags('prod'), '--', 'state', 'list')).stdout).toContain('module.m.');

    site.write({
      'infra/main.tf': site
        .read('infra/main.tf')
        .replace('}.state"', '}.new"')
        .replace('path = local.file', 'path = "new/${local.file}"'),
    });
    await site.follow(await site.fail('plan', ...flags('dev')), /state move .*--var env=dev$/);
    expect(site.read('infra/new/dev.new')).toContain('encrypted_data');
    expect((await site.deploy(...flags('dev'))).applies).toBe(0);
  });
});

onEngine('terraform', 'a constant variable', (engine) => {
  test('reaches init', async () => {
    const site = new Workspace(engine, '');
    site.write({
      'infra/main.tf': 'variable "v" {\n type = string\n const = true\n}\nmodule "m" { source = "./${var.v}" }',
      'infra/one/main.tf': RESOURCE,
    });
    expect((await site.deploy('--dir', 'infra', '--var', 'v=one')).applies).toBe(1);
    expect((await site.destroy('--dir', 'infra', '--var', 'v=one')).applies).toBe(1);
  });
});

onEngine('terraform', 'work on dev', (engine) => {
  test('opens no state of prod, unless prod reads dev', async () => {
    const server = await startHttp();
    const app = (id: string, prodReads: string) => `
const stack = (name) => new Stack(app, name, { backend: { type: 'http', config: { address: '${server.url}/' + name, retryMax: 0 } } });
const vpc = new TerraformData(stack('dev_net'), '${id}');
new TerraformData(stack('dev_web'), 'x', { input: vpc.id });
new TerraformData(stack('prod_web'), 'x', { input: ${prodReads} });`;
    const site = new Workspace(engine, app('one', '1'));
    try {
      expect(stacksOf(await site.deploy('prod*', 'dev_n?t', '--concurrency', '1'))).toEqual(['dev_net', 'prod_web']);
      site.app(app('two', '1'));
      expect((await site.fail('deploy', 'dev/web', '--exclusively', '--auto-approve')).stderr).toContain('dev_web');
      server.requests.length = 0;
      expect(stacksOf(await site.deploy('*_web', '--', '-refresh=false'))).toEqual(['dev_net', 'dev_web']);
      server.requests.length = 0;
      site.app(app('three', '1'));
      await site.deploy('dev*');
      await site.destroy('dev*');
      expect(server.requests).not.toContain('/prod_web');

      site.app(app('one', 'vpc.id'));
      await site.deploy('prod*');
      site.app(app('one', '1'));
      expect((await site.fail('destroy', 'dev*')).stderr).toContain('still used by the deployed stack prod_web');
      server.states.set('/prod_web', 'not a state');
      expect((await site.fail('destroy', 'dev*')).stderr).toMatch(/prod_web\) cannot be read/);
    } finally {
      await server.stop();
    }
  });
});
