import { Construct, count, Fn, forEach, Provider, RawDataSource, RawResource, Stack, TerraformData } from 'stagecraft';
import { raw, token, Variable, when } from 'stagecraft';
import type { Input, Token } from 'stagecraft';
import { synthesize } from '../support/apps';

const item = (scope: Construct) => new TerraformData<string>(scope, 'x');

function world(stack: Stack) {
  const [a, b] = ['a', 'b'].map((id) => new TerraformData<string>(stack, id)) as [
    TerraformData<string>,
    TerraformData<string>,
  ];
  const zone = new RawResource(stack, 'zone', 'aws_route53_zone');
  const names = new Variable(stack, 'names', { type: 'list(string)' }).value;
  const n = new Variable(stack, 'n', { type: 'number' }).value;
  const lookup = (args = {}, options = {}) =>
    new RawDataSource(stack, 'd', 'aws_subnets', args, options).attr<string[]>('ids');
  return { stack, a, b, zone, servers: zone.attr<string[]>('name_servers'), names, n, lookup };
}

type Case = [title: string, n: (given: ReturnType<typeof world>) => Input<number>, expected: object];
const SERVERS = ['aws_route53_zone.zone.name_servers'];

describe('the class of a count', () => {
  const cases: Case[] = [
    ['a constant', () => 3, { known: 'synth', value: 3, waitsFor: [] }],
    ['a list of late ids', ({ a, b }) => token([a.id, b.id]).length, { known: 'synth', value: 2 }],
    ['the keys of a map of late ids', ({ a, b }) => Fn.keys({ a: a.id, b: b.id }).length, { known: 'synth', value: 2 }],
    [
      'a mapped list',
      ({ a, b }) => token([a.id, b.id]).map((id) => id.toUpperCase()).length,
      { known: 'synth', value: 2 },
    ],
    [
      'a filtered list',
      ({ a, b }) => token([a.id, b.id]).filter((id) => id.equals('x')).length,
      { known: 'apply', min: 0, max: 2 },
    ],
    ['compact', ({ a, b }) => Fn.compact([a.id, b.id, 'c']).length, { known: 'apply', min: 1, max: 3 }],
    ['distinct', ({ a, b }) => Fn.distinct([a.id, b.id]).length, { known: 'apply', min: 1, max: 2 }],
    ['a set of late ids', ({ a, b }) => Fn.toset([a.id, b.id]).length, { known: 'apply', min: 1, max: 2 }],
    ['split of join', ({ a, b }) => token([a.id, b.id]).join(',').split(',').length, { known: 'apply', min: 2 }],
    [
      'the same with a claim',
      ({ a, b }) => token([a.id, b.id]).assume({ excludes: ',' }).join(',').split(',').length,
      { known: 'synth', value: 2 },
    ],
    [
      'the same for 200 ids',
      ({ a }) =>
        token(Array.from({ length: 200 }, () => a.id.assume({ excludes: ',' })))
          .join(',')
          .split(',').length,
      { known: 'synth', value: 200 },
    ],
    [
      'the same for as many as a variable says',
      ({ a, names }) =>
        names
          .map(() => a.id.assume({ excludes: ',' }))
          .join(',')
          .split(',').length,
      { known: 'plan' },
    ],
    ['a late list', ({ servers }) => servers.length, { known: 'apply', waitsFor: SERVERS }],
    ['a late list with a claim', ({ servers }) => servers.assume({ length: 4 }).length, { known: 'synth', value: 4 }],
    [
      'a claim and a variable',
      ({ servers, n }) => servers.assume({ length: 4 }).length.plus(n),
      { known: 'plan', waitsFor: ['var.n'] },
    ],
    [
      'a claimed list joined to a variable',
      ({ servers, names }) => servers.assume({ length: 4 }).concat(names).length,
      { known: 'plan', min: 4 },
    ],
    ['a length that try() may replace', ({ servers }) => Fn.try(token([servers.at(9)]).length, 0), { known: 'plan' }],
    [
      'an attribute named as an argument',
      ({ stack }) => new TerraformData(stack, 'p', { input: [1, 2] }).output.length,
      { known: 'apply' },
    ],
    ['a variable', ({ n }) => n, { known: 'plan', waitsFor: ['var.n'] }],
    ['late values in a list as long as a variable', ({ a, names }) => names.map(() => a.id).length, { known: 'plan' }],
    [
      'the known field of partly late objects',
      ({ a, names }) => names.map((name) => ({ name, id: a.id })).filter((one) => one.get('name').equals('x')).length,
      { known: 'plan' },
    ],
    [
      'their late field',
      ({ a, names }) => names.map((name) => ({ name, id: a.id })).filter((one) => one.get('id').equals('x')).length,
      { known: 'apply', waitsFor: ['terraform_data.a.id'] },
    ],
    [
      'flattened objects',
      ({ a, names }) => Fn.flatten(names.map(() => names.map((name) => ({ name, id: a.output })))).length,
      { known: 'plan' },
    ],
    [
      'flattened attributes, which may be lists',
      ({ a, names }) => Fn.flatten(names.map(() => a.output)).length,
      { known: 'apply' },
    ],
    ['a data source', ({ lookup }) => lookup().length, { known: 'plan', waitsFor: ['data.aws_subnets.d.ids'] }],
    [
      'a data source that reads a resource',
      ({ a, lookup }) => lookup({ vpc: a.id }).length,
      { known: 'apply', waitsFor: ['terraform_data.a.id'] },
    ],
    [
      'a data source that only names one',
      ({ a, lookup }) => lookup({ n: token([a.id]).length }).length,
      { known: 'apply' },
    ],
    [
      'a data source that depends on one',
      ({ a, lookup }) => lookup({}, { dependsOn: [a] }).length,
      { known: 'apply', waitsFor: ['terraform_data.a'] },
    ],
    [
      'a data source whose provider reads one',
      ({ stack, a, lookup }) => (new Provider(stack, 'aws', { config: { region: a.output } }), lookup().length),
      { known: 'apply' },
    ],
    ['a file', () => Fn.file('hosts').split('\n').length, { known: 'plan' }],
    ['a raw expression', () => raw<number>('length(terraform.workspace)'), { known: 'plan' }],
    [
      'a raw expression over a late value',
      ({ servers }) => raw<number>`length(${servers})`,
      { known: 'apply', waitsFor: SERVERS },
    ],
    ['a time that does not matter', () => token([Fn.timestamp()]).length, { known: 'synth', value: 1 }],
  ];
  test.each(cases)('%s', (_, n, expected) => {
    const result = synthesize((stack) => count(stack, 'c', n(world(stack)), item));
    expect(result.count('main/c')).toMatchObject(expected);
    expect(result.stages()).toHaveLength(result.count('main/c').known === 'apply' ? 2 : 1);
  });
});

