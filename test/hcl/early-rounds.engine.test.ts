import fs from 'node:fs';
import path from 'node:path';
import { expectOrder } from '../deploy/support';
import { onEachEngine, takingTurns, type Engine } from '../support/engines';
import type { Files } from '../support/project';
import { Root } from './support';

const BYSTANDER = `variable "v" { default = 1 }
resource "terraform_data" "bystander" { triggers_replace = var.v }`;
const NET = `resource "terraform_data" "net" {
  input            = 1
  triggers_replace = var.v
}`;
const WAITING = 'resource "terraform_data" "c" { count = terraform_data.net.output }';
// The engine takes any depth of brackets, and the parser does not. So no count of this root can be held.
const UNREADABLE = `locals { deep = ${'('.repeat(300)}1${')'.repeat(300)} }`;
const KEEP = ['--dependents', 'keep'];
const RECREATE = ['--dependents', 'recreate'];

function deployed(engine: Engine, files: Files) {
  const root = new Root(engine, files);
  root.succeed('deploy');
  return root;
}

/** The second version, as the operations of each round. */
function roundsOf(root: Root, ...flags: string[]) {
  const { rounds } = root.succeed('deploy', '--var', 'v=2', ...flags);
  const shown = ({ action, address }: any) => `${action} ${address.replace('terraform_data.', '')}`;
  return rounds.map(({ changes }: any) => changes.map(shown).sort());
}

/** What the warning of the second version says is used by instances that may be deleted too late. */
const outlivingIn = (root: Root) =>
  /may be deleted after.*\n *(.*)\n *fix:/.exec(root.succeed('deploy', '--var', 'v=2').stderr)?.[1];

function expectRefusal(root: Root, flags: string[], message: RegExp) {
  root.takeCalls();
  const { status, stderr } = root.run('deploy', '--var', 'v=2', ...flags);
  expect(stderr).toMatch(message);
  expect([status, root.takeCalls()]).toEqual([1, expect.not.arrayContaining(['apply'])]);
}

