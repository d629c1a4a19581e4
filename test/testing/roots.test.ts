import fs from 'node:fs';
import path from 'node:path';
import { App, attribute, count, Module, Output, Resource, resource, Stack, type Input, type Token } from 'stagecraft';
import { addressesOf, assertKeepsAddresses, forEachSize, simulate, simulateRoot } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { folderOf, refusalOf, simulated } from './support';

const NETWORK = {
  'net/main.tf': `variable "zones" { type = list(string) }
resource "aws_vpc" "this" {}
module "zone" {
  source   = "../zone"
  for_each = toset(var.zones)
  vpc_id   = aws_vpc.this.id
}
output "subnets" { value = [for zone in module.zone : zone.id] }`,
  'zone/main.tf': `variable "vpc_id" {}
resource "aws_subnet" "this" {
  vpc_id = var.vpc_id
  private_dns { host_type = "ip" }
}
resource "aws_route" "this" { count = length(aws_subnet.this.routes) }
output "id" { value = aws_subnet.this.id }`,
};
const ROOT = {
  ...NETWORK,
  'main.tf': `module "net" {
  source = "./net"
  count  = 2
  zones  = count.index == 0 ? ["a", "b"] : ["c"]
}
output "subnets" { value = flatten(module.net[*].subnets) }`,
};
const ROUTES = 'module.net.module.zone.aws_subnet.this.routes';
const addresses = (instances: { address: string }[]) => instances.map(({ address }) => address);

@resource('aws_subnet', { blocks: ['privateDns'] })
class Subnet extends Resource<{ vpcId: Input<string>; privateDns?: { hostType: string }[] }> {
  @attribute() accessor id!: Token<string>;
}

