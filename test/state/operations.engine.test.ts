import { twoStages, Workspace } from '../deploy/cli-support';
import { onEachEngine, onEachEngineWithProviders, onEngine } from '../support/engines';

onEachEngine('the outputs', (engine) => {
  test('are exact, and each that is withheld is marked', async () => {
    const site = new Workspace(engine, '');
    site.write({
      'infra/main.tf': `variable "db" {
  type      = object({ user = string, password = string })
  sensitive = true
}
resource "terraform_data" "db" { input = var.db }
output "url" { value = "postgres://\${substr(terraform_data.db.id, 0, 0)}db/app" }
output "user" { value = nonsensitive(var.db.user) }
output "numbers" { value = { "__proto__" = [12345678901234567891, 0.1000000000000000000001, 1e30] } }
output "lookalike" { value = "(sensitive value)" }
output "echo" { value = "is \${terraform_data.db.output.password}" }
output "password" {
  value     = var.db.password
  sensitive = true
}`,
    });
    site.env = { TF_VAR_db: '{ user = "postgres", password = "hush\\nword" }' };
    const deployed = await site.succeed('deploy', '--dir', 'infra', '--auto-approve', '--json');
    site.env = {};
    const read = await site.succeed('output', '--dir', 'infra', '--json');
    for (const { stdout, stderr } of [deployed, read]) {
      expect(stdout.replace(/\s/g, '')).toContain(
        `{"__proto__":[12345678901234567891,0.1000000000000000000001,1${'0'.repeat(30)}]}`,
      );
      expect(JSON.parse(stdout)).toMatchObject({
        outputs: { infra: { url: 'postgres://db/app', user: 'postgres', echo: '(sensitive value)' } },
        withheld: { infra: ['echo', 'password'] },
      });
      expect(stdout + stderr).not.toContain('hush');
    }
    const shown = JSON.parse((await site.succeed('output', '--dir', 'infra', '--json', '--show-sensitive')).stdout);
    expect([shown.outputs.infra.password, shown.withheld]).toEqual(['hush\nword', undefined]);
    expect((await site.succeed('output', '--dir', 'infra', '--raw', 'password')).stdout).toBe('hush\nword');
    expect(await site.fail('output', '--dir', 'infra', '--raw', 'constructor')).toMatchObject({
      stdout: '',
      stderr: expect.stringMatching(/no output "constructor"[^]*echo, lookalike/),
    });
  });
});

onEachEngine('a secret of a plain root', (engine) => {
  test('is in no output and no argument, however it is given or encoded', async () => {
    const ways = ['flag', 'file', 'auto', 'env', 'late', 'late_file', 'ambient'];
    const site = new Workspace(engine, '');
    site.write({
      'infra/main.tf': `${ways.map((way) => `variable "${way}" { sensitive = true }`).join('\n')}
variable "preset" {
  sensitive = true
  default   = "hush-preset"
}
module "m" { source = "./m" }
resource "terraform_data" "holder" {
  input = [${ways.map((way) => `var.${way}`).join(', ')}, var.preset, module.m.copy]
  provisioner "local-exec" { command = "ps -o args= -p $PPID,$(ps -o ppid= -p $PPID | tr -d ' ') > ../arguments" }
}
resource "terraform_data" "user" {
  count = length(split(",", terraform_data.holder.id))
  input = [for text in terraform_data.holder.output : [text, "as \${jsonencode(text)}", base64encode(text), urlencode(text)]]
}`,
      'infra/m/main.tf': `variable "inner" {\n sensitive = true\n default = "hush-inner"\n}
resource "terraform_data" "x" { input = var.inner }\noutput "copy" { value = terraform_data.x.output }`,
      'infra/a.auto.tfvars': 'auto = "hush-auto"',
      'infra/late.tfvars': 'late_file = "hush-late-file"',
      'a.tfvars': 'file = "hush \\"file\\" $${a}"',
    });
    site.env = { TF_VAR_env: 'hush-é<env>', TF_CLI_ARGS_plan: "-var 'ambient=hush ambient'" };
    const given = [
      '--var',
      'flag=hush-a&b',
      '--var-file',
      'a.tfvars',
      '--',
      '-var',
      'late=hush-late',
      '-var-file=late.tfvars',
    ];
    const { stdout, stderr } = await site.succeed('deploy', '--dir', 'infra', '--auto-approve', ...given);
    expect(stdout).toContain('terraform_data.user[0]');
    expect(site.read('arguments')).toMatch(/^synth/m);
    expect(stdout + stderr + site.read('calls') + site.read('arguments')).not.toMatch(/hush|aHVza/);
  });
});

