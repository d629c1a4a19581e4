import path from 'node:path';
import { addressesOf, forEachSize, simulateRoot, type SimulateOptions } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { folderOf, refusalOf, simulated } from './support';

const HIDDEN = '(sensitive value)';
const valueIn = (text: string, expression: string, options?: SimulateOptions) =>
  simulated(`${text}\noutput "o" { value = ${expression} }`, options).outputs.o;

function withState(text: string, instances: Record<string, object>, options: SimulateOptions = {}) {
  const resources = Object.entries(instances).map(([address, attributes]) => {
    const [name, type, mode = 'managed'] = address.split('.').reverse();
    return { mode, type, name, instances: [{ attributes }] };
  });
  const folder = folderOf({ 'main.tf': text, 'saved.json': JSON.stringify({ version: 4, resources }) });
  return simulateRoot(folder, { ...options, state: path.join(folder, 'saved.json') });
}

describe('a secret of a state is not shown', () => {
  const DB = 'resource "a_db" "d" {}\nresource "a_b" "e" {}\n';
  const STATE = { 'a_db.d': { password: 'Hunter2Secret', auth: [{ token: '1234' }] } };

  test.each([
    '{ for x in [a_db.d.password] : upper(x) => 1 }',
    '{ for x in [upper(a_db.d.password)] : x => x }',
    'a_db.d.auth',
    'lookup(tomap({ a = "b" }), "z", tonumber(a_db.d.auth[0].token))',
    'tolist([a_db.d.password, tonumber(a_db.d.auth[0].token)])',
    'a_b.e.m[upper(a_db.d.password)]',
    '"typed again: Hunter2Secret"',
  ])('in %s', (expression) => {
    const text = JSON.stringify(withState(`${DB}resource "a_b" "x" { v = ${expression} }`, STATE));
    expect(text).toContain(HIDDEN);
    expect(text).not.toMatch(/hunter2|1234/i);
  });

  test('in a key', () => {
    const text = `${DB}resource "a_b" "x" {\nfor_each = toset([upper(a_db.d.password)])\nv = each.key\n}
      resource "a_b" "y" { v = [a_b.x, [for x in a_b.x : x.id]] }`;
    const result = withState(text, STATE);
    expect(result.instances('a_b.x')).toMatchObject([
      { address: `a_b.x["${HIDDEN}"]`, key: HIDDEN, args: { v: HIDDEN } },
    ]);
    expect(JSON.stringify(result)).not.toMatch(/hunter2/i);
  });

  test('in the name of a missing value', () => {
    const call = () => withState(`${DB}resource "a_b" "x" { count = length(a_b.e.m[upper(a_db.d.password)]) }`, STATE);
    expect(refusalOf(call)).toContain("['a_b.e.m', value]");
  });
});

describe('an edit beats the state', () => {
  const outputOf = (text: string, expression: string, state: Record<string, object>) =>
    withState(`${text}\noutput "o" { value = ${expression} }`, state).outputs.o;

  test.each([
    ['a list in another order', 'resource "a_s" "s" { l = ["b", "a"] }', 'a_s.s.l', ['b', 'a']],
    [
      'an argument from a new resource',
      'resource "a_v" "v" {}\nresource "a_s" "s" { l = a_v.v.l }',
      'a_s.s.l',
      '<a_v.v.l>',
    ],
    [
      'a data source with other arguments',
      'data "a_z" "z" { region = "us" }',
      'data.a_z.z.names',
      '<data.a_z.z.names>',
    ],
    ['a data source with the same', 'data "a_z" "z" { region = "eu" }', 'data.a_z.z.names', ['eu-a']],
    [
      'the input of a terraform_data',
      'resource "terraform_data" "t" { input = "new" }',
      'terraform_data.t.output',
      'new',
    ],
    ['a moved block', 'resource "a_s" "n" {}\nmoved {\nfrom = a_s.s\nto = a_s.n\n}', 'a_s.n.id', 's-1'],
    ['a new count', 'resource "a_s" "s" { count = 2 }', 'a_s.s[*].id', ['s-1', '<a_s.s[1].id>']],
  ])('%s', (_, text, expression, value) => {
    const state = {
      'a_s.s': { id: 's-1', l: ['a', 'b'] },
      'data.a_z.z': { region: 'eu', names: ['eu-a'] },
      'terraform_data.t': { input: 'old', output: 'old' },
    };
    expect(outputOf(text, expression, state)).toEqual(value);
  });
});