describe('a plain root', () => {
  const result = () =>
    simulated(ROOT, {
      given: [
        [ROUTES, []],
        ['module.net[0].module.zone["b"].aws_subnet.this.routes', ['x', 'y']],
        ['module.net[1].aws_vpc.this.id', 'vpc-1'],
      ],
    });

  test('has the instances of nested and repeated modules, with values given by their addresses', () => {
    expect(addresses(result().instances('aws_route'))).toEqual([
      'module.net[0].module.zone["b"].aws_route.this[0]',
      'module.net[0].module.zone["b"].aws_route.this[1]',
    ]);
    expect(result()).toHaveInstances('aws_subnet', [
      { vpc_id: '<module.net[0].aws_vpc.this.id>' },
      { vpc_id: '<module.net[0].aws_vpc.this.id>' },
      { vpc_id: 'vpc-1' },
    ]);
  });

  test.each([
    ['module.net', 7],
    ['module.net[1]', 2],
    ['module.net.module.zone["b"]', 3],
    ['module.net.module.zone.aws_subnet.this', 3],
    ['module.net[0].module.zone["b"].aws_route.this[1]', 1],
    ['module.ne', 0],
    [Resource, 7],
  ])('the selector %s finds %i instances', (selector, size) => {
    expect(result()).toHaveInstances(selector as string, size);
  });

  test('a class finds the blocks of its type, with its own names for their arguments', () => {
    expect(result()).toHaveInstances(Subnet, 1, { vpcId: 'vpc-1', privateDns: [{ hostType: 'ip' }] });
    expect(result()).toHaveInstances(class extends Subnet {}, 0);
  });

  test('takes the matchers of stages, counts and outputs', () => {
    expect(result()).toHaveStages([
      ['module.net.aws_vpc.this', 'module.net.module.zone.aws_subnet.this'],
      ['module.net.module.zone.aws_route.this'],
    ]);
    expect(result()).toDeployInStage('aws_route', 2);
    expect(result()).toHaveCount('module.net.module.zone.aws_route.this', { known: 'apply', value: 2 });
    expect(result()).toHaveCount('module.net', { known: 'synth', value: 2 });
    expect(result()).toHaveOutputs({ subnets: Array(3).fill(expect.stringMatching(/^<module.net\[\d\].*\.id>$/)) });
  });

  test('a missing value is named with the line to add, which then works', () => {
    const message = refusalOf(() => simulated(ROOT));
    expect(message).toMatch(/^zone\/main.tf:6: error: The count of module.net.module.zone.aws_route.this needs/);
    const given = [...message.matchAll(/\['(.*?)', value\]/g)].map(([, address]) => [address!, ['x']] as const);
    expect(simulated(ROOT, { given })).toHaveInstances('aws_route', 3);
  });

  test('forEachSize sizes a collection inside a module', () => {
    const seen: unknown[] = [];
    forEachSize(folderOf(ROOT), (one, sizes) => void seen.push([sizes, one.instances('aws_route').length]));
    expect(seen).toEqual([0, 1, 3].map((size) => [{ [ROUTES]: size }, 3 * size]));
  });

  test('a given output of a module beats the computed one', () => {
    const given = [
      [ROUTES, []],
      ['module.net[1].subnets', ['mine']],
    ] as const;
    expect((simulated(ROOT, { given }).outputs.subnets as string[])[2]).toBe('mine');
  });

  test('sees an edit between two simulations', () => {
    const folder = folderOf({ 'main.tf': 'module "m" { source = "./m" }', 'm/main.tf': 'resource "a_b" "x" {}' });
    expect(addresses(simulateRoot(folder).instances())).toEqual(['module.m.a_b.x']);
    fs.writeFileSync(path.join(folder, 'm/main.tf'), 'resource "a_b" "y" {}');
    expect(addresses(simulateRoot(folder).instances())).toEqual(['module.m.a_b.y']);
  });

  test('takes variables from its own files, then varFiles, then variables', () => {
    const names = ['a', 'b', 'c', 'd'];
    const folder = folderOf({
      'main.tf': names
        .map((name) => `variable "${name}" { default = 0 }\noutput "${name}" { value = var.${name} }`)
        .join('\n'),
      'terraform.tfvars': 'b = 1\nc = 1\nd = 1',
      'prod.tfvars': '\uFEFFc = 2\r\nd = 2\r\n',
    });
    const { outputs } = simulateRoot(folder, { varFiles: [path.join(folder, 'prod.tfvars')], variables: { d: 3 } });
    expect(outputs).toEqual({ a: 0, b: 1, c: 2, d: 3 });
  });

  test.each([
    ['a missing folder', () => simulateRoot('/no/such/folder'), /does not exist/],
    [
      'a missing variable',
      () => simulated('variable "a" {}'),
      /main.tf:1.*var.a has no value[^]*variables: { a: value }/,
    ],
    [
      'an unknown variable',
      () => simulated('variable "a" {}', { variables: { b: 1 } }),
      /var.b, but nothing has that address/,
    ],
    ['a wrong address', () => simulated(ROOT, { given: [['module.net.aws_vpc.x.id', '']] }), /module.net.aws_vpc.this/],
    ['a module that is not installed', () => simulated('module "m" { source = "a/b/c" }'), /main.tf:1.*not installed/],
  ])('refuses %s', (_, call, message) => {
    expect(refusalOf(call)).toMatch(message);
  });
});

describe('a placeholder never decides in silence', () => {
  const guarded = (kind: string) => `resource "a_b" "x" {}
    resource "a_b" "y" {
      lifecycle {
        ${kind} {
          condition     = a_b.x.size > 1
          error_message = "Too small."
        }
      }
    }`;

  test('a precondition that needs one throws', () => {
    expect(refusalOf(() => simulated(guarded('precondition')))).toMatch(
      /main.tf:5.*a_b.x.size[^]*\['a_b.x.size', value\]/,
    );
  });

  test('a postcondition that needs one is a warning', () => {
    expect(simulated(guarded('postcondition')).warnings).toMatchObject([
      { message: expect.stringContaining('a_b.x.size') },
    ]);
  });

  test.each([
    'a_b.x.id == "" ? 0 : 1',
    'a_b.x.id != null ? 1 : 0',
    'length(a_b.x.id)',
    'can(regex("^<", a_b.x.id)) ? 1 : 0',
    'try(a_b.x.rule[0].port, 0)',
    'length(compact([a_b.x.id]))',
    'length(toset([a_b.x.id, a_b.x.arn]))',
    'length([for id in [a_b.x.id] : id if startswith(id, "x")])',
  ])('count = %s', (expression) => {
    const call = () => simulated(`resource "a_b" "x" {}\nresource "a_b" "y" { count = ${expression} }`);
    expect(refusalOf(call)).toMatch(/main.tf:2.*needs a value that was not given: a_b\.x\./);
  });
});

