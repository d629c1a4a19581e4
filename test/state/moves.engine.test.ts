import fs from 'node:fs';
import { Workspace } from '../deploy/cli-support';
import { mustRunEngine, onEachEngine, onEngine } from '../support/engines';
import { idsIn, startHttp } from './backends';

const DEPLOY = ['deploy', '--auto-approve'];
const at = (path: string, name = 'net') =>
  `new TerraformData(new Stack(app, '${name}', { backend: { type: 'local', config: { path: ${path} } } }), 'x');`;

onEachEngine('a changed backend', (engine) => {
  test('stops a plain root until its state is moved, with every digit', async () => {
    const server = await startHttp();
    const site = new Workspace(engine, '');
    site.write({ 'infra/main.tf': 'resource "terraform_data" "x" { input = 12345678901234567891 }' });
    try {
      mustRunEngine(engine, site.file('infra'), ['apply', '-auto-approve']);
      site.write({ 'infra/backend.tf': `terraform {\n backend "http" { address = "${server.url}/a" }\n}` });
      await site.follow(await site.fail(...DEPLOY, '--dir', 'infra'), /state move/);
      expect(server.states.get('/a')).toContain('12345678901234567891');
      expect((await site.deploy('--dir', 'infra')).applies).toBe(0);

      const ids = idsIn(server.states.get('/a'));
      site.remove('infra/backend.tf');
      await site.follow(await site.fail(...DEPLOY, '--dir', 'infra'), /state move/);
      expect([idsIn(site.read('infra/terraform.tfstate')), idsIn(server.states.get('/a'))]).toEqual([ids, {}]);
      expect((await site.deploy('--dir', 'infra')).applies).toBe(0);
    } finally {
      await server.stop();
    }
  });
});