onEachEngine('the users of a replaced object', (engine) => {
  const test = takingTurns(engine);
  // OpenTofu keeps the object unless it is told otherwise.
  const REMOVED = `removed {\n from = terraform_data.db\n ${engine.name === 'tofu' ? '' : 'lifecycle { destroy = false }'}\n}`;

  test('are not those of an absent block, nor those that stay as they are, and an update goes along', () => {
    const root = deployed(engine, {
      'main.tf': `${BYSTANDER}
        resource "terraform_data" "net" {
          for_each         = { a = var.v, b = 1 }
          input            = 1
          triggers_replace = each.value
        }
        resource "terraform_data" "size" { input = var.v }
        resource "terraform_data" "absent" { count = 0 }
        resource "terraform_data" "optional" {
          count = terraform_data.size.output
          input = one(terraform_data.absent[*].id)
        }
        resource "terraform_data" "other_key" { input = terraform_data.net["b"].id }
        resource "terraform_data" "tag" { input = terraform_data.net["a"].id }
        resource "terraform_data" "c" { count = var.v > 1 ? terraform_data.net["a"].output : 0 }`,
    });
    expect(roundsOf(root)[0]).toEqual(['replace net["a"]', 'update size', 'update tag']);
  });

  test('are not those in another instance of its module', () => {
    const root = deployed(engine, {
      'main.tf': `${BYSTANDER}
        module "env" {
          source   = "./env"
          for_each = { a = var.v, b = 1 }
          v        = each.value
        }`,
      'env/main.tf': `variable "v" {}\n${NET}\n${WAITING}`,
    });
    expect(outlivingIn(root)).toBe('module.env["a"].terraform_data.net is used by module.env["a"].terraform_data.c[0]');
  });

  test('are those in another instance of its module, if the call reads its own outputs', () => {
    const root = deployed(engine, {
      'main.tf': `variable "v" { default = 1 }
        locals { hub = module.env["hub"].id }
        module "env" {
          source   = "./env"
          for_each = { hub = var.v, spoke = 1 }
          v        = each.value
          peers    = each.key == "spoke" ? [local.hub] : []
        }`,
      'env/main.tf': `variable "v" {}\nvariable "peers" {}\n${NET}
        resource "terraform_data" "peering" { for_each = toset(var.peers) }
        output "id" { value = terraform_data.net.id }`,
    });
    const { stderr } = root.succeed('deploy', '--var', 'v=2');
    // The engine itself keeps no order between two instances of one module, so one round is all that can be asked.
    const [first] = stderr.split('Round applied.');
    expect(first).toMatch(/\["spoke"\]\.terraform_data\.peering.*: Destruction complete/);
    expect(first).toMatch(/\["hub"\]\.terraform_data\.net: Destruction complete/);
  });

  const UNHELD = `variable "v" { default = 1 }\n${NET}`;

  test('stop the deploy if they cannot be planned, and are then kept or recreated as the user says', () => {
    const root = deployed(engine, { 'deep.tf': UNREADABLE, 'main.tf': `${UNHELD}\n${WAITING}` });
    expectRefusal(root, [], /terraform_data\.net is used by terraform_data\.c\[0\][^]*--dependents keep/);
    expect(root.succeed('deploy', '--var', 'v=2', ...KEEP).operations).toEqual(['-net', '+net']);
    expect(root.succeed('deploy', '--var', 'v=3', ...RECREATE).operations).toEqual(['-c[0]', '-net', '+net', '+c[0]']);
  });

  test('are recreated without one that a removed block keeps', () => {
    const root = deployed(engine, {
      'deep.tf': UNREADABLE,
      'main.tf': `${UNHELD}\n${WAITING}`,
      'db.tf': 'resource "terraform_data" "db" { input = terraform_data.net.id }',
    });
    root.write({ 'db.tf': REMOVED });
    const rounds = roundsOf(root, ...RECREATE);
    expect([rounds[0], rounds.at(-1)]).toEqual([['delete c[0]'], expect.arrayContaining(['forget db'])]);
  });

  test('are not recreated if that would take along one that a removed block keeps', () => {
    const root = deployed(engine, {
      'deep.tf': UNREADABLE,
      'main.tf': `${UNHELD}
        module "m" {
          source = "./m"
          count  = terraform_data.net.output
        }`,
      'm/main.tf': 'resource "terraform_data" "db" {}',
    });
    root.write({
      'm/main.tf': `${REMOVED}\nresource "terraform_data" "new" {}`,
    });
    expectRefusal(root, RECREATE, /recreate would destroy module\.m\[0\]\.terraform_data\.db/);
  });

  test('are not recreated if that would take along one that is only updated', () => {
    const root = deployed(engine, {
      'main.tf': `${UNHELD}
        resource "terraform_data" "adopted" { input = terraform_data.net.id }
        import {
          to = terraform_data.adopted
          id = terraform_data.net.id
        }`,
      'db.tf': 'resource "terraform_data" "db" { input = terraform_data.adopted.id }',
    });
    root.write({ 'db.tf': 'resource "terraform_data" "db" { input = "own" }' });
    expectRefusal(root, RECREATE, /recreate would destroy terraform_data\.db[^]*--dependents keep/);
  });
});

