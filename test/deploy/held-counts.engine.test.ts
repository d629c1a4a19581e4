import fs from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { Root } from '../hcl/support';
import { onEachEngine, takingTurns } from '../support/engines';
import type { Files } from '../support/project';
import { expectOrder } from './support';

const data = (name: string, ...lines: string[]) => `resource "terraform_data" "${name}" {\n${lines.join('\n')}\n}\n`;
const lifecycle = (...lines: string[]) => `lifecycle {\n${lines.join('\n')}\n}`;
const VERSION = 'variable "v" {\n type = number\n default = 1\n}\n';
const PRODUCER = VERSION + data('p', 'input = var.v == 1 ? "a,b" : "b,c"', 'triggers_replace = var.v');
const ITEMS = 'split(",", terraform_data.p.output)';
const USER = data('c', `for_each = toset(${ITEMS})`, 'triggers_replace = terraform_data.p.id');
const CREATE_FIRST = 'create_before_destroy = true';

onEachEngine('a held count', (engine) => {
  const test = takingTurns(engine);
  function deployed(files: Files) {
    const root = new Root(engine, files);
    root.succeed('deploy');
    return root;
  }
  const again = (root: Root) => root.succeed('deploy', '--var', 'v=2');
  const stateOf = (root: Root) => fs.readFileSync(path.join(root.directory, 'terraform.tfstate'), 'utf8');

  test('sees the same paths and files as the real folder, in the root and in a module that is called twice', () => {
    const places =
      '[abspath(path.module), path.module, path.cwd, fileset(path.module, "**/*.txt"), file("${path.module}/a.txt")]';
    const call = (name: string, more: string) => `module "${name}" {\n source = "../m"\n ${more}\n}\n`;
    const root = deployed({
      'main.tf':
        VERSION +
        call('still', 'v = 1') +
        call('changing', 'v = var.v\n from_root = [abspath("."), file("../m/a.txt")]'),
      '../m/main.tf': `variable "v" {}\nvariable "from_root" { default = [] }\n${data('p', 'input = "a"', `triggers_replace = [var.v, var.from_root, ${places}]`)}${USER}`,
      '../m/a.txt': 'text',
      '../m/deeper/b.txt': 'text',
    });
    const { rounds } = again(root);
    expect(rounds.map(({ kind, changes }: any) => [kind, changes.length])).toEqual([
      ['held', 2],
      ['full', 1],
    ]);
    expect(stateOf(root)).not.toContain('shadow');
    expect(root.succeed('deploy', '--var', 'v=2').applies).toBe(0);
  });

  test("works in JSON, under the user's own override, and with another data folder and workspace", () => {
    const c = { count: 0, triggers_replace: '${terraform_data.p.id}' };
    const root = new Root(engine, {
      'main.tf': PRODUCER,
      'c.tf.json': JSON.stringify({ resource: { terraform_data: { c } } }),
      'z_override.tf': data('c', `count = length(${ITEMS})`),
    });
    root.env = { TF_DATA_DIR: 'engine-data', TF_WORKSPACE: 'dev' };
    root.succeed('deploy');
    expectOrder(again(root).operations, ['-c[0]', '-c[1]'], ['-p'], ['+p'], ['+c[0]', '+c[1]']);
  });

  test('goes on past what fails only because the held keys are old', () => {
    const root = deployed({ 'main.tf': PRODUCER + USER });
    root.write({
      'main.tf': `${PRODUCER}${data('fresh', `count = length(${ITEMS})`)}locals { first = terraform_data.fresh[0].id }
        ${USER.replace('triggers_replace', 'input = local.first\ntriggers_replace')}`,
    });
    expectOrder(again(root).operations, ['-c["a"]', '-c["b"]'], ['-p'], ['+c["b"]', '+c["c"]']);
  });

  test('leaves alone an instance that fails, and says so', () => {
    const names = 'locals { names = var.v == 1 ? { a = 1, b = 2 } : { b = 2, c = 3 } }\n';
    const root = deployed({
      'main.tf': PRODUCER + names + USER.replace('triggers', 'input = local.names[each.key]\ntriggers'),
    });
    const { operations, stderr } = again(root);
    expectOrder(operations, ['-c["b"]'], ['-p'], ['+p'], ['-c["a"]']);
    expect(stderr).toMatch(/may be deleted after.*\n.*is used by terraform_data\.c\["a"\]\n/);
  });

  test('replaces nothing for a stale item, when a suffix moves from the consumer to the producer', () => {
    const program = (made: string, added: string) =>
      VERSION +
      data('p', `input = jsonencode({ k = "x${made}" })`, 'triggers_replace = var.v') +
      data('c', 'for_each = jsondecode(terraform_data.p.output)', `triggers_replace = "\${each.value}${added}"`);
    const root = deployed({ 'main.tf': program('', '-a') });
    root.write({ 'main.tf': program('-a', '') });
    expect(again(root).operations).toEqual(['-p', '+p']);
  });

  test('remembers a create-first trigger in the state, also between saved rounds', () => {
    const root = deployed({
      'main.tf':
        VERSION +
        data('p', 'input = var.v == 1 ? "a" : "a,b"') +
        data('c', `for_each = toset(${ITEMS})`, lifecycle(CREATE_FIRST, 'replace_triggered_by = [terraform_data.p]')),
    });
    expect(root.succeed('plan', '--var', 'v=2', '--out', 'round').stacks[0].notes.join('\n')).toMatch(
      /tainted[^]*c\["a"\]/,
    );
    root.succeed('deploy', '--plan', 'round');
    const { operations } = again(root);
    expect(operations.filter((one: string) => one.includes('"a"'))).toEqual(['+c["a"]', '-c["a"]']);
  });

  test('keeps the old object under a create_before_destroy that it only inherits', () => {
    const root = deployed({
      'main.tf': PRODUCER + USER + data('service', 'depends_on = [terraform_data.p]', lifecycle(CREATE_FIRST)),
    });
    expectOrder(again(root).operations, ['+p'], ['+c["b"]', '+c["c"]'], ['-p']);
  });

  test('changes nothing if it would replace a protected instance', () => {
    const root = deployed({
      'main.tf': PRODUCER + USER.replace('triggers', `${lifecycle('prevent_destroy = true')}\ntriggers`),
    });
    const before = stateOf(root);
    expect(root.run('deploy', '--var', 'v=2')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('cannot be destroyed'),
    });
    expect(stateOf(root)).toBe(before);
  });

  test('names beforehand each difference from a single plan that it cannot rule out', () => {
    const root = deployed({
      'main.tf':
        VERSION +
        data('p', 'input = var.v == 1 ? "a" : "b"') +
        data('c', `for_each = toset(${ITEMS})`, 'input = terraform_data.p.output') +
        data('restart', lifecycle('replace_triggered_by = [terraform_data.c]')) +
        data('disk', `for_each = toset(${ITEMS})`, lifecycle('prevent_destroy = true')),
    });
    const warnings = root.succeed('plan', '--var', 'v=2').stacks[0].warnings;
    expect(warnings).toMatchObject([
      { message: expect.stringContaining('may be replaced needlessly'), details: ['terraform_data.restart'] },
      { message: expect.stringContaining('prevent_destroy'), details: ['terraform_data.disk["a"]'] },
    ]);
    const { status, stderr } = root.run('deploy', '--var', 'v=2');
    expect([status, stderr]).toEqual([1, expect.not.stringContaining('Destroying')]);
  });

  test("reports a real failure of a held apply at the user's own file, and a leftover shadow is harmless", () => {
    const failing = 'provisioner "local-exec" { command = "test ${var.v} != 2" }\ntriggers_replace = var.v';
    const root = deployed({
      'main.tf': `${VERSION}module "m" {\n source = "./m"\n v = var.v\n}`,
      'm/main.tf': PRODUCER.replace('triggers_replace = var.v', failing) + USER,
    });
    const { status, stderr } = root.run('deploy', '--var', 'v=2');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/infra\/m\/main\.tf:\d+: error: .*local-exec/)]);
    expect(stderr).not.toMatch(/stagecraft/);

    const leftover = path.join(root.directory, `.stagecraft/run-999999@${hostname()}/shadow-x/disk`);
    fs.mkdirSync(leftover, { recursive: true });
    fs.symlinkSync(path.join(root.directory, 'm'), path.join(leftover, 'm'));
    root.succeed('deploy', '--var', 'v=3');
    expect([fs.existsSync(leftover), fs.existsSync(path.join(root.directory, 'm/main.tf'))]).toEqual([false, true]);
  });

  test('keeps the keys that an id only filters or selects', () => {
    const subnets = data('s', 'for_each = toset(["a", "b"])', 'input = terraform_data.p.id');
    const filtered = data(
      'c',
      'for_each = { for k, s in terraform_data.s : k => k if s.output == terraform_data.p.id }',
    );
    const selected = data(
      'd',
      'for_each = toset([terraform_data.s["a"].output == terraform_data.p.id ? "same" : "other"])',
    );
    const { operations } = again(deployed({ 'main.tf': PRODUCER + subnets + filtered + selected }));
    expect(operations.sort()).toEqual(['+p', '-p', '~s["a"]', '~s["b"]']);
  });

  test("is not stopped by an output's precondition or a block's name, and is announced by plan", () => {
    const output = (name: string) =>
      `output "${name}" {\n value = 1\n precondition {\n condition = contains(keys(terraform_data.prototype), var.v == 1 ? "a" : "c")\n error_message = "No."\n}\n}\n`;
    const root = deployed({
      'main.tf': `${VERSION}module "m" {\n source = "./m"\n v = var.v\n}\n${data('reader', 'input = module.m.inner')}${PRODUCER.replace(VERSION, '')}${USER.replace('"c"', '"prototype"')}${output('outer')}`,
      'm/main.tf': PRODUCER + USER.replace('"c"', '"prototype"') + output('inner'),
    });
    expect(root.succeed('plan', '--var', 'v=2').stacks[0].notes).toContain('  terraform_data.prototype["a"]');
    expectOrder(again(root).operations, ['-prototype["a"]', '-prototype["b"]'], ['-p']);
  });

  test('never lets an old import bring back what it has deleted', () => {
    const imported = 'import {\n to = terraform_data.c["b"]\n id = "adopted"\n}';
    const root = deployed({ 'main.tf': PRODUCER + USER, 'import.tf': imported });
    expect(root.run('deploy', '--var', 'v=2')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/import\.tf:1: error.*bring back/),
    });
    root.write({ 'import.tf': '' });
    expectOrder(again(root).operations, ['-c["a"]', '-c["b"]'], ['-p']);
  });

  test('nor one that the round would delete because it is being moved', () => {
    const imported = (name: string) => `import {\n to = terraform_data.${name}["b"]\n id = "adopted"\n}\n`;
    const root = deployed({ 'main.tf': PRODUCER + USER, 'import.tf': imported('c') });
    const before = stateOf(root);
    root.write({
      'main.tf': `${PRODUCER}${USER.replace('"c"', '"d"')}moved {\n from = terraform_data.c\n to = terraform_data.d\n}\n`,
      'import.tf': imported('d'),
    });
    expect(root.run('deploy', '--var', 'v=2', '--dependents', 'keep')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/import\.tf:1: error.*bring back/),
    });
    expect(stateOf(root)).toBe(before);
  });

  test("leaves alone the users outside the user's own selection", () => {
    const root = deployed({ 'main.tf': PRODUCER + USER + data('outside', 'triggers_replace = terraform_data.p.id') });
    const { operations, stderr } = root.succeed('deploy', '--var', 'v=2', '--', '-target=terraform_data.c');
    expect(operations.sort()).toEqual(['+c["b"]', '+c["c"]', '+p', '-c["a"]', '-c["b"]', '-p']);
    expect(stderr).toContain('is used by terraform_data.outside');
  });

  if (engine.name === 'tofu') {
    it('works in an encrypted state, with the passphrase in a variable', () => {
      const encryption = `variable "pass" {}\nterraform {\n encryption {\n key_provider "pbkdf2" "k" {\n passphrase = var.pass\n iterations = 200000\n}
        method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }\n state { method = method.aes_gcm.m }\n plan { method = method.aes_gcm.m }\n}\n}\n`;
      const root = new Root(engine, { 'main.tf': encryption + PRODUCER + USER });
      const deploy = (v: number) => root.succeed('deploy', '--var', 'pass=sixteen-or-more-letters', '--var', `v=${v}`);
      deploy(1);
      expectOrder(deploy(2).operations, ['-c["a"]', '-c["b"]'], ['-p']);
    });

    it('may be an `enabled`', () => {
      const enabled = lifecycle('enabled = length(terraform_data.p.output) > 1');
      const root = deployed({ 'main.tf': PRODUCER + data('c', 'triggers_replace = terraform_data.p.id', enabled) });
      expect(again(root).operations).toEqual(['-c', '-p', '+p', '+c']);
    });
  }
});

