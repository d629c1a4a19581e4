import path from 'node:path';
import vm from 'node:vm';
import { App, Aspects, attribute, blockOf, Construct, count, DataSource, dataSource, Output } from 'stagecraft';
import { RawResource, Resource, resource, Stack, Tags, TerraformData, Variable } from 'stagecraft';
import type { Input, Token } from 'stagecraft';
import { toIdentifier, toProviderName } from '../../lib/address/names';
import { synthesize } from '../support/apps';

@resource('aws_vpc')
class Vpc extends Resource<{
  ipv6CidrBlock?: Input<string>;
  nodeAttribute?: string;
  tags?: Input<Record<string, string>>;
}> {
  @attribute() readonly ipv6CidrBlock!: Token<string>;
  @attribute() readonly nodeAttribute!: Token<string>;
  @attribute({ name: 'ARN', sensitive: true }) readonly arn!: Token<string>;
  @attribute() readonly tags!: Token<Record<string, string>>;
}

@dataSource('aws_region')
class Region extends DataSource<object> {
  @attribute() readonly name!: Token<string>;
}

const withoutSource = ({ '//': _, ...body }: Record<string, unknown>) => body;

test.each([
  ['ipv6CidrBlock', 'ipv6_cidr_block'],
  ['s3Bucket', 's3_bucket'],
  ['already_snake', 'already_snake'],
  ['nodeAttribute', 'node'],
  ['toStringAttribute', 'to_string'],
  ['customAttribute', 'custom_attribute'],
])('the argument %s is %s', (name, expected) => expect(toProviderName(name)).toBe(expected));

test.each([
  ['ns/record', 'ns_record'],
  ['eu-west-1', 'eu-west-1'],
  ['example.com/a b', 'example_com_a_b'],
  ['1st', '_1st'],
  ['-x', '_-x'],
  ['сеть/東京', 'сеть_東京'],
  ['a\u1AC7😀', 'a__'],
  ['cafe\u0301', 'café'],
])('the path %s is named %s', (path, expected) => expect(toIdentifier(path)).toBe(expected));

test('a class maps its names both ways, and never the keys of a map', () => {
  const { resource, output } = synthesize((stack) => {
    const vpc = new Vpc(stack, 'vpc', { ipv6CidrBlock: 'x', nodeAttribute: 'n', tags: { CostCenter: 'a' } });
    new RawResource(stack, 'raw', 'x_y', { camelCase: vpc.attr('mainRouteTableId') });
    new Output(stack, 'names', { value: vpc.ipv6CidrBlock });
    new Output(stack, 'member', { value: vpc.nodeAttribute });
    new Output(stack, 'secret', { value: vpc.arn });
    new Output(stack, 'data', { value: new Region(stack, 'here').name });
  }).json();
  expect(withoutSource(resource.aws_vpc.vpc)).toEqual({ ipv6_cidr_block: 'x', node: 'n', tags: { CostCenter: 'a' } });
  expect(resource.x_y.raw.camelCase).toBe('${aws_vpc.vpc.main_route_table_id}');
  expect(Object.values<Record<string, unknown>>(output).map(withoutSource)).toEqual([
    { value: '${aws_vpc.vpc.ipv6_cidr_block}' },
    { value: '${aws_vpc.vpc.node}' },
    { value: '${aws_vpc.vpc.ARN}', sensitive: true },
    { value: '${data.aws_region.here.name}' },
  ]);
});

test('arguments are read when the resource is made, so a reused object is safe', () => {
  const { resource } = synthesize((stack) => {
    const input = { name: 'a' };
    new TerraformData(stack, 'a', { input });
    input.name = 'b';
  }).json();
  expect(resource.terraform_data.a.input).toEqual({ name: 'a' });
});

test('a dependency of a construct reaches every block in it, and names every block of its target', () => {
  const { resource } = synthesize((stack) => {
    const first = count(stack, 'first', 2, (scope) => [new TerraformData(scope, 'a'), new TerraformData(scope, 'b')]);
    const group = new Construct(stack, 'group');
    new TerraformData(new Construct(group, 'deep'), 'x');
    group.node.addDependency(first);
  }).json();
  expect(resource.terraform_data.group_deep_x.depends_on).toEqual(['terraform_data.first_a', 'terraform_data.first_b']);
});