describe('passes', () => {
  const chain = (scopes: Construct[]) =>
    scopes.reduce<Token<number>>((n, scope) => count(scope, 'c', n.plus(1), item).length, token(0));

  test.each(['forwards', 'backwards'])(
    'a count is settled one pass after the one that it reads, declared %s',
    (direction) => {
      const result = synthesize((stack) => {
        const scopes = ['a', 'b', 'c'].map((id) => new Construct(stack, id));
        chain(direction === 'forwards' ? scopes : scopes.reverse());
      });
      const settled = result.stack().counts.map(({ pass, value }) => [pass, value]);
      expect(direction === 'forwards' ? settled : settled.reverse()).toEqual([
        [1, 1],
        [2, 2],
        [3, 3],
      ]);
    },
  );

  test('10,000 counts, each reading the last, settle', () => {
    const result = synthesize((stack) => {
      let n: Input<number> = 1;
      for (let i = 0; i < 10_000; i++) n = count(stack, `c${i}`, n, item).length;
    });
    expect(result.count('main/c9999')).toMatchObject({ known: 'synth', value: 1, pass: 10_000 });
  });

  test('in a chain of stages each count names only the resource before it, so the manifest stays linear', () => {
    const result = synthesize((stack) => {
      let names = world(stack).servers;
      for (let i = 0; i < 30; i++) {
        const made = count(
          stack,
          `c${i}`,
          names.length,
          (scope, at) => new TerraformData(scope, 'x', { input: names.at(at) }),
        );
        names = made.map(({ output }) => output).distinct();
      }
    });
    expect(result.stack().stages).toHaveLength(31);
    expect(result.count('main/c0').waitsFor).toEqual(SERVERS);
    expect(result.count('main/c29')).toMatchObject({
      waitsFor: ['terraform_data.c28_x.output'],
      follows: ['main/c28'],
    });
  });

  test('an inner count follows the late counts that it or its parent is made from, but not its parent', () => {
    const result = synthesize((stack) => {
      const first = count(stack, 'first', world(stack).servers.length, item);
      count(stack, 'outer', first.length, (scope) =>
        count(scope, 'inner', item(scope).output.length.plus(first.length), item),
      );
    });
    expect(result.stack().counts.map(({ follows }) => follows)).toEqual([undefined, ['main/first'], ['main/first']]);
  });

  test('a count still names what it reads itself, and what decides a repeat whose resources it does not wait for', () => {
    const result = synthesize((stack) => {
      const { servers, a } = world(stack);
      const first = count(stack, 'first', servers.length, item);
      const distinct = first.map(({ output }) => output).distinct().length;
      count(stack, 'both', distinct.plus(servers.length), item);
      count(stack, 'length', first.length.plus(a.output.length), item);
    });
    expect(result.count('main/both').waitsFor).toEqual(['terraform_data.first_x.output', ...SERVERS]);
    expect(result.count('main/length').waitsFor).toEqual([...SERVERS, 'terraform_data.a.output']);
  });

  test('a nested count is the sum over the instances around it', () => {
    const result = synthesize((stack) => {
      const { servers } = world(stack);
      forEach(stack, 'f', { a: 1, b: 3 }, (scope, n) => {
        count(scope, 'proved', n, item);
        count(scope, 'late', servers.length, item, { max: 5 });
      });
      when(stack, 'off', false, (scope) => count(scope, 'late', servers.length, item));
    });
    expect(result.count('main/f/proved')).toMatchObject({ known: 'synth', value: 4, pass: 2 });
    expect(result.count('main/f/late')).toMatchObject({ known: 'apply', min: 0, max: 10 });
    expect(result.count('main/off/late')).toMatchObject({ known: 'synth', value: 0 });
    expect(result.count('main/f').resources).toEqual(['terraform_data.f_proved_x', 'terraform_data.f_late_x']);
  });
});