onEngine('terraform', 'a state', (engine) => {
  test('is moved for one environment alone, and never over another', async () => {
    const site = new Workspace(engine, at("process.env.STAGE + '.state'"));
    const stage = (name: string) => ((site.env = { STAGE: name }), site);
    for (const name of ['dev', 'prod']) await stage(name).deploy();
    const [dev, prod] = [site.read('dev.state'), site.read('prod.state')];
    expect((await site.fail('state', 'move', '--from', 'dev.state')).stderr).toContain('prod.state is not empty');
    expect([site.read('dev.state'), site.read('prod.state')]).toEqual([dev, prod]);

    site.app(at("'states/' + process.env.STAGE + '.state'"));
    const refused = await stage('dev').fail(...DEPLOY);
    expect(refused.stderr).not.toContain('prod');
    await stage('prod').follow(refused, /^STAGE=dev synth state move/);
    expect([idsIn(site.read('states/dev.state')), site.has('dev.state')]).toEqual([idsIn(dev), false]);

    await site.follow(await stage('prod').fail('plan'), /state forget/);
    expect((await site.deploy()).applies).toBe(1);
    expect(site.read('prod.state')).toBe(prod);
  });

  test("is never emptied because it has two names, or because the backend's variable has changed", async () => {
    const server = await startHttp();
    const site = new Workspace(engine, `new TerraformData(new Stack(app, 'net', { backend: { type: 'http' } }), 'x');`);
    const on = (path: string) => ((site.env = { TF_HTTP_ADDRESS: server.url + path }), site);
    try {
      for (const path of ['/old', '/prod']) await on(path).deploy();
      const before = new Map(server.states);
      const described = ['state', 'move', '--from', `http (address ${server.url}/old)`];
      expect((await on('/prod').fail(...described)).stderr).toContain('--from-config address=');
      const alias = `address=${server.url.replace('127.0.0.1', 'localhost')}/prod`;
      expect((await site.fail('state', 'move', '--from-config', alias)).stderr).toContain('no move is needed');
      expect(server.states).toEqual(before);

      const list = site.read('cdk.states.json');
      site.remove('cdk.states.json');
      await on('/new').succeed('state', 'move', '--from-config', `address=${server.url}/old`);
      expect(idsIn(server.states.get('/new'))).toEqual(idsIn(before.get('/old')));
      site.write({ 'cdk.states.json': list });
      expect((await on('/old').succeed('plan')).stderr).toContain('that state is now empty or gone');
    } finally {
      await server.stop();
    }
  });

  test('whose stack has left the app is reported until it is forgotten, also with no list of states', async () => {
    const keep = `new TerraformData(new Stack(app, 'keep'), 'other');`;
    const site = new Workspace(engine, `${keep} new TerraformData(new Stack(app, 'old'), 'x');`);
    await site.deploy();
    site.remove('cdk.states.json');
    site.app(keep);
    expect((await site.succeed('plan', '--markdown')).stdout).toMatch(/^### Warnings[^]*"old" was deployed/);
    const deployed = await site.succeed(...DEPLOY, '--json');
    expect(JSON.parse(deployed.stdout).warnings).toMatchObject([{ message: expect.stringContaining('1 resource') }]);
    await site.follow(deployed, /state forget/);
    expect(await site.deploy()).not.toHaveProperty('warnings');
    expect(site.instances('old')).toEqual(['x']);
  });

  test('that keeps its place under a new name needs nothing, and says so once', async () => {
    const site = new Workspace(engine, at("'a.state'"));
    await site.deploy();
    site.app(at("'a.state'", 'core'));
    expect(await site.deploy()).toMatchObject({
      applies: 0,
      warnings: [{ message: expect.stringContaining('"net"') }],
    });
    expect(await site.deploy()).not.toHaveProperty('warnings');
  });

  test('with no content, or that cannot be read, is not taken for an empty one', async () => {
    const net = `const x = new TerraformData(new Stack(app, 'net'), 'x');`;
    const site = new Workspace(engine, `${net} new TerraformData(new Stack(app, 'web'), 'y', { input: x.id });`);
    await site.deploy();
    site.app(net);
    site.remove('cdk.states.json');
    site.write({ 'terraform.web.tfstate': site.read('terraform.web.tfstate').slice(0, 50) });
    expect((await site.fail('destroy', '--auto-approve')).stderr).toContain('terraform.web.tfstate cannot be read');
    expect(site.instances('net')).toEqual(['x']);
    site.write({ 'terraform.net.tfstate': '' });
    expect((await site.fail(...DEPLOY)).stderr).toMatch(/^terraform\.net\.tfstate: error: .*no content/);
    expect(site.read('terraform.net.tfstate')).toBe('');
  });

  test('of another root or environment is refused a saved round', async () => {
    const site = new Workspace(engine, at("app.node.tryGetContext('env') + '.state'"));
    site.write({ 'dev/infra/main.tf': 'resource "terraform_data" "x" {}' });
    fs.cpSync(site.file('dev'), site.file('prod'), { recursive: true });
    for (const [planned, other] of [
      [
        ['-c', 'env=dev'],
        ['-c', 'env=prod'],
      ],
      [
        ['--dir', 'dev/infra'],
        ['--dir', 'prod/infra'],
      ],
    ]) {
      await site.succeed('plan', '--out', 'round', ...planned!);
      expect((await site.fail('deploy', '--plan', 'round', ...other!)).stderr).toMatch(/another state[^]*dev[^]*prod/);
      site.env = { TF_WORKSPACE: 'other' };
      expect((await site.fail('deploy', '--plan', 'round', ...planned!)).stderr).toContain('another state');
      site.env = {};
      await site.succeed('deploy', '--plan', 'round', ...planned!);
    }
    expect(['prod.state', 'prod/infra/terraform.tfstate'].filter(site.has)).toEqual([]);
  });
});

onEngine('tofu', 'a write that the backend refuses', (engine) => {
  let server: Awaited<ReturnType<typeof startHttp>>;
  beforeAll(async () => (server = await startHttp()));
  afterAll(() => server.stop());
  const app = (name: string, version: number, options = '{}') =>
    `new TerraformData(new Stack(app, 'net', { backend: { type: 'http', config: { address: '${server.url}/${name}', retryMax: 0 } } }), 'x', { triggersReplace: ${version} }, ${options});`;
  const FILE = '.stagecraft/errored-net/errored.tfstate';

  async function refusing<Result>(work: () => Promise<Result>) {
    server.faults.refusesWrites = true;
    return work().finally(() => (server.faults.refusesWrites = false));
  }

  test("is recovered after a replacement, encrypted too, but not over another run's objects", async () => {
    const [site, other] = [new Workspace(engine, app('a', 1)), new Workspace(engine, app('a', 3))];
    const TF_ENCRYPTION = `key_provider "pbkdf2" "k" {\n passphrase = "0123456789abcdefgh"\n iterations = 200000\n hash_function = "sha256"\n}
method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
state { method = method.aes_gcm.m }`;
    site.env = other.env = { TF_ENCRYPTION };
    await site.deploy();
    site.app(app('a', 2));
    await site.follow(await refusing(() => site.fail(...DEPLOY)), /state recover/);
    expect(server.states.get('/a')).toContain('encrypted_data');
    expect((await site.deploy()).applies).toBe(0);

    site.app(app('a', 3));
    await refusing(() => site.fail(...DEPLOY));
    await other.deploy();
    const [theirs, ours] = [server.states.get('/a'), site.read(FILE)];
    const refused = await site.fail('state', 'recover');
    expect(refused.stderr).toMatch(/has changed since[^]*terraform_data\.x \(id .* only in the backend/);
    expect([server.states.get('/a'), site.read(FILE)]).toEqual([theirs, ours]);
    const [backup] = /\.stagecraft\/backups\/\S+\.tfstate/.exec((await site.follow(refused, /--force/)).stdout)!;
    expect(site.read(backup)).toContain('encrypted_data');
  });

  test("is not recovered over another run's update, nor into an environment that it may not be of", async () => {
    const both = (input: number, more = '') =>
      `${app('c', 1)} new TerraformData(app.node.findChild('net'), 'y', { input: ${input} }); ${more}`;
    const [site, other] = [new Workspace(engine, both(1)), new Workspace(engine, both(2))];
    await site.deploy();
    site.app(both(1, "new TerraformData(app.node.findChild('net'), 'z');"));
    await refusing(() => site.fail(...DEPLOY));
    await other.deploy();
    expect((await site.fail('state', 'recover')).stderr).toMatch(/terraform_data\.y .* has other values/);

    // As the first release left it.
    fs.renameSync(site.file(FILE), site.file('cdk.out/stacks/net/errored.tfstate'));
    site.remove('.stagecraft');
    site.app(app('empty', 1));
    expect((await site.fail('state', 'recover')).stderr).toContain("it may be another environment's");
    expect([site.has(FILE), server.states.has('/empty')]).toEqual([true, false]);
  });

  test('is kept when synth is killed, and needs nothing more once it is pushed by hand', async () => {
    const site = new Workspace(engine, app('b', 1, "gate('x')"));
    await refusing(async () => {
      const run = site.start(DEPLOY);
      await run.reaches('x');
      run.child.kill('SIGKILL');
      await run.ended;
      site.write({ 'x.open': '' });
      expect((await site.fail(...DEPLOY)).stderr).toContain(FILE);
    });
    site.remove('cdk.out');
    await site.succeed('engine', '--', 'state', 'push', FILE);
    expect((await site.deploy()).applies).toBe(0);
    expect(site.has('.stagecraft')).toBe(false);
  });
});