describe('aspects', () => {
  test('tags go to what can take them: its own win, then the nearest scope', () => {
    const { resource } = synthesize((stack, app) => {
      const inner = new Construct(stack, 'inner');
      new Vpc(inner, 'own', { tags: { team: 'own' } });
      count(inner, 'c', 2, (scope) => new Vpc(scope, 'bare'));
      new Vpc(stack, 'late', { tags: new Variable(stack, 'tags', { type: 'map(string)' }).value });
      new TerraformData(stack, 'untaggable');
      Aspects.of(inner).add(new Tags({ team: 'inner' }));
      Aspects.of(app).add(new Tags({ team: 'outer', env: 'prod' }));
    }).json();
    expect(resource.aws_vpc.inner_own.tags).toEqual({ team: 'own', env: 'prod' });
    expect(resource.aws_vpc.inner_c_bare.tags).toEqual({ team: 'inner', env: 'prod' });
    expect(resource.aws_vpc.late.tags).toBe('${merge({"team" = "outer", "env" = "prod"}, var.tags)}');
    expect(withoutSource(resource.terraform_data.untaggable)).toEqual({});
  });

  test('one meets each construct once, those that an aspect adds too', () => {
    const met: string[] = [];
    const result = synthesize((stack) => {
      new Vpc(stack, 'vpc');
      Aspects.of(stack).add({ visit: (construct) => void met.push(construct.node.id) });
      Aspects.of(stack).add({
        visit(construct) {
          if (blockOf(construct)?.type === 'aws_vpc')
            new TerraformData(stack, 'log', { input: blockOf(construct)!.address });
        },
      });
    });
    expect(met).toEqual(['main', 'vpc', 'log']);
    expect(result.json().resource.terraform_data.log.input).toBe('aws_vpc.vpc');
  });
});

test('context and the stack are found from any construct', () => {
  const stack = new Stack(new App({ context: { size: 3 } }), 'main');
  count(stack, 'c', 1, (scope) => {
    expect(scope.node.tryGetContext('size')).toBe(3);
    expect(Stack.of(scope)).toBe(stack);
  });
});

test('the default state is beside cdk.json, also for a local backend with no path', () => {
  const result = synthesize((_, app) => new Stack(app, 'other', { backend: { type: 'local' } }));
  expect(result.json().terraform.backend.local.path).toBe('../../../terraform.main.tfstate');
  expect(result.json('other').terraform.backend.local.path).toBe('../../../terraform.other.tfstate');
});

describe('a second copy of the package', () => {
  let other: typeof import('stagecraft');
  beforeAll(() => jest.isolateModules(() => (other = jest.requireActual('../../lib'))));

  test.each<[string, (stack: Stack) => unknown]>([
    ['a stack', (stack) => new other.Stack(stack.node.scope!, 'second')],
    ['a resource', (stack) => new other.TerraformData(stack, 'r')],
    ['a repeat', (stack) => other.count(stack, 'c', 1, () => undefined)],
    ['an aspect', (stack) => other.Aspects.of(stack).add({ visit: () => undefined })],
  ])('cannot add %s, which would be left out', (_, build) => {
    expect(() => synthesize(build)).toThrow(/Two copies of stagecraft[^]*npm dedupe/);
  });
});

describe('the line of a resource', () => {
  const linesOf = (build: Parameters<typeof synthesize>[0]) =>
    Object.values<any>(synthesize(build).json().resource.terraform_data).map((block) =>
      Number(block['//'].split(':')[1]),
    );

  test('is its own in a loop that makes several', () => {
    const [first, ...rest] = linesOf((stack) => {
      for (const id of ['a', 'b']) {
        new TerraformData(stack, `${id}1`);
        new TerraformData(stack, `${id}2`);
      }
    });
    expect(rest).toEqual([first! + 1, first, first! + 1]);
  });

  test("is that of each caller where a library's one line makes it", () => {
    const library = '(Type, scope, id) => new Type(scope, id)';
    const make = vm.runInThisContext(library, { filename: path.resolve('node_modules/library/index.js') });
    const [first, second] = linesOf((stack) => {
      make(TerraformData, stack, 'a');
      make(TerraformData, stack, 'b');
    });
    expect(second).toBe(first! + 1);
  });

  test('leaves stack traces as they were, even if the stack overflows', () => {
    const before = [Error.stackTraceLimit, Error.prepareStackTrace];
    const endless = (stack: Stack, depth: number): number => {
      new TerraformData(stack, `r${depth}`);
      return endless(stack, depth + 1) + 1;
    };
    expect(() => synthesize((stack) => endless(stack, 0))).toThrow(/call stack size/);
    expect([Error.stackTraceLimit, Error.prepareStackTrace]).toEqual(before);
  });
});
