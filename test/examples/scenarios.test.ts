// What Terraform users tried to write when they met an unknown count, with the real types that they used.
import {
  Construct,
  count,
  Fn,
  forEach,
  Provider,
  RemoteState,
  Stack,
  TerraformData,
  token,
  Variable,
  when,
} from 'stagecraft';
import type { Input, Known, Token } from 'stagecraft';
import { synthesize, type Build } from '../support/apps';
import * as cloud from './cloud';

const remoteState = <Outputs extends object>(stack: Stack, id: string) =>
  new RemoteState<Outputs>(stack, id, { backend: { type: 's3', config: { bucket: 'states', key: id } } });

const computedText = (stack: Stack) => new cloud.CloudFormationStack(stack, 'legacy').outputs.get('Value');

function subnets(scope: Construct, zones: Token<string[]>, id = 'subject') {
  return count(scope, id, zones.length, (scope, i) => {
    const tags = { Name: Fn.format('private-%03d', i) };
    return new cloud.Subnet(scope, 'subnet', { availabilityZone: zones.at(i), tags });
  });
}

class Subnets extends Construct {
  constructor(scope: Construct, id: string, props: { size: Input<number> }) {
    super(scope, id);
    const vpc = new cloud.Vpc(this, 'vpc', { cidrBlock: '10.0.0.0/16' });
    count(this, 'subject', props.size, (scope, i) => {
      return new cloud.Subnet(scope, 'subnet', { cidrBlock: Fn.cidrsubnet(vpc.cidrBlock, 8, i) });
    });
  }
}

class Network extends Construct {
  constructor(scope: Construct, id: string, props: { zones: Input<number> }) {
    super(scope, id);
    new Subnets(this, 'private', { size: props.zones });
  }
}

const zonesByRegion: Build = (stack) => {
  const zones = new Variable(stack, 'zones', { type: 'map(string)', default: { eu: 'a,b,c', us: 'a,c' } });
  const region = new Variable(stack, 'region', { type: 'string' });
  subnets(stack, zones.value.get(region.value).split(','));
};

const nameServers =
  (length?: number): Build =>
  (stack) => {
    const { nameServers } = new cloud.Zone(stack, 'zone', { name: 'example.com' });
    const servers = length === undefined ? nameServers : nameServers.assume({ length });
    count(
      stack,
      'subject',
      servers.length,
      (scope, i) => new cloud.DnsRecord(scope, 'record', { type: 'NS', content: servers.at(i) }),
    );
  };

const mailRecords: Build = (stack) => {
  const domain = new cloud.MailDomain(stack, 'domain', { name: 'example.com' });
  for (const [id, records] of Object.entries({ receiving: domain.receivingRecords, sending: domain.sendingRecords })) {
    count(new Construct(stack, id), 'subject', records.length, (scope, i) => {
      const record = records.at(i);
      return new cloud.DnsRecord(scope, 'record', { type: record.get('recordType'), content: record.get('value') });
    });
  }
};

const firewallRules =
  (travel: (ids: Token<string[]>) => Token<string[]>): Build =>
  (stack) => {
    const ids = travel(token([new cloud.SecurityGroup(stack, 'a').id, new cloud.SecurityGroup(stack, 'b').id]));
    count(
      stack,
      'subject',
      ids.length,
      (scope, i) => new cloud.SecurityGroupRule(scope, 'rule', { sourceSecurityGroupId: ids.at(i) }),
    );
  };

const attachments =
  (source: (stack: Stack) => Token<string>): Build =>
  (stack) => {
    const ids = Fn.compact(source(stack).split(','));
    count(
      stack,
      'subject',
      ids.length,
      (scope, i) => new cloud.Attachment(scope, 'attachment', { targetId: ids.at(i) }),
    );
  };

type Size = (stack: Stack) => Input<number>;

const routes =
  (size: Size): Build =>
  (stack) => {
    const tables = count(
      new Construct(stack, 'network'),
      'zone',
      size(stack),
      (scope) => new cloud.RouteTable(scope, 'table'),
    );
    const ids = tables.map((table) => table.id);
    count(stack, 'subject', ids.length, (scope, i) => new cloud.Route(scope, 'route', { routeTableId: ids.at(i) }));
  };

const natGateways: Build = (stack) => {
  const made = subnets(stack, computedText(stack).split(','), 'public');
  const zones = made.map((subnet) => subnet.availabilityZone);
  const ids = made.map((subnet) => subnet.id);
  forEach(
    stack,
    'subject',
    zones.distinct(),
    (scope, zone) => new cloud.NatGateway(scope, 'gateway', { subnetId: ids.at(Fn.index(zones, zone)) }),
  );
};

