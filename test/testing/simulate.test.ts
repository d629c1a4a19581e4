import { App, attribute, count, Fn, forEach, Output, RawDataSource, RemoteState, Resource, resource } from 'stagecraft';
import { self, Stack, TerraformData, token, Variable, when } from 'stagecraft';
import type { Input, Token } from 'stagecraft';
import { simulate } from '../../lib/testing/simulate';
import { forEachSize } from '../../lib/testing/sizes';

@resource('aws_route53_zone', { blocks: ['vpc'] })
class Zone extends Resource<{ name?: Input<string> }> {
  @attribute() readonly id!: Token<string>;
  @attribute() readonly nameServers!: Token<string[]>;
  @attribute() readonly vpc!: Token<{ vpcId: string; subnets: string[] }[]>;
}

@resource('dns_record')
class DnsRecord extends Resource<{ recordValue: Input<unknown> }> {
  @attribute() readonly id!: Token<string>;
  @attribute() readonly aliases!: Token<string[]>;
}

function dns(claim?: { length: number }, max?: number) {
  const stack = new Stack(new App(), 'dns');
  const zone = new Zone(stack, 'zone', { name: 'example.com' });
  const servers = claim ? zone.nameServers.assume(claim) : zone.nameServers;
  let record!: DnsRecord;
  const records = count(
    stack,
    'ns',
    servers.length,
    (scope, i) => (record = new DnsRecord(scope, 'record', { recordValue: servers.at(i) })),
    { max },
  );
  const ids = records.map((one) => one.id);
  new Output(stack, 'ids', { value: ids });
  return { stack, zone, record, records, ids };
}

const valuesOf = (simulation: ReturnType<typeof simulate>) =>
  simulation.instances(DnsRecord).map((one) => one.args.recordValue);

