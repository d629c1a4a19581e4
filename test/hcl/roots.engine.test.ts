import fs from 'node:fs';
import path from 'node:path';
import { Workspace } from '../deploy/cli-support';
import { expectOrder } from '../deploy/support';
import { onEachEngine, takingTurns } from '../support/engines';
import { synth } from '../support/project';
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
  const test = takingTurns(engine);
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

  test('replaces a producer in the order of a single plan, and touches none of the files', () => {
    const root = new Root(engine, { 'main.tf': STAGED });
    root.succeed('deploy');
    const { rounds, operations } = root.succeed('deploy', '--var', 'producer=2', '--var', 'bystander=2');
    expect(rounds.map(({ kind }: any) => kind)).toEqual(['held', 'full']);
    expectOrder(operations, ['-c[0]', '-c[1]'], ['-p'], ['+p'], ['+c[0]', '+c[1]']);
    expectOrder(operations, ['+p'], ['-other']);
    expect(fs.readdirSync(root.directory).filter((name) => !/^(terraform\.tfstate|\.terraform$)/.test(name))).toEqual([
      'main.tf',
    ]);
    expect(fs.readFileSync(path.join(root.directory, 'main.tf'), 'utf8')).toBe(STAGED);
  });

  test('leaves for the last round a replacement behind another key, another branch or a module that is switched off', () => {
    const root = new Root(engine, {
      'main.tf': `variable "v" { default = "a" }
        variable "first" { default = true }
        resource "terraform_data" "p" {
          for_each         = { updated = "", replaced = var.v }
          input            = var.v
          triggers_replace = each.value
        }
        locals { updated = terraform_data.p["updated"].output }
        resource "terraform_data" "c" { count = length(!var.first ? terraform_data.p["replaced"].output : local.updated) }
        module "on" {
          source = "./m"
          create = true
          text   = local.updated
        }
        module "off" {
          source = "./m"
          text   = "\${terraform_data.p["replaced"].output}\${timestamp()}"
        }`,
      'm/main.tf': `variable "create" { default = false }
        variable "text" {}
        resource "terraform_data" "c" { count = var.create ? length(var.text) : 0 }`,
    });
    root.succeed('deploy');
    const { rounds } = root.succeed('deploy', '--var', 'v=ab');
    expect(rounds[0].changes).toEqual([{ address: 'terraform_data.p["updated"]', action: 'update' }]);
  });

  test("stages around the engine's own -target and -replace", () => {
    const root = new Root(engine, { 'main.tf': STAGED });
    expect(root.succeed('deploy', '--', '-target', 'terraform_data.c').operations).toEqual(
      expect.arrayContaining(['+p', '+c[1]']),
    );
    const { operations } = root.succeed('deploy', '--dependents', 'keep', '--', '-replace=terraform_data.p');
    expect(operations.filter((operation: string) => operation === '+p')).toHaveLength(1);
  });

  test('applies with the -parallelism that follows two dashes', () => {
    // Two provisioners that run at once cannot both make the folder.
    const root = new Root(engine, {
      'main.tf': `resource "terraform_data" "p" {
          count = 3
          provisioner "local-exec" { command = "mkdir busy && sleep 0.2 && rmdir busy" }
        }`,
    });
    expect(root.succeed('deploy', '--', '-parallelism', '1').operations.sort()).toEqual(['+p[0]', '+p[1]', '+p[2]']);
  });

  test('replaces once however an address is spelt, and warns of one that matches nothing', () => {
    const root = new Root(engine, {
      'main.tf': `resource "terraform_data" "p" {
          for_each = toset(["मुंबई", "東京\\u3000本社"])
          input    = 1
        }
        resource "terraform_data" "c" { count = sum(values(terraform_data.p)[*].output) }`,
    });
    root.succeed('deploy');
    const flags = ['--replace', ' terraform_data . p["मुंबई"]', '--replace', 'terraform_data.p[ "東京\u3000本社" ]'];
    const typo = ['--replace', 'terraform_data.q'];
    const unused = [{ message: expect.stringMatching(/^--replace terraform_data.q replaces nothing/) }];
    expect(root.succeed('plan', ...typo).warnings).toMatchObject(unused);
    expect(root.succeed('plan', ...flags, '--replace', 'terraform_data.c[1]').warnings).toBeUndefined();
    const { operations, warnings } = root.succeed('deploy', ...flags, ...typo);
    expect(operations.filter((one: string) => one.startsWith('+')).sort()).toEqual([
      '+p["मुंबई"]',
      '+p["東京\\u3000本社"]',
    ]);
    expect(warnings).toMatchObject(unused);

    const refused = root.run('deploy', '--replace', 'ifnra:terraform_data.p');
    expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/no stack "ifnra"[^]*infra/)]);
  });

  test('lists the blocks that the engine skips because they depend on a late count', () => {
    const root = new Root(engine, {
      'main.tf': `variable "v" { default = "a,b" }
        resource "terraform_data" "p" { input = var.v }
        module "late" {
          source   = "./m"
          for_each = toset(split(",", terraform_data.p.output))
        }
        resource "terraform_data" "reader" { input = module.late["a"].id }
        resource "terraform_data" "off" {
          count = 0
          input = module.late["a"].id
        }
        resource "terraform_data" "bystander" {}`,
      'm/main.tf': `resource "terraform_data" "x" { count = 2 }
        output "id" { value = terraform_data.x[0].id }`,
    });
    root.succeed('deploy');
    expect(root.succeed('plan', '--var', 'v=a,b,c').stacks[0].waiting).toMatchObject([
      { address: 'module.late', min: 1, existing: 2 },
      { address: 'terraform_data.reader', waitsFor: ['module.late'], min: 1, max: 1, existing: 1 },
    ]);
  });

  test('takes the stacks of a CDKTF output folder in their order', () => {
    const state = { backend: 'local', config: { path: '../first/terraform.tfstate' } };
    const root = new Root(engine, {
      'manifest.json': JSON.stringify({
        stacks: {
          second: { workingDirectory: 'stacks/second', dependencies: ['first'] },
          first: { workingDirectory: 'stacks/first', dependencies: [] },
        },
      }),
      'stacks/first/cdk.tf.json': JSON.stringify({ output: { n: { value: 2 } } }),
      'stacks/second/cdk.tf.json': JSON.stringify({
        data: { terraform_remote_state: { first: state } },
        resource: {
          terraform_data: {
            p: { input: '${data.terraform_remote_state.first.outputs.n}' },
            c: { count: '${terraform_data.p.output}' },
          },
        },
      }),
    });
    expect(root.succeed('plan').stacks[1].notes).toContainEqual(
      expect.stringContaining('first that are not deployed yet'),
    );
    expect(root.succeed('deploy').operations.sort()).toEqual(['+c[0]', '+c[1]', '+p']);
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

onEachEngine('the fix fits the command', (engine) => {
  test('for a backend that lacks a setting', () => {
    const root = new Root(engine, {
      'main.tf': 'terraform {\n  backend "s3" {\n    bucket = "b"\n    region = "us-east-1"\n  }\n}',
    });
    root.env = { AWS_EC2_METADATA_DISABLED: 'true' };
    expect(root.run('plan').stderr).toMatch(/"key"[^]*fix: .*--backend-config/);
  });

  test("for a destroy with no terminal, and for an output's name in place of a stack's", () => {
    const root = new Root(engine, { 'main.tf': 'resource "terraform_data" "a" {}' });
    root.succeed('deploy');
    const run = (command: string, ...args: string[]) =>
      synth(root.parent, [command, '--dir', 'infra', '--engine', engine.path, ...args]).stderr;
    expect(run('destroy')).toContain('fix: Run the command in a terminal, or pass --auto-approve.\n');
    expect(run('output', 'hosts')).toMatch(/no stack "hosts"[^]*--raw <name>/);
  });
});