const allowlist: Build = (stack) => {
  const chunks = Fn.chunklist(new cloud.IpRanges(stack, 'published', { services: ['cloudfront'] }).cidrBlocks, 50);
  count(stack, 'subject', chunks.length, (scope, i) => {
    const ingress = chunks.at(i).map((cidr) => ({ fromPort: 443, cidrBlocks: [cidr] }));
    return new cloud.SecurityGroup(scope, 'group', { ingress });
  });
};

const peering: Build = (stack) => {
  const several = remoteState<{ tables: string }>(stack, 'app').get('tables');
  const one = remoteState<{ table: string }>(stack, 'tools').get('table');
  const ids = Fn.split(',', Fn.format('%s,%s', several, one));
  count(stack, 'subject', ids.length, (scope, i) => new cloud.Route(scope, 'route', { routeTableId: ids.at(i) }));
};

const vpn: Build = (stack, app) => {
  const hub = new Stack(app, 'hub');
  new Provider(hub, 'aws', { source: 'hashicorp/aws', config: { region: 'us-east-1' } });
  const addresses = computedText(hub).split(',');

  new Provider(stack, 'aws', { source: 'hashicorp/aws', config: { region: 'us-east-1' } });
  const provider = new Provider(stack, 'europe', {
    source: 'hashicorp/aws',
    alias: 'europe',
    config: { region: 'eu-west-1' },
  });
  count(stack, 'subject', addresses.length, (scope, i) => {
    const gateway = new cloud.CustomerGateway(scope, 'gateway', { ipAddress: addresses.at(i) }, { provider });
    return new cloud.VpnConnection(scope, 'connection', { customerGatewayId: gateway.id }, { provider });
  });
};

const alarms: Build = (stack) => {
  const { arn } = new cloud.Topic(stack, 'topic');
  forEach(
    stack,
    'subject',
    { cpu: [arn], disk: [arn] },
    (scope, alarmActions, alarmName) => new cloud.Alarm(scope, 'alarm', { alarmName, alarmActions }),
  );
};

const switchedOn =
  (flag: (stack: Stack) => Token<number>): Build =>
  (stack) =>
    when(stack, 'subject', flag(stack).equals(1), (scope) => new cloud.Topic(scope, 'topic'));

const keyValueStore: Build = (stack) => {
  const store = new cloud.Parameters(stack, 'store', { path: '/app' });
  const topics = Fn.lookup(Fn.zipmap(store.names, Fn.nonsensitive(store.values)), '/app/topics').split(',');
  forEach(stack, 'subject', topics, (scope, name) => new cloud.Topic(scope, 'topic', { name }));
};

const addressesOfHosts = (stack: Stack, size: Size) =>
  count(new Construct(stack, 'fleet'), 'web', size(stack), (scope) => new cloud.Instance(scope, 'host')).map(
    (host) => host.privateIp,
  );

const templates =
  (size: Size): Build =>
  (stack) => {
    const peers = addressesOfHosts(stack, size);
    const configs = count(new Construct(stack, 'templates'), 'subject', peers.length, (scope, i) => {
      return new cloud.CloudInit(scope, 'config', { part: [{ content: `peer: ${peers.at(i)}` }] });
    });
    const rendered = configs.map((config) => config.rendered);
    count(
      stack,
      'subject',
      rendered.length,
      (scope, i) => new cloud.Instance(scope, 'host', { userData: rendered.at(i) }),
    );
  };

const provisioning =
  (size: Size): Build =>
  (stack) => {
    const hosts = addressesOfHosts(stack, size);
    count(stack, 'subject', hosts.length, (scope, i) => {
      const connection = { host: hosts.at(i) };
      const provisioners = [
        { type: 'file', source: 'setup.sh', destination: 'setup.sh', connection },
        { type: 'remote-exec', inline: ['sh setup.sh'], connection },
      ];
      return new TerraformData(scope, 'setup', {}, { provisioners });
    });
  };

const certificate: Build = (stack) => {
  const { domainValidationOptions } = new cloud.Certificate(stack, 'certificate', { domainName: 'example.com' });
  const records = forEach(
    stack,
    'subject',
    domainValidationOptions,
    (scope, option) =>
      new cloud.DnsRecord(scope, 'record', { type: 'CNAME', content: option.get('resourceRecordValue') }),
    { key: (option) => option.get('domainName') },
  );
  new cloud.CertificateValidation(stack, 'validation', {
    validationRecordFqdns: records.map((record) => record.name).values(),
  });
};

