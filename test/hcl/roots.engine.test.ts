import fs from 'node:fs';
import path from 'node:path';
import { Workspace } from '../deploy/cli-support';
import { expectOrder } from '../deploy/support';
import { onEachEngine } from '../support/engines';
import { Root } from './support';

const STAGED = `
variable "producer" { default = 1 }
variable "bystander" { default = 1 }
resource "terraform_data" "p" {
  input            = tolist(["a", "b"])
  triggers_replace = var.producer
}
resource "terraform_data" "other" { triggers_replace = var.bystander }
locals { all = { names = terraform_data.p.output, other = terraform_data.other.id } }
resource "terraform_data" "c" {
  count            = length(local.all.names)
  triggers_replace = terraform_data.p.id
}`;

onEachEngine('--dir', (engine) => {
  test('lets the old gateway outlive the routes that use it', () => {
    const root = new Root(engine, 'removed-but-still-depended-on');
    root.succeed('deploy');
    root.copy('removed-but-still-depended-on/next');
    const { operations, rounds } = root.succeed('deploy');
    expect(rounds[0].changes).toEqual([{ address: 'terraform_data.network', action: 'update' }]);
    expectOrder(operations, ['-route["a"]'], ['-old_gateway']);
  });

  test('shows the chain from a count back to its resource, through every module', () => {
    const [stack] = new Root(engine, 'core-list-through-nested-modules').succeed('plan').stacks;
    expect(stack.waiting[0].chain).toEqual([
      'infra/modules/mounts/main.tf:10  count = length(var.subnets)',
      'infra/modules/storage/main.tf:12  module.storage.module.mounts.var.subnets = var.subnets',
      'infra/main.tf:7  module.storage.var.subnets = terraform_data.network.output',
      'infra/main.tf:1  terraform_data.network.output',
    ]);
  });

  test('stops before a replacement under waiting resources, and then does as it is told', () => {
    const root = new Root(engine, { 'main.tf': STAGED });
    root.succeed('deploy');
    root.takeCalls();
    const refused = root.run('deploy', '--var', 'producer=2');
    expect([refused.status, root.takeCalls()]).toEqual([1, expect.not.arrayContaining(['apply'])]);
    expect(refused.stderr).toMatch(
      /terraform_data\.p is used by terraform_data\.c[^]*--dependents keep[^]*--dependents recreate/,
    );

    const kept = root.succeed('deploy', '--var', 'producer=2', '--var', 'bystander=2', '--dependents', 'keep');
    expect(kept.rounds[0].changes).toEqual([{ address: 'terraform_data.p', action: 'replace' }]);
    const recreated = root.succeed('deploy', '--var', 'producer=3', '--var', 'bystander=2', '--dependents', 'recreate');
    expectOrder(recreated.operations, ['-c[0]', '-c[1]'], ['-p'], ['+p'], ['+c[0]', '+c[1]']);
  });

  test('costs one plan for a root that plans cleanly, and leaves its files alone', () => {
    const root = new Root(engine, { 'main.tf': 'resource "terraform_data" "a" {}' });
    root.succeed('deploy');
    expect(root.takeCalls()).toEqual(['init', 'plan', 'apply']);
    expect(fs.readdirSync(root.directory).filter((name) => !name.startsWith('terraform.tfstate'))).toEqual(['main.tf']);
  });

  test("gives any other error in the engine's words, and applies nothing", () => {
    const root = new Root(engine, {
      'main.tf': STAGED,
      'bad.tf': 'resource "terraform_data" "bad" { input = tonumber(var.text) }\nvariable "text" { default = "x" }',
    });
    const { status, stderr } = root.run('deploy');
    expect([status, root.takeCalls()]).toEqual([1, ['init', 'plan']]);
    expect(stderr).toMatch(/infra\/bad\.tf:1: .*Invalid function argument[^]*cannot convert "x" to number/);
  });

  test('takes variables, a backend and a workspace as the engine does', () => {
    const names = ['auto', 'env', 'flag', 'passed'];
    const root = new Root(engine, {
      'main.tf': `terraform {\n backend "local" {}\n}\n${names.map((name) => `variable "${name}" {}`).join('\n')}
        variable "list" { type = list(number) }
        output "all" { value = [${names.map((name) => `var.${name}`).join(', ')}, var.list, terraform.workspace] }`,
      'a.auto.tfvars': 'auto = "file"\nflag = "file"',
      'states/blue/.keep': '',
    });
    root.env = { TF_VAR_auto: 'env', TF_VAR_env: 'env', TF_WORKSPACE: 'blue' };
    const flags = ['--backend-config', 'workspace_dir=states', '--var', 'flag=flag', '--var', 'list=[1, 2]'];
    const expected = { infra: { all: ['file', 'env', 'flag', 'plan', [1, 2], 'blue'] } };
    expect(root.succeed('deploy', ...flags, '--', '-var', 'passed=plan').outputs).toEqual(expected);
    expect(root.succeed('output').outputs).toEqual(expected);
    expect(fs.existsSync(path.join(root.directory, 'states/blue/terraform.tfstate'))).toBe(true);
  });

  test('reads the files that the engine reads: a .tofu in place of its .tf, and overrides last', () => {
    const root = new Root(engine, {
      'main.tf': ['a', 'b', 'c'].map((name) => `resource "terraform_data" "${name}" { input = 1 }`).join('\n'),
      'n.tf': 'locals { n = terraform_data.a.output }',
      'n.tofu': 'locals { n = terraform_data.b.output }',
      'x.tf': '\uFEFFresource "terraform_data" "x" {\r\n  count = terraform_data.c.output\r\n}\r\n',
      'x_override.tf': 'resource "terraform_data" "x" { count = local.n }',
    });
    const [first] = root.succeed('deploy').rounds;
    expect(first.changes).toEqual([
      { address: `terraform_data.${engine.name === 'tofu' ? 'b' : 'a'}`, action: 'create' },
    ]);
  });

  test('stages a count inside a Module of a synthesized stack', async () => {
    const site = new Workspace(
      engine,
      `const main = new Stack(app, 'main');
      const size = new TerraformData(main, 'size', { input: 2 });
      new TerraformData(main, 'bystander');
      const pool = new (require('stagecraft').Module)(main, 'pool', { source: './pool', inputs: { size: size.output } });
      count(main, 'probe', pool.output('ids').distinct().length, (scope) => new TerraformData(scope, 'x'));`,
    );
    site.write({
      'pool/main.tf': `variable "size" {}
        resource "terraform_data" "node" { count = var.size }
        output "ids" { value = terraform_data.node[*].id }`,
    });
    const { rounds } = await site.deploy();
    expect(rounds.map((round: any) => round.changes.map((change: any) => change.address).sort())).toEqual([
      ['terraform_data.size'],
      ['module.pool.terraform_data.node[0]', 'module.pool.terraform_data.node[1]'],
      ['terraform_data.bystander', 'terraform_data.probe_x[0]', 'terraform_data.probe_x[1]'],
    ]);
    expect(site.plainPlan()).toBe(0);
  });
});