describe('the limits on size hold inside modules', () => {
  test.each([
    ['instances', 'resource "a_b" "x" { count = 1000 }', /m\/main.tf:1.*100,000/],
    [
      'loops',
      'output "o" { value = [for a in range(1000) : [for b in range(1000) : range(a, 1000)]] }',
      /m\/main.tf:1.*,000/,
    ],
  ])('%s', (_, text, message) => {
    const files = { 'main.tf': 'module "m" {\n source = "./m"\n count = 1000\n}', 'm/main.tf': text };
    expect(refusalOf(() => simulated(files))).toMatch(message);
  });
});

describe('a value past a limit is refused with its line', () => {
  const HUGE = 'length(setproduct(range(1000), range(1000), range(1000)))';
  test.each([
    `resource "a_b" "x" { count = ${HUGE} }`,
    `resource "a_b" "x" { for_each = { a = ${HUGE} } }`,
    `resource "a_b" "x" { count = try(${HUGE}, 0) }`,
    `resource "a_b" "x" { size = ${HUGE} }`,
    `resource "a_b" "x" {\n dynamic "d" {\n for_each = [${HUGE}]\n content {}\n }\n}`,
    `module "m" {\n source = "./m"\n count = ${HUGE}\n}`,
  ])('%j', (text) => {
    const refusal = refusalOf(() => simulated({ 'main.tf': text, 'm/main.tf': 'resource "a_b" "y" {}' }));
    expect(refusal).toMatch(/^main.tf:\d: error: .*more than 1,000,000 items/);
  });

  test.each([
    [{ 'main.tf': 'variable "n" { type = number }', 'terraform.tfvars': 'n = "1e999999999"' }, 'terraform.tfvars'],
    [{ 'main.tf': 'variable "n" { type = object({ a = optional(number, "1e999999999") }) }' }, 'main.tf'],
  ])('%j', (files, place) => {
    expect(refusalOf(() => simulated(files))).toMatch(new RegExp(`^${place}:1: error: .*10000 digits`));
  });
});

describe('the modules of a stack', () => {
  beforeAll(() => void (process.env[PROJECT_VARIABLE] = folderOf(NETWORK)));
  afterAll(() => Reflect.deleteProperty(process.env, PROJECT_VARIABLE));

  function build(id = 'net', options = {}) {
    const stack = new Stack(new App(), 'main');
    const net = new Module(stack, id, { source: './net', inputs: { zones: ['a', 'b'] } }, options);
    const subnets = net.output<string[]>('subnets');
    count(stack, 'per', subnets.length, (scope, at) => new Subnet(scope, 'extra', { vpcId: subnets.at(at) }));
    new Output(stack, 'subnets', { value: subnets });
    return { stack, net, given: [[ROUTES.replace('net', id), []]] as const };
  }

  test('are one instance each without the option', () => {
    const { stack, net } = build();
    const result = simulate(stack, { given: [[net.output('subnets'), ['s', 't']]] });
    expect(addresses(result.instances())).toEqual(['module.net', 'aws_subnet.per_extra[0]', 'aws_subnet.per_extra[1]']);
    expect(refusalOf(() => simulate(stack, { given: [[ROUTES, []]] }))).toContain('{ modules: true }');
  });

  test('are expanded with it, and their outputs computed', () => {
    const { stack, net, given } = build();
    const id = ['module.net.module.zone.aws_subnet.this.id', ({ address }: any) => address.match(/"(.)"/)[1]] as const;
    const result = simulate(stack, { modules: true, given: [...given, id] });
    expect(result.outputs).toEqual({ subnets: ['a', 'b'] });
    expect(result).toHaveInstances(Subnet, [expect.anything(), expect.anything(), { vpcId: 'a' }, { vpcId: 'b' }]);
    expect(result).toHaveInstances(net, 4);
  });

  test('are guarded, also when the call is moved', () => {
    const simulationOf = ({ stack, given }: ReturnType<typeof build>) => simulate(stack, { modules: true, given });
    const saved = addressesOf(simulationOf(build()));
    expect(saved).toContain('main:module.net.module.zone["a"].aws_subnet.this');
    expect(simulationOf(build('core', { movedFrom: 'module.net' }))).toKeepAddresses(saved);
    expect(simulationOf(build('core'))).not.toKeepAddresses(saved);
    expect(refusalOf(() => assertKeepsAddresses(build().stack, saved))).toContain('{ modules: true }');
  });
});