const SOURCES: [string, Size, Known, number][] = [
  ['a proved source', () => 3, 'synth', 1],
  ['a plan-time source', (stack) => new cloud.AvailabilityZones(stack, 'available').names.length, 'plan', 1],
  ['a late source', (stack) => computedText(stack).toNumber(), 'apply', 2],
];

type Row = [row: number, wanted: string, known: Known, stages: number, build: Build];

const overEachSource = (row: number, wanted: string, build: (size: Size) => Build) =>
  SOURCES.map(([source, size, known, stages]): Row => [row, `${wanted}, over ${source}`, known, stages, build(size)]);

/** `known` is the class of every count whose id is `subject`. */
const ROWS: Row[] = [
  [
    1,
    'subnets from a constant, two constructs deep',
    'synth',
    1,
    (stack) => new Network(stack, 'network', { zones: 3 }),
  ],
  [2, 'subnets by region', 'plan', 1, zonesByRegion],
  [
    3,
    'subnets from a data source',
    'plan',
    1,
    (stack) => subnets(stack, new cloud.AvailabilityZones(stack, 'available').names),
  ],
  [4, 'NS records', 'apply', 2, nameServers()],
  [4, 'NS records, with assume', 'synth', 1, nameServers(4)],
  [5, 'mail records', 'apply', 2, mailRecords],
  [6, 'rules from a list of ids', 'synth', 1, firewallRules((ids) => ids)],
  [7, 'rules from a joined string', 'apply', 2, firewallRules((ids) => ids.join(',').split(','))],
  [
    7,
    'rules from a joined string, with assume',
    'synth',
    1,
    firewallRules((ids) => ids.assume({ excludes: ',' }).join(',').split(',')),
  ],
  [8, 'attachments', 'apply', 2, attachments(computedText)],
  [8, 'no attachments', 'apply', 2, attachments((stack) => new TerraformData(stack, 'fleet', { input: '' }).output)],
  ...overEachSource(9, 'a route per table', routes),
  [10, 'NAT gateways', 'apply', 3, natGateways],
  [11, 'IP ranges in chunks', 'plan', 1, allowlist],
  [12, 'peering routes', 'plan', 1, peering],
  [13, 'VPN connections', 'upstream', 1, vpn],
  [14, 'alarms', 'synth', 1, alarms],
  [
    15,
    'a switch in remote state',
    'plan',
    1,
    switchedOn((stack) => remoteState<{ enabled: number }>(stack, 'platform').get('enabled')),
  ],
  [
    15,
    'a switch in a computed string',
    'apply',
    2,
    switchedOn((stack) => Fn.replace(computedText(stack), '/^([01]).*/', '$1').toNumber()),
  ],
  [16, 'a key-value store', 'plan', 1, keyValueStore],
  ...overEachSource(17, 'a template per host', templates),
  ...overEachSource(18, 'a provisioner per host', provisioning),
  [19, 'certificate validation', 'apply', 2, certificate],
];

test.each(ROWS)('%i: %s is known at %s, in %i stages', (_row, _wanted, known, stages, build) => {
  const main = synthesize(build).stack();
  const subjects = main.counts.filter((one) => one.path.endsWith('/subject'));
  expect(new Set(subjects.map((one) => one.known))).toEqual(new Set([known]));
  expect(main.stages).toHaveLength(stages);
});

test('20: a provider that waits for its cluster makes a second stage', () => {
  const { stages } = synthesize((stack) => {
    const cluster = new cloud.Cluster(stack, 'cluster', { name: 'main' });
    new Provider(stack, 'kubernetes', { config: { host: cluster.endpoint }, waitFor: [cluster] });
    new cloud.KubernetesManifest(stack, 'namespace', { manifest: { kind: 'Namespace' } });
  });
  expect(stages()).toEqual([['aws_eks_cluster.cluster'], ['kubernetes_manifest.namespace']]);
});

test('the rules of a chunk of IP ranges are a dynamic block, with the names of the provider', () => {
  const group = synthesize(allowlist).json().resource.aws_security_group.subject_group;
  expect(group).not.toHaveProperty('ingress');
  expect(JSON.stringify(group.dynamic)).toMatch(/"ingress".*"for_each".*"from_port".*"cidr_blocks"/);
});

test('VPN connections use the aliased provider, after the stack that has the gateways', () => {
  const { json, stack } = synthesize(vpn);
  expect(json().resource.aws_vpn_connection.subject_connection.provider).toBe('aws.europe');
  expect(stack().dependsOn).toEqual(['hub']);
});

test("the fields of a certificate's validation options get the names of the provider", () => {
  const text = synthesize(certificate).configurations.get('main');
  expect(text).toContain('resource_record_value');
  expect(text).not.toMatch(/resourceRecordValue|domainName/);
});