describe('a part that is given', () => {
  test('is found under try and can', () => {
    const given = [['a_c.c.net[0].cidr', 'x']] as const;
    expect(valueIn('resource "a_c" "c" {}', '[try(a_c.c.net[0].cidr, ""), can(a_c.c.net[0].cidr)]', { given })).toEqual(
      ['x', true],
    );
  });

  test('leaves the other parts and the other instances as they are', () => {
    const text =
      'variable "v" { default = { a = 1, b = 2 } }\nresource "a_b" "e" {\ncount = 2\ntags = { a = 1, b = 2 }\n}';
    const given = [
      ['var.v.a', 9],
      ['a_b.e[0].tags.a', 9],
    ] as const;
    expect(valueIn(text, '[var.v, a_b.e[*].tags]', { given })).toEqual([
      { a: 9, b: 2 },
      [
        { a: 9, b: 2 },
        { a: 1, b: 2 },
      ],
    ]);
  });

  test('is reported if nothing can have it', () => {
    const files = {
      'main.tf': 'module "m" { source = "./m" }\nresource "a_b" "e" { count = 1 }',
      'm/main.tf': 'output "vpc_id" { value = 1 }',
    };
    expect(refusalOf(() => simulated(files, { given: [['module.m.vpcid', 'x']] }))).toContain(
      'Perhaps you mean "vpc_id"',
    );
    expect(simulated(files, { given: [['a_b.e[7].id', 'x']] }).warnings).toMatchObject([
      { message: expect.stringContaining('a_b.e[7].id') },
    ]);
  });
});

describe('a whole resource', () => {
  const SUBNETS = 'resource "a_s" "s" {\ncount = 2\nzone = "z${count.index}"\n}';

  test.each([
    'merge(a_s.s[1], { x = 1 }).zone',
    'merge(a_s.s[0], { zone = "z1" }).zone',
    'tolist(a_s.s)[1].zone',
    'coalesce(null, a_s.s[1]).zone',
    'setproduct(a_s.s, ["x"])[1][0].zone',
    'chunklist(a_s.s, 1)[1][0].zone',
    'distinct(concat(a_s.s, a_s.s))[1].zone',
  ])('keeps its arguments in %s', (expression) => {
    expect(valueIn(SUBNETS, expression)).toBe('z1');
  });

  test('keeps them in a map(any), and does not answer can() by a guess', () => {
    const calling = (inner: string) => ({
      'main.tf': `${SUBNETS}\nmodule "m" {\nsource = "./m"\nall = { for at, s in a_s.s : at => s }\n}`,
      'm/main.tf': `variable "all" { type = map(any) }\nresource "a_b" "x" { ${inner} }`,
    });
    expect(simulated(calling('v = var.all["1"].zone'))).toHaveInstance('a_b', { v: 'z1' });
    expect(refusalOf(() => simulated(calling('count = can(var.all["1"].bucket) ? 1 : 0')))).toContain(
      'a_s.s[1].bucket',
    );
  });
});

test('a list becomes a set if the other branch is one', () => {
  expect(valueIn('resource "a_b" "e" {}', 'length(true ? ["a", "a"] : toset(a_b.e.l))')).toBe(1);
});

test('dynamic blocks over a missing value are a warning', () => {
  const { warnings } = simulated(
    'data "a_a" "z" {}\nresource "b_b" "d" {\ndynamic "x" {\nfor_each = data.a_a.z.l\ncontent {}\n}\n}',
  );
  expect(warnings).toMatchObject([{ fix: expect.stringContaining("['data.a_a.z.l', value]") }]);
});

test('forEachSize makes up a map for a for_each', () => {
  const sizes: number[] = [];
  const folder = folderOf('data "a_a" "z" {}\nresource "b_b" "d" { for_each = data.a_a.z.tags }');
  forEachSize(folder, (result) => void sizes.push(result.instances('b_b').length));
  expect(sizes).toEqual([0, 1, 3]);
});

test('the guard knows which moves the engine makes first, and which it cannot make', () => {
  const block = (name: string, body = '') => `resource "a_b" "${name}" { ${body} }\n`;
  const moved = (from: string, to: string) => `moved {\n from = a_b.${from}\n to = a_b.${to}\n}\n`;
  const before = (text: string) => addressesOf(simulated(text));
  const split = simulated(block('b', 'count = 1') + block('c') + moved('a', 'b') + moved('a[1]', 'c'));
  expect(split).toKeepAddresses(before(block('a', 'count = 2')));
  const joined = simulated(block('b', 'count = 1') + moved('a', 'b'));
  expect(joined).not.toKeepAddresses(before(block('a', 'count = 1') + block('b', 'for_each = { k = 1 }')), {
    allowRemoved: ['a_b.b'],
  });
});

test('a given part decides a try, also beside a value that may fail', () => {
  const text = `resource "a_cluster" "c" { count = 1 }
    locals { network = try(a_cluster.c[0].network[0], {}) }
    resource "a_sleep" "s" {
      count = 1
      triggers = { cidr = try(local.network.cidr, ""), other = a_cluster.c[0].authority[0].data }
    }`;
  const given = [['a_cluster.c[0].network[0].cidr', '10.1.0.0/16']] as const;
  expect(valueIn(text, 'try(a_sleep.s[0].triggers["cidr"], "")', { given })).toBe('10.1.0.0/16');
});