onEachEngine('synth engine', (engine) => {
  test('runs in the stack with its variables, and passes on the streams and the exit code', async () => {
    const site = new Workspace(
      engine,
      `const main = new Stack(app, 'main'); new Stack(app, 'other');
new TerraformData(main, 'x', { input: new Variable(main, 'size', { type: 'number' }).value });`,
    );
    const flags = ['engine', 'main', '--var', 'size=3', '--'];
    expect((await site.run(...flags, 'plan', '-detailed-exitcode', '-out=saved')).status).toBe(2);
    await site.succeed(...flags, 'apply', 'saved');
    expect((await site.succeed('engine', 'main', '--', 'state', 'list')).stdout).toBe('terraform_data.x\n');
    expect((await site.shell('echo var.size + 1 | synth engine main -- console -var size=4')).stdout).toBe('5\n');
    expect(await site.fail(...flags, 'state', 'show', 'a.b')).toMatchObject({ stdout: '' });
    expect((await site.fail(...flags, 'init', '-migrate-state')).stderr).toContain('`synth state move main`');
    expect((await site.fail(...flags, 'workspace', 'select', 'prod')).stderr).toContain('TF_WORKSPACE');
    expect((await site.fail('engine', '--', 'state', 'list')).stderr).toContain('Name one of: main, other');
  });
});

const PAGE = `const { RawResource, Provider } = require('stagecraft');
new Provider(main, 'local', { source: 'hashicorp/local' });
const page = new RawResource(main, 'page', 'local_file', { filename: __dirname + '/page', content: 'a' });`;

onEachEngineWithProviders('drift', (engine) => {
  test('is found in a stack that has a count still waiting, and is accepted from a saved round', async () => {
    const site = new Workspace(engine, `const main = new Stack(app, 'main'); ${PAGE}`);
    const drift = ['plan', '--refresh-only', '--detailed-exitcode', '--json'];
    expect(JSON.parse((await site.succeed(...drift)).stdout).stacks).toMatchObject([{ drift: 'not deployed' }]);
    await site.deploy();
    site.app(twoStages() + PAGE);
    site.remove('page');
    const found = await site.run(...drift, '--out', 'round');
    expect([found.status, JSON.parse(found.stdout)]).toMatchObject([
      2,
      { more: false, stacks: [{ changes: [{ address: 'local_file.page', action: 'delete' }] }] },
    ]);
    await site.succeed('deploy', '--plan', 'round');
    expect([site.instances(), site.has('page')]).toEqual([[], false]);
  });
});

onEngine('terraform', 'accepting drift', (engine) => {
  test('keeps an output that a deployed stack still reads', async () => {
    const app = (read: string) => `const main = new Stack(app, 'main'); ${PAGE}
const x = new TerraformData(main, 'x', { input: 12345678901234567891n });
new TerraformData(new Stack(app, 'web'), 'y', { input: ${read} });`;
    const site = new Workspace(engine, app('x.output'));
    await site.deploy();
    site.app(app('1'));
    site.remove('page');
    expect((await site.deploy('main', '--', '-refresh-only')).rounds).toMatchObject([{ kind: 'refresh' }]);
    expect(site.instances()).toEqual(['x']);
    expect(site.read('terraform.main.tfstate').split('"resources"')[0]).toContain('12345678901234567891');
  });
});