onEachEngine('an early round', (engine) => {
  const test = takingTurns(engine);
  const swapped = (module: Files) =>
    deployed(engine, {
      'main.tf': `variable "v" { default = 1 }
        module "env" {
          source   = "./env"
          for_each = toset(["same", "v\${var.v}"])
        }`,
      ...module,
    });

  const deletionsOfFirstKey = (root: Root) =>
    [...root.succeed('deploy', '--var', 'v=2').stderr.matchAll(/\["v1"\]\S*\.(\S+): Destruction complete/g)].map(
      ([, name]) => name,
    );

  test('leaves to the last the instance of a module whose key is swapped', () => {
    const root = swapped({
      'env/main.tf': `resource "terraform_data" "vpc" {}
        resource "terraform_data" "net" { input = length(terraform_data.vpc.id) / 36 }\n${WAITING}`,
    });
    const { stderr, rounds } = root.succeed('deploy', '--var', 'v=2');
    expect(rounds[0].changes.map(({ action }: any) => action)).toEqual(['create', 'create']);
    const [early, last] = stderr.split('Round applied.');
    expect(early).not.toContain('Destroying');
    const deletions = [...last.matchAll(/\["v1"\]\.terraform_data\.(\S+): Destruction complete/g)];
    expect(deletions.map(([, name]) => name)).toEqual(['c[0]', 'net', 'vpc']);
  });

  test('deletes such an instance in order, where the engine would not leave it', () => {
    const root = swapped({
      'env/main.tf': `module "inner" { source = "./inner" }
        resource "terraform_data" "net" { input = length(module.inner.id) / 36 }\n${WAITING}`,
      'env/inner/main.tf': 'resource "terraform_data" "vpc" {}\noutput "id" { value = terraform_data.vpc.id }',
    });
    expect(deletionsOfFirstKey(root)).toEqual(['c[0]', 'net', 'vpc']);
  });

  test('deletes such an instance in order, if a resource outside the module is created from the new one', () => {
    const root = swapped({
      'env/main.tf': `variable "v" { default = 1 }\n${NET}\n${WAITING}\noutput "id" { value = terraform_data.net.id }`,
    });
    root.write({
      'more.tf': `resource "terraform_data" "reader" { input = length(module.env["v2"].id) }
        resource "terraform_data" "d" { count = terraform_data.reader.output / 36 }`,
    });
    expect(deletionsOfFirstKey(root)).toEqual(['c[0]', 'net']);
  });

  test('leaves to the last what a standing instance of a module loses', () => {
    const root = deployed(engine, {
      'main.tf': `variable "v" {\n type = number\n default = 1\n}
        module "env" {
          source   = "./env"
          for_each = { grows = var.v, shrinks = 3 - var.v }
          n        = each.value
          size     = each.key == "grows" ? var.v : 1
        }`,
      'env/main.tf': `variable "n" {}\nvariable "size" {}\n${WAITING}
        resource "terraform_data" "disk" { count = var.n }
        resource "terraform_data" "net" {
          input      = var.size
          depends_on = [terraform_data.disk]
        }`,
    });
    const { stderr } = root.succeed('deploy', '--var', 'v=2');
    expect(stderr.split('Round applied.').map((round: string) => round.includes('Destroying'))).toEqual([false, true]);
  });

  test('records the move of a module whose new instance has a late count', () => {
    const root = swapped({ 'env/main.tf': `variable "v" { default = 1 }\n${NET}\n${WAITING}` });
    root.write({
      'main.tf': `variable "v" {}
        module "env" {
          source   = "./env"
          for_each = toset(["renamed", "v1", "v2"])
        }
        moved {
          from = module.env["same"]
          to   = module.env["renamed"]
        }`,
    });
    const { stderr } = root.succeed('deploy', '--var', 'v=2');
    expect(stderr).not.toMatch(/Destroying|"renamed".*Creating/);
    expect(root.observe().instances).toMatchObject({ 'module.env.terraform_data.c': 3 });
  });

  describe('for a count from a data source, takes what puts off the read and no bystander:', () => {
    const STATE = JSON.stringify({ version: 4, outputs: { n: { value: 1, type: 'number' } } });
    const CONDITION = 'lifecycle {\n postcondition {\n condition = self.outputs.n > 0\n error_message = "No."\n}\n}';
    const read = (more: string) => `data "terraform_remote_state" "s" {
        backend = "local"
        config  = { path = "other.json" }
        ${more}
      }
      resource "terraform_data" "c" { count = data.terraform_remote_state.s.outputs.n }`;

    test('a deleted instance', () => {
      const root = deployed(engine, {
        'other.json': STATE,
        'main.tf': `${BYSTANDER}\n${read('depends_on = [terraform_data.worker]')}
          resource "terraform_data" "worker" { count = 3 - var.v }`,
      });
      expect(roundsOf(root, ...KEEP)).toEqual([['delete worker[1]'], ['replace bystander']]);
    });

    test('what its dependencies use in turn, if it has a condition', () => {
      const root = deployed(engine, {
        'other.json': STATE,
        'main.tf': `${BYSTANDER}\n${NET}\n${read(`depends_on = [terraform_data.gate]\n${CONDITION}`)}
          resource "terraform_data" "gate" { depends_on = [terraform_data.net] }`,
      });
      expect(roundsOf(root, ...KEEP)).toEqual([['replace net'], ['replace bystander']]);
    });

    test('what one output uses, if it depends on that alone', () => {
      const root = deployed(engine, {
        'other.json': STATE,
        'main.tf': `variable "v" { default = 1 }\n${read('depends_on = [module.m.ready]')}
          module "m" {
            source = "./m"
            v      = var.v
          }`,
        'm/main.tf': `${BYSTANDER}\n${NET}\noutput "ready" { value = terraform_data.net.input }`,
      });
      expect(roundsOf(root, ...KEEP)).toEqual([['replace module.m.net'], ['replace module.m.bystander']]);
    });

    test('what it names in its count, or in a branch that is not taken', () => {
      const root = deployed(engine, {
        'other.json': STATE,
        'main.tf': `${BYSTANDER}\n${NET}
          resource "terraform_data" "unused" { triggers_replace = var.v }
          data "terraform_remote_state" "s" {
            count   = terraform_data.net.input
            backend = "local"
            config  = { path = false ? terraform_data.unused.id : "other.json" }
          }
          resource "terraform_data" "c" { count = data.terraform_remote_state.s[0].outputs.n }`,
      });
      expect(roundsOf(root, ...KEEP)).toEqual([['replace net', 'replace unused'], ['replace bystander']]);
    });

    test('what it names in its own instance of a module', () => {
      const root = deployed(engine, {
        'other.json': STATE,
        'main.tf': `variable "v" { default = 1 }
          module "m" {
            source   = "./m"
            for_each = toset(["read", "other"])
            v        = var.v
          }
          resource "terraform_data" "c" { count = module.m["read"].n }`,
        'm/main.tf': `variable "v" {}\n${NET}
          data "terraform_remote_state" "s" {
            backend    = "local"
            config     = { path = "other.json" }
            depends_on = [terraform_data.net]
          }
          output "n" { value = data.terraform_remote_state.s.outputs.n }`,
      });
      expect(roundsOf(root, ...KEEP)).toEqual([
        ['replace module.m["read"].net'],
        ['read module.m["other"].data.terraform_remote_state.s', 'replace module.m["other"].net'],
      ]);
    });

    test('nothing, if it is never read while planning', () => {
      const root = deployed(engine, { 'other.json': STATE, 'main.tf': BYSTANDER });
      root.write({ 'read.tf': read(`defaults = { at = timestamp() }\n${CONDITION}`) });
      expectRefusal(root, [], /can never be known.*timestamp\(\)/);
    });

    test('what a module that it depends on uses, and what has left that module', () => {
      const cluster = 'variable "on" {}\nresource "terraform_data" "node" { input = var.on }';
      const root = deployed(engine, {
        'other.json': STATE,
        'main.tf': `${BYSTANDER}\n${NET}
          module "cluster" {
            source = "./cluster"
            on     = terraform_data.net.input
          }
          module "addons" {
            source     = "./addons"
            depends_on = [module.cluster]
          }`,
        'cluster/main.tf': `${cluster}\nresource "terraform_data" "old" {}`,
        'addons/main.tf': read(''),
      });
      root.write({ 'cluster/main.tf': cluster });
      expect(roundsOf(root, ...KEEP)).toEqual([['replace net'], ['delete module.cluster.old'], ['replace bystander']]);
    });
  });

  test('is traced through links to the root and to a module', () => {
    const root = new Root(engine, {
      '../envs/prod/main.tf': `${BYSTANDER}\n${NET}
        module "m" {
          source = "../../modules/m"
          n      = terraform_data.net.output
        }`,
      '../shared/m/main.tf': 'variable "n" {}\nresource "terraform_data" "c" { count = var.n }',
    });
    fs.rmSync(root.directory, { recursive: true, force: true });
    fs.symlinkSync('envs/prod', root.directory);
    fs.symlinkSync('shared', path.join(root.parent, 'modules'));
    expect(root.succeed('deploy').stderr).toContain('shared/m/main.tf:2  count = var.n');
    expect(roundsOf(root, ...KEEP)).toEqual([['replace net'], ['replace bystander']]);
  });

  test('replaces nothing on a guess, and the way out that it offers works', () => {
    // The engine takes any depth of brackets, and the parser does not.
    const root = deployed(engine, {
      'main.tf': [BYSTANDER, NET].join('\n'),
      'c.tf': 'resource "terraform_data" "c" {\n count = local.n\n}',
      'n.tf': `locals { n = ${'('.repeat(300)}terraform_data.net.output${')'.repeat(300)} }`,
    });
    expectRefusal(root, KEEP, /could not be traced.*terraform_data\.bystander, terraform_data\.net[^]*-target=/);
    root.succeed('deploy', '--var', 'v=2', '--', '-target=terraform_data.net');
    expectOrder(root.succeed('deploy', '--var', 'v=2').operations, ['-bystander'], ['+bystander']);
  });

  if (engine.name === 'tofu') {
    it('stages a late `enabled`', () => {
      const root = new Root(engine, {
        'main.tf': `${BYSTANDER}\n${NET}
          resource "terraform_data" "c" {
            lifecycle { enabled = terraform_data.net.output == 1 }
          }`,
      });
      expect(roundsOf(root)).toEqual([['create net'], ['create bystander', 'create c']]);
    });
  }
});