describe('the refactoring guard on HCL', () => {
  const block = (name: string, body = '') => `resource "a_b" "${name}" { ${body} }\n`;
  const moved = (from: string, to: string) => `moved {\n from = ${from}\n to = ${to}\n}\n`;
  const call = (name: string, body = '') => `module "${name}" {\n source = "./m"\n ${body}\n}\n`;
  const removed = (destroy: boolean) => `removed {\n from = a_b.x\n lifecycle { destroy = ${destroy} }\n}`;
  const inModule = (main: string, inner = block('x')) => ({ 'main.tf': main, 'm/main.tf': inner });

  test.each([
    [true, block('x'), block('y') + moved('a_b.x', 'a_b.y')],
    [true, block('x'), block('z') + moved('a_b.y', 'a_b.z') + moved('a_b.x', 'a_b.y')],
    [true, block('x'), block('x', 'count = 1')],
    [true, block('x', 'count = 1'), block('x')],
    [true, block('x', 'count = 1'), block('x', 'for_each = { a = 1 }') + moved('a_b.x[0]', 'a_b.x["a"]')],
    [true, block('x'), removed(false)],
    [true, block('x'), inModule(call('m') + moved('a_b.x', 'module.m.a_b.x'))],
    [
      true,
      inModule(call('m', 'count = 2')),
      inModule(call('n', 'count = 2') + moved('module.m', 'module.n'), block('y') + moved('a_b.x', 'a_b.y')),
    ],
    [true, inModule(call('m')), inModule(call('m', 'count = 1') + moved('module.m', 'module.m[0]'))],
    [false, block('x'), block('y')],
    [false, block('x'), removed(true)],
    [false, block('x', 'count = 2'), block('x')],
    [false, block('x') + block('y'), block('y') + moved('a_b.x', 'a_b.y')],
    [false, inModule(call('m')), inModule(call('m', 'count = 1'))],
  ])('keeps every address: %s, from %j to %j', (keeps, before, after) => {
    const saved = addressesOf(simulated(before));
    (keeps ? expect(simulated(after)) : expect(simulated(after)).not).toKeepAddresses(saved);
  });

  test('takes an address as the engine spells it', () => {
    const withKeys = (keys: string) => simulated({ 'main.tf': `resource "a_b" "x" { for_each = toset([${keys}]) }` });
    const address = 'a_b.x["मुंबई"]';
    expect(withKeys('"मुंबई"')).toKeepAddresses([`root:${address}`]);
    expect(withKeys('')).not.toKeepAddresses(withKeys('"मुंबई"'));
    expect(withKeys('')).toKeepAddresses(withKeys('"मुंबई"'), { allowRemoved: [address] });
  });

  test('says what would be destroyed, and takes allowRemoved', () => {
    const [before, after] = [simulated(block('x')), simulated(block('y'))];
    expect(refusalOf(() => assertKeepsAddresses(after, before))).toMatch(
      /a_b.x would be destroyed.*a_b.y[^]*moved block/,
    );
    expect(after).toKeepAddresses(before, { allowRemoved: ['a_b.x'] });
  });
});