describe('simulate', () => {
  test('gives every instance of a late count, and a placeholder for what was not given', () => {
    const { stack, zone, records } = dns();
    const simulation = simulate(stack, { given: [[zone.nameServers, ['a', 'b']]] });
    expect(simulation.instances(DnsRecord)).toEqual(
      ['a', 'b'].map((recordValue, key) => ({
        stack: 'dns',
        address: `dns_record.ns_record[${key}]`,
        type: 'dns_record',
        key,
        stage: 2,
        args: { recordValue },
      })),
    );
    expect(simulation.outputs).toEqual({ ids: ['<dns_record.ns_record[0].id>', '<dns_record.ns_record[1].id>'] });
    expect(simulation.instances('aws_route53_zone')).toMatchObject([{ stage: 1, args: { name: 'example.com' } }]);
    expect(simulation.instances(records)).toHaveLength(2);
    expect(simulation.valueOf(records.length)).toBe(2);
  });

  test('takes a value for all instances, for one, from a function, by address, or as a list', () => {
    const { stack, zone, record, ids } = dns();
    const idsWith = (...given: any[]) =>
      simulate(stack, { given: [[zone.nameServers, ['a', 'b']], ...given] }).outputs.ids;
    expect(idsWith([record.id, 'one', { instance: 1 }], [record.id, 'all'])).toEqual(['all', 'one']);
    expect(idsWith([record.id, (instance: any) => `id-${instance.args.recordValue}`])).toEqual(['id-a', 'id-b']);
    expect(idsWith(['dns_record.ns_record[0].id', 'first'])).toEqual(['first', '<dns_record.ns_record[1].id>']);
    expect(idsWith([ids, ['x', 'y']])).toEqual(['x', 'y']);
  });

  test('shows where each placeholder comes from', () => {
    const stack = new Stack(new App(), 'main');
    const zone = new Zone(stack, 'zone');
    const on = new Variable(stack, 'on', { type: 'bool', default: true }).value;
    const recordValue = [
      `arn:${zone.id}/*`,
      zone.id.toUpperCase(),
      zone.nameServers.at(1),
      zone.vpc.at(0).get('vpcId'),
      on.ifElse(1, zone.attr<number>('ttl')),
      Fn.tolist([zone.id]),
      Fn.timestamp(),
    ];
    new DnsRecord(
      stack,
      'r',
      { recordValue },
      { provisioners: [{ type: 'local-exec', command: `echo ${self('id')}` }] },
    );
    const simulation = simulate(stack);
    expect(valuesOf(simulation)).toEqual([
      [
        'arn:<aws_route53_zone.zone.id>/*',
        '<upper(aws_route53_zone.zone.id)>',
        '<aws_route53_zone.zone.name_servers[1]>',
        '<aws_route53_zone.zone.vpc[0].vpc_id>',
        1,
        ['<aws_route53_zone.zone.id>'],
        '<timestamp()>',
      ],
    ]);
    expect(simulation.instances(DnsRecord)[0]!.provisioners).toEqual([
      { type: 'local-exec', command: 'echo <self.id>' },
    ]);
  });

  test('says exactly which value a count needs, and what it says works', () => {
    const { stack, zone, records } = dns();
    expect(() => simulate(stack)).toThrow(
      /simulate\.test\.ts:\d+: .*"dns\/ns" needs.*\n.*given: \[\['aws_route53_zone\.zone\.name_servers', value\]\]/,
    );
    forEach(stack, 'alias', records.map((one) => one.aliases.map((name) => ({ name, id: zone.id }))).flat(), () => 1, {
      key: (one) => one.get('name'),
    });
    const given = [
      ['aws_route53_zone.zone.name_servers', ['a', 'b']],
      ['dns_record.ns_record[0].aliases', ['x']],
    ] as const;
    expect(() => simulate(stack, { given })).toThrow(/not given: dns_record\.ns_record\[1\]\.aliases\./);
  });

  test('takes variables, data sources, parts of remote state and stand-ins for functions', () => {
    const stack = new Stack(new App(), 'main');
    const n = new Variable(stack, 'n', {
      type: 'number',
      validations: (value) => [{ condition: value.atMost(5), message: 'Too many.' }],
    }).value;
    const zones = new RawDataSource(stack, 'zones', 'aws_zones').attr<string[]>('names');
    const state = new RemoteState<{ a: string[]; b: string }>(stack, 'state', { backend: { type: 'local' } });
    const lines = Fn.file('hosts').split('\n');
    count(
      stack,
      'c',
      n.plus(zones.length).plus(state.get('a').length).plus(lines.length),
      (scope) => new DnsRecord(scope, 'r', { recordValue: state.get('b') }),
    );
    const given = [
      [zones, ['z']],
      [state.get('a'), ['a']],
    ] as const;
    const functions = { file: (path: string) => `${path}\nsecond` };
    expect(valuesOf(simulate(stack, { given, functions, variables: { n: '1' } }))).toEqual(
      Array(5).fill('<data.terraform_remote_state.state.outputs.b>'),
    );
    expect(() => simulate(stack, { given, variables: { n: 1 } })).toThrow(/functions: \{ file:/);
    expect(() => simulate(stack, { given, functions, variables: { n: 6 } })).toThrow(/Too many\./);
    expect(() => simulate(stack, { given, functions, variables: { n: 'x' } })).toThrow(/var\.n does not fit/);
    expect(() => simulate(stack, { variables: { m: 1 } })).toThrow(/var\.m, but nothing has that address.*\n.*var\.n/);
  });

  test('does not run a call that is replaced, though the real one would fail', () => {
    const stack = new Stack(new App(), 'main');
    const decoded = Fn.yamldecode('a: !Ref b');
    count(stack, 'n', Fn.length(decoded), (scope) => new TerraformData(scope, 'x', {}));
    expect(simulate(stack, { functions: { yamldecode: () => [1, 2] } }).instances()).toHaveLength(2);
    expect(simulate(stack, { given: [[decoded, [1]]] }).instances()).toHaveLength(1);
    expect(() => simulate(stack)).toThrow(/yamldecode/);
  });

  test('evaluates across stacks', () => {
    const { stack, zone, ids } = dns();
    const app = stack.node.root as App;
    const reader = new Stack(app, 'reader');
    count(reader, 'c', ids.length, (scope, i) => new DnsRecord(scope, 'r', { recordValue: ids.at(i) }));
    const given = [[zone.nameServers, ['a']]] as const;
    expect(valuesOf(simulate(reader, { given }))).toEqual(['<dns:dns_record.ns_record[0].id>']);
    expect(() => simulate(reader)).toThrow(/'dns:aws_route53_zone\.zone\.name_servers'/);
    const whole = simulate(app, { given });
    expect(whole.instances(DnsRecord).map((one) => one.stack)).toEqual(['dns', 'reader']);
    expect(whole.stack('dns').outputs).toEqual(whole.outputs.dns);
  });

  test('checks assume and max', () => {
    const claimed = dns({ length: 2 });
    expect(valuesOf(simulate(claimed.stack))).toEqual(
      [0, 1].map((at) => `<aws_route53_zone.zone.name_servers[${at}]>`),
    );
    expect(() => simulate(claimed.stack, { given: [[claimed.zone.nameServers, []]] })).toThrow(
      /assume\(\) is false: the length is 0, not 2/,
    );
    const limited = dns(undefined, 1);
    expect(() => simulate(limited.stack, { given: [[limited.zone.nameServers, ['a', 'b']]] })).toThrow(
      /2 instances, and its max is 1/,
    );
  });

  test('reads nested blocks by their camelCase names, and nested instances by their keys', () => {
    const stack = new Stack(new App(), 'main');
    const zone = new Zone(stack, 'zone');
    let inner!: DnsRecord;
    const all = forEach(
      stack,
      'f',
      zone.vpc,
      (scope) => count(scope, 'c', 2, (scope) => (inner = new DnsRecord(scope, 'r', { recordValue: 1 }))),
      { key: (one) => one.get('vpcId') },
    );
    const simulation = simulate(stack, {
      given: [
        [zone.vpc, [{ vpcId: 'a/b' }]],
        [inner.id, 'x'],
        [inner.id, 'y', { instance: ['a/b', 1] }],
      ],
    });
    expect(simulation.valueOf(all.map((records) => records.map((one) => one.id)))).toEqual({ 'a/b': ['x', 'y'] });
  });

  test('keeps JSON and conditions readable', () => {
    const stack = new Stack(new App(), 'main');
    const zone = new Zone(stack, 'zone');
    const [policy, size] = [
      Fn.jsonencode({ Resource: `${zone.id}/*` }),
      zone.attr<boolean>('big').ifElse('large', 'small'),
    ];
    expect(simulate(stack).valueOf([policy, size])).toEqual([
      '{"Resource":"<aws_route53_zone.zone.id>/*"}',
      '<(aws_route53_zone.zone.big ? "large" : "small")>',
    ]);
  });

  test('reads an address as the engine writes it', () => {
    const stack = new Stack(new App(), 'main');
    const ids = forEach(stack, 'f', ['${x}'], (scope) => new Zone(scope, 'z')).map((zone) => zone.id);
    expect(simulate(stack, { given: [['aws_route53_zone.f_z["$${x}"].id', 'a']] }).valueOf(ids)).toEqual({
      '${x}': 'a',
    });
  });

  test('says so if a given token is not the one that the program uses, or breaks a max upstream', () => {
    const { stack, zone, records } = dns(undefined, 1);
    expect(() => simulate(stack, { given: [[zone.nameServers.length, 1]] })).toThrow(/computes one of its own/);
    const reader = new Stack(stack.node.root as App, 'reader');
    count(reader, 'c', records.length, () => 1);
    expect(() => simulate(reader, { given: [[zone.nameServers, ['a', 'b']]] })).toThrow(/max is 1/);
  });

  test('with echo, follows a long chain of TerraformData', () => {
    const stack = new Stack(new App(), 'main');
    let last = token(0) as Token<number>;
    for (let i = 0; i < 5000; i++) last = new TerraformData(stack, `r${i}`, { input: last.plus(1) }).output;
    expect(simulate(stack, { echo: true }).valueOf(last)).toBe(5000);
  });
});

describe('forEachSize', () => {
  function runsOf(stack: Stack, options = {}) {
    const runs: [number[], number][] = [];
    forEachSize(
      stack,
      (simulation, sizes) => void runs.push([Object.values(sizes), simulation.instances(DnsRecord).length]),
      options,
    );
    return runs;
  }
  const repeatOver = (build: (zone: Zone, stack: Stack, record: (scope: any) => unknown) => unknown) => {
    const stack = new Stack(new App(), 'main');
    build(new Zone(stack, 'zone'), stack, (scope) => new DnsRecord(scope, 'r', { recordValue: 1 }));
    return runsOf(stack);
  };
  const EACH = [
    [[0], 0],
    [[1], 1],
    [[3], 3],
  ];

  test('tries zero, one and many of whatever a count is made from', () => {
    expect(runsOf(dns().stack)).toEqual(EACH);
    expect(repeatOver((zone, stack, record) => forEach(stack, 'f', zone.nameServers, record))).toEqual(EACH);
    expect(
      repeatOver((zone, stack, record) => forEach(stack, 'f', zone.vpc, record, { key: (one) => one.get('vpcId') })),
    ).toEqual(EACH);
    expect(
      repeatOver((zone, stack, record) => count(stack, 'c', Fn.compact(zone.id.split(',')).length, record)),
    ).toEqual(EACH);
    expect(repeatOver((zone, stack, record) => count(stack, 'c', zone.attr<number>('n'), record))).toEqual(EACH);
    expect(
      repeatOver((zone, stack, record) =>
        count(stack, 'c', Fn.keys(zone.attr<Record<string, string>>('tags')).length, record),
      ),
    ).toEqual(EACH);
    expect(repeatOver((zone, stack, record) => when(stack, 'w', zone.id.equals('x'), record))).toEqual(
      EACH.slice(0, 2),
    );
  });

  test('tries both sides of a threshold, and does not blame the program for its own items', () => {
    const runs = repeatOver((zone, stack, record) => when(stack, 'w', zone.attr<number>('n').greaterThan(5), record));
    expect(runs.slice(-2)).toEqual([
      [[5], 0],
      [[6], 1],
    ]);
    const hosts = repeatOver((zone, stack) =>
      forEach(
        stack,
        'f',
        zone.nameServers,
        (scope, cidr) => new DnsRecord(scope, 'r', { recordValue: Fn.cidrhost(cidr, 1) }),
      ),
    );
    expect(hosts).toEqual(EACH);
  });

  test('combines nested collections', () => {
    const runs = repeatOver((zone, stack, record) =>
      count(stack, 'c', zone.vpc.length, (scope, i) => forEach(scope, 'f', zone.vpc.at(i).get('subnets'), record)),
    );
    expect(runs).toEqual([
      [[0], 0],
      ...[1, 3].flatMap((outer) => [0, 1, 3].map((inner) => [[outer, inner], outer * inner])),
    ]);
  });

  test('gives each of many collections every size, in few runs', () => {
    const runs = repeatOver((zone, stack, record) =>
      [...'abcdefgh'].map((name) => count(stack, name, zone.attr<string[]>(name).length, record)),
    );
    expect(runs).toHaveLength(81);
    expect(new Set(runs.map(([sizes]) => sizes[7]))).toEqual(new Set([0, 1, 3]));
  });

  test('keeps to what was given, assumed and limited', () => {
    const { stack, zone } = dns();
    expect(runsOf(stack, { given: [[zone.nameServers, ['a']]] })).toEqual([[[], 1]]);
    expect(runsOf(dns({ length: 4 }).stack)).toEqual([[[], 4]]);
    expect(runsOf(dns(undefined, 2).stack).map(([, found]) => found)).toEqual([0, 1, 2]);
  });

  test('names the sizes at which the program or the assertion fails', () => {
    const { stack, zone } = dns();
    expect(() =>
      forEachSize(stack, (simulation) => expect(simulation.instances(DnsRecord).length).toBeLessThan(2)),
    ).toThrow(/With aws_route53_zone\.zone\.name_servers: 3/);
    new Output(stack, 'first', { value: zone.nameServers.at(0) });
    expect(() => forEachSize(stack, () => undefined)).toThrow(/name_servers: 0[^]*no item 0/);
  });
});