onEachEngine("the engine's words", (engine) => {
  const STAGED = data('a', 'input = "a,b"') + data('b', 'count = length(split(",", terraform_data.a.output))');

  test('decide nothing: not a key that names a colour, nor a warning that looks like an error', () => {
    const root = new Root(engine, {
      'main.tf': `module "m" {\n source = "./m"\n for_each = toset(["[default]"])\n}
        locals { no = false }\ncheck "c" {\n assert {\n condition = local.no\n error_message = "Error: no."\n}\n}`,
      'm/main.tf': STAGED,
    });
    const addresses = (changes: any[]) => changes.map(({ address }) => address.replace('.terraform_data', '')).sort();
    expect(addresses(root.succeed('plan').stacks[0].changes)).toEqual(['module.m["[default]"].a']);
    expect(addresses(root.succeed('deploy').rounds.flatMap(({ changes }: any) => changes))).toEqual(
      ['a', 'b[0]', 'b[1]'].map((name) => `module.m["[default]"].${name}`),
    );
  });

  test('of selection in the environment are for the full plan alone', () => {
    const root = new Root(engine, { 'main.tf': STAGED + data('c') });
    root.env = { TF_CLI_ARGS_plan: "-lock=true '-target=terraform_data.b'" };
    expect(root.succeed('deploy').operations.sort()).toEqual(['+a', '+b[0]', '+b[1]']);
  });
});