describe('stages', () => {
  const late = (scope: Construct, id: string, from: { output: Token<string> }) =>
    count(scope, id, from.output.length, item);

  test('an early one holds only what a count waits for, and what that needs', () => {
    const result = synthesize((stack) => {
      const base = new TerraformData(stack, 'base');
      new TerraformData(stack, 'bystander', { input: base.id });
      late(stack, 'c', new TerraformData(stack, 'producer', { input: base.id }));
    });
    expect(result.stages()).toEqual([
      ['terraform_data.base', 'terraform_data.producer'],
      ['terraform_data.bystander', 'terraform_data.c_x'],
    ]);
  });

  test('chains side by side share stages, and a need of a later one waits for it', () => {
    const result = synthesize((stack) => {
      const { a, b } = world(stack);
      const helper = new TerraformData(stack, 'helper');
      const first = count(
        stack,
        'first',
        a.output.length,
        (scope) => new TerraformData(scope, 'x', { input: helper.id }),
      );
      count(stack, 'second', first.map((x) => x.output).distinct().length, item);
      late(stack, 'short', b);
    });
    expect(result.stages()).toEqual([
      ['terraform_data.a', 'terraform_data.b'],
      ['terraform_data.helper', 'terraform_data.first_x'],
      ['aws_route53_zone.zone', 'terraform_data.second_x', 'terraform_data.short_x'],
    ]);
  });

  test('the length of a late repeat costs no further stage, as a count or as an argument', () => {
    const result = synthesize((stack) => {
      const first = late(stack, 'first', world(stack).a);
      count(stack, 'same', first.map((x) => x.id).length, item);
      late(stack, 'other', new TerraformData(stack, 'reader', { input: `${first.length}` }));
    });
    expect(result.stages()).toHaveLength(2);
  });

  test('a late repeat that builds nothing costs none', () => {
    expect(synthesize((stack) => count(stack, 'c', world(stack).servers.length, () => 1)).stages()).toHaveLength(1);
  });

  test('a provider that waits, and a late importId, each make one', () => {
    const result = synthesize((stack) => {
      const cluster = new RawResource(stack, 'cluster', 'aws_eks_cluster');
      new Provider(stack, 'kubernetes', { waitFor: [cluster] });
      const namespace = new RawResource(stack, 'ns', 'kubernetes_namespace');
      new TerraformData(stack, 'adopted', {}, { importId: namespace.attr<string>('id') });
    });
    expect(result.stages()).toEqual([
      ['aws_eks_cluster.cluster'],
      ['kubernetes_namespace.ns'],
      ['terraform_data.adopted'],
    ]);
    expect(result.stack().gates).toMatchObject([
      { kind: 'provider', resources: ['kubernetes_namespace.ns'], waitsFor: ['aws_eks_cluster.cluster'] },
      { kind: 'import', resources: ['terraform_data.adopted'], waitsFor: ['kubernetes_namespace.ns.id'] },
    ]);
  });

  test('an empty stack has one', () => {
    expect(synthesize(() => undefined).stages()).toEqual([[]]);
  });
});

describe('stacks', () => {
  test('come in deployment order, and a count on another is upstream unless it is proved', () => {
    const result = synthesize((main, app) => {
      const network = new Stack(app, 'network');
      const { servers, a, b } = world(network);
      count(main, 'late', servers.length, item);
      count(main, 'proved', token([a.id, b.id]).length, item);
      count(main, 'both', servers.length.plus(new TerraformData<number>(main, 'own').output), item);
      network.addDependency(new Stack(app, 'base'));
    });
    expect(result.manifest.stacks.map(({ name, dependsOn }) => [name, dependsOn])).toEqual([
      ['base', []],
      ['network', ['base']],
      ['main', ['network']],
    ]);
    expect(result.count('main/late')).toMatchObject({ known: 'upstream', waitsFor: [`network:${SERVERS[0]}`] });
    expect(result.count('main/proved')).toMatchObject({ known: 'synth', value: 2 });
    expect(result.count('main/both')).toMatchObject({ known: 'apply', waitsFor: ['terraform_data.own.output'] });
  });
});

test('a chain of 100,000 resources synthesizes', () => {
  const result = synthesize((stack) => {
    let last = new TerraformData<unknown>(stack, 'r0');
    for (let i = 1; i < 100_000; i++) last = new TerraformData<unknown>(stack, `r${i}`, { input: last.id });
    count(stack, 'c', last.id.length, item);
  });
  expect(result.stages().map((resources) => resources.length)).toEqual([100_000, 1]);
});
