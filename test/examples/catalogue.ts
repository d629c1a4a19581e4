import type { App, Known } from 'stagecraft';
import { AlarmsStack } from '../../examples/alarms/stack';
import { CertificateStack } from '../../examples/certificate-validation/stack';
import { ReplicaStack } from '../../examples/conditional-resource/stack';
import { FirewallStack } from '../../examples/firewall-rules/stack';
import { HostsStack } from '../../examples/host-setup/stack';
import { AllowlistStack } from '../../examples/ip-allowlist/stack';
import { ServicesStack } from '../../examples/key-value-services/stack';
import { LoadBalancerStack } from '../../examples/load-balancer-attachments/stack';
import { MailStack } from '../../examples/mail-records/stack';
import { DnsStack } from '../../examples/name-servers/stack';
import { NatStack } from '../../examples/nat-gateways/stack';
import { PeeringStack } from '../../examples/peering-routes/stack';
import { SiteStack } from '../../examples/proved-and-late/stack';
import { ClusterStack } from '../../examples/provider-after-cluster/stack';
import { RoutingStack } from '../../examples/routes-per-table/stack';
import { NetworkStack } from '../../examples/subnets-per-zone/stack';
import { BranchStack, HubStack } from '../../examples/vpn-across-stacks/stack';

export interface ExpectedStack {
  readonly stages: number;
  /** The class of every count, by its path below the stack. */
  readonly counts: Record<string, Known>;
  /** The arguments of every managed instance, by address. The guards of claims are left out. */
  readonly instances: Record<string, Record<string, unknown>>;
  /** Those that only carry a value to another stack are left out. */
  readonly outputs: Record<string, unknown>;
}

export interface Example {
  readonly folder: string;
  /** Absent for the program that the folder's `main.ts` builds. */
  readonly variant?: string;
  readonly build: (app: App) => unknown;
  /** By stack. */
  readonly variables?: Record<string, Record<string, unknown>>;
  readonly needsProviders?: boolean;
  /** By name, in deployment order. */
  readonly stacks: Record<string, ExpectedStack>;
  /** What provisioners write into the project's folder. */
  readonly files?: Record<string, string>;
}

type Instances = ExpectedStack['instances'];

/** Instances of `terraform_data`, from the input of each. */
const single = (name: string, input: unknown): Instances => ({ [`terraform_data.${name}`]: { input } });
const counted = (name: string, inputs: unknown[]): Instances =>
  Object.fromEntries(inputs.map((input, index) => [`terraform_data.${name}[${index}]`, { input }]));
const keyed = (name: string, inputs: Record<string, unknown>): Instances =>
  Object.fromEntries(Object.entries(inputs).map(([key, input]) => [`terraform_data.${name}["${key}"]`, { input }]));

const NAME_SERVERS = ['ns1.example.net', 'ns2.example.net', 'ns3.example.net', 'ns4.example.net'];
const RECEIVING = [
  { type: 'MX', name: '@', value: 'mxa.example.net' },
  { type: 'MX', name: '@', value: 'mxb.example.net' },
];
const SENDING = [
  { type: 'TXT', name: '@', value: 'v=spf1 include:example.net ~all' },
  { type: 'TXT', name: 'mail._domainkey', value: 'k=rsa; p=MIGf' },
  { type: 'CNAME', name: 'email', value: 'example.net' },
];
const PLACEMENTS = ['eu-west-1a', 'eu-west-1b', 'eu-west-1a'];
const INGRESS = Array.from({ length: 52 }, (_, i) => ({ port: 443, cidr: `198.51.100.${i * 4}/30` }));
const GATEWAYS = ['203.0.113.1', '203.0.113.2'];
const TOPIC = 'arn:aws:sns:eu-west-1:123456789012:on-call';

const stagesFor = (known: Known) => (known === 'apply' ? 2 : 1);
const nsRecords = (servers: string[]) =>
  counted(
    'ns_record',
    servers.map((content) => ({ type: 'NS', content })),
  );

function network(known: Known, zones: string[]): Example['stacks'] {
  const subnets = zones.map((zone, i) => ({ name: `private-00${i + 1}`, cidr: `10.0.${i}.0/24`, zone }));
  return {
    network: {
      stages: 1,
      counts: { 'vpc/private/zone': known },
      instances: { ...single('vpc_block', '10.0.0.0/16'), ...counted('vpc_private_zone_subnet', subnets) },
      outputs: { subnets: subnets.map(({ name }) => name) },
    },
  };
}

function dns(known: Known): Example['stacks'] {
  return {
    dns: {
      stages: stagesFor(known),
      counts: { ns: known },
      instances: { ...single('zone', NAME_SERVERS), ...nsRecords(NAME_SERVERS) },
      outputs: { delegated_to: NAME_SERVERS },
    },
  };
}

function firewall(known: Known): Example['stacks'] {
  const allowed = ['sg-web', 'sg-worker'];
  const rules = allowed.map((source) => ({ port: 5432, source }));
  return {
    firewall: {
      stages: stagesFor(known),
      counts: { allow: known },
      instances: { ...single('web', 'sg-web'), ...single('worker', 'sg-worker'), ...counted('allow_rule', rules) },
      outputs: { allowed },
    },
  };
}

function balancer(attached: string[]): Example['stacks'] {
  return {
    balancer: {
      stages: 2,
      counts: { target: 'apply' },
      instances: { ...single('fleet', attached.join(',')), ...counted('target_attachment', attached) },
      outputs: { attached },
    },
  };
}

function routing(known: Known, routed: string[], producer: Instances = {}): Example['stacks'] {
  const routes = routed.map((table) => ({ table, destination: '0.0.0.0/0' }));
  return {
    routing: {
      stages: stagesFor(known),
      counts: { 'private/zone': known, egress: known },
      instances: { ...producer, ...counted('private_zone_table', routed), ...counted('egress_route', routes) },
      outputs: { routed },
    },
  };
}

function database(known: Known, primary: string, replica?: string): Example['stacks'] {
  return {
    database: {
      stages: stagesFor(known),
      counts: { replicated: known },
      instances: { ...single('primary', primary), ...counted('replicated_replica', replica ? [replica] : []) },
      outputs: { read_from: replica ?? primary },
    },
  };
}

function hosts(known: Known, names: string[], producer: Instances = {}): Pick<Example, 'stacks' | 'files'> {
  const messages = names.map((name) => `Welcome to ${name}`);
  return {
    stacks: {
      hosts: {
        stages: stagesFor(known),
        counts: { 'fleet/web': known, motd: known, setup: known },
        instances: { ...producer, ...counted('fleet_web_host', names), ...counted('setup_command', messages) },
        outputs: { messages },
      },
    },
    files: Object.fromEntries(names.map((name) => [`${name}.motd`, `Welcome to ${name}\n`])),
  };
}

/** Every example and variant, with what a first deploy gives. */
export const EXAMPLES: readonly Example[] = [
  {
    folder: 'proved-and-late',
    build: (app) => new SiteStack(app, 'site'),
    stacks: {
      site: {
        stages: 2,
        counts: { a: 'synth', ns: 'apply' },
        instances: {
          ...single('blue', '192.0.2.10'),
          ...single('green', '192.0.2.11'),
          ...single('zone', NAME_SERVERS.slice(0, 3)),
          ...counted('a_record', [
            { type: 'A', content: '192.0.2.10' },
            { type: 'A', content: '192.0.2.11' },
          ]),
          ...nsRecords(NAME_SERVERS.slice(0, 3)),
        },
        outputs: { records: 5 },
      },
    },
  },
  {
    folder: 'subnets-per-zone',
    build: (app) => new NetworkStack(app, 'network'),
    stacks: network('synth', ['eu-west-1a', 'eu-west-1b']),
  },
  {
    folder: 'subnets-per-zone',
    variant: 'variable',
    build: (app) => new NetworkStack(app, 'network', { zonesFrom: 'variable' }),
    variables: { network: { region: 'us-west-1' } },
    stacks: network('plan', ['us-west-1a', 'us-west-1c']),
  },
  {
    folder: 'subnets-per-zone',
    variant: 'lookup',
    build: (app) => new NetworkStack(app, 'network', { zonesFrom: 'lookup' }),
    stacks: network('plan', ['us-east-2a', 'us-east-2b', 'us-east-2c']),
  },
  { folder: 'name-servers', build: (app) => new DnsStack(app, 'dns'), stacks: dns('apply') },
  {
    folder: 'name-servers',
    variant: 'assumed',
    build: (app) => new DnsStack(app, 'dns', { assumedNameServers: 4 }),
    stacks: dns('synth'),
  },
  {
    folder: 'mail-records',
    build: (app) => new MailStack(app, 'mail'),
    stacks: {
      mail: {
        stages: 2,
        counts: { receiving: 'apply', sending: 'apply' },
        instances: {
          ...single('domain', { receiving: RECEIVING, sending: SENDING }),
          ...counted('receiving_record', RECEIVING),
          ...counted('sending_record', SENDING),
        },
        outputs: { records: 5 },
      },
    },
  },
  { folder: 'firewall-rules', build: (app) => new FirewallStack(app, 'firewall'), stacks: firewall('synth') },
  {
    folder: 'firewall-rules',
    variant: 'joined',
    build: (app) => new FirewallStack(app, 'firewall', { joined: true }),
    stacks: firewall('apply'),
  },
  {
    folder: 'firewall-rules',
    variant: 'joined and assumed',
    build: (app) => new FirewallStack(app, 'firewall', { joined: true, assumeNoCommas: true }),
    stacks: firewall('synth'),
  },
  {
    folder: 'load-balancer-attachments',
    build: (app) => new LoadBalancerStack(app, 'balancer'),
    stacks: balancer(['i-01', 'i-02']),
  },
  {
    folder: 'load-balancer-attachments',
    variant: 'none',
    build: (app) => new LoadBalancerStack(app, 'balancer'),
    variables: { balancer: { members: '' } },
    stacks: balancer([]),
  },
  {
    folder: 'routes-per-table',
    build: (app) => new RoutingStack(app, 'routing'),
    stacks: routing('synth', ['rtb-0', 'rtb-1']),
  },
  {
    folder: 'routes-per-table',
    variant: 'variable',
    build: (app) => new RoutingStack(app, 'routing', { sizeFrom: 'variable' }),
    variables: { routing: { tables: 3 } },
    stacks: routing('plan', ['rtb-0', 'rtb-1', 'rtb-2']),
  },
  {
    folder: 'routes-per-table',
    variant: 'resource',
    build: (app) => new RoutingStack(app, 'routing', { sizeFrom: 'resource' }),
    stacks: routing('apply', ['rtb-0', 'rtb-1'], single('vpc', 2)),
  },
  {
    folder: 'nat-gateways',
    build: (app) => new NatStack(app, 'nat'),
    stacks: {
      nat: {
        stages: 3,
        counts: { public: 'apply', zone: 'apply' },
        instances: {
          ...single('layout', PLACEMENTS),
          ...counted(
            'public_subnet',
            PLACEMENTS.map((zone) => ({ zone })),
          ),
          ...keyed('zone_gateway', { 'eu-west-1a': 'nat-eu-west-1a', 'eu-west-1b': 'nat-eu-west-1b' }),
        },
        outputs: { gateways: { 'eu-west-1a': 'nat-eu-west-1a', 'eu-west-1b': 'nat-eu-west-1b' } },
      },
    },
  },
  {
    folder: 'ip-allowlist',
    build: (app) => new AllowlistStack(app, 'allowlist'),
    stacks: {
      allowlist: {
        stages: 1,
        counts: { cdn: 'plan' },
        instances: counted('cdn_group', [
          { name: 'cdn-0', ingress: INGRESS.slice(0, 50) },
          { name: 'cdn-1', ingress: INGRESS.slice(50) },
        ]),
        outputs: { rules_per_group: [50, 2] },
      },
    },
  },
  {
    folder: 'peering-routes',
    build: (app) => new PeeringStack(app, 'peering'),
    stacks: {
      peering: {
        stages: 1,
        counts: { table: 'plan' },
        instances: {
          ...single('connection', 'pcx-01'),
          ...keyed('table_route', {
            'rtb-app-a': { table: 'rtb-app-a', via: 'pcx-01' },
            'rtb-app-b': { table: 'rtb-app-b', via: 'pcx-01' },
            'rtb-tools': { table: 'rtb-tools', via: 'pcx-01' },
          }),
        },
        outputs: { routes: 3 },
      },
    },
  },
  {
    folder: 'vpn-across-stacks',
    build: (app) => new BranchStack(app, 'branch', { gatewayAddresses: new HubStack(app, 'hub').gatewayAddresses }),
    stacks: {
      hub: { stages: 1, counts: {}, instances: single('gateways', GATEWAYS), outputs: {} },
      branch: {
        stages: 1,
        counts: { vpn: 'upstream' },
        instances: counted('vpn_connection', GATEWAYS),
        outputs: { peers: GATEWAYS },
      },
    },
  },
  {
    folder: 'alarms',
    build: (app) => new AlarmsStack(app, 'monitoring'),
    stacks: {
      monitoring: {
        stages: 1,
        counts: { metric: 'synth' },
        instances: {
          ...single('topic', TOPIC),
          ...keyed('metric_alarm', {
            cpu: { metric: 'cpu', threshold: 80, notify: TOPIC },
            disk: { metric: 'disk', threshold: 90, notify: TOPIC },
          }),
        },
        outputs: { thresholds: { cpu: 80, disk: 90 } },
      },
    },
  },
  {
    folder: 'conditional-resource',
    build: (app) => new ReplicaStack(app, 'database'),
    stacks: database('plan', 'db.prod.example.com', 'replica.db.prod.example.com'),
  },
  {
    folder: 'conditional-resource',
    variant: 'computed and on',
    build: (app) => new ReplicaStack(app, 'database', { switchFrom: 'resource' }),
    stacks: database('apply', 'db.prod.example.com', 'replica.db.prod.example.com'),
  },
  {
    folder: 'conditional-resource',
    variant: 'computed and off',
    build: (app) => new ReplicaStack(app, 'database', { switchFrom: 'resource' }),
    variables: { database: { environment: 'dev' } },
    stacks: database('apply', 'db.dev.example.com'),
  },
  {
    folder: 'key-value-services',
    build: (app) => new ServicesStack(app, 'services'),
    stacks: {
      services: {
        stages: 1,
        counts: { app: 'plan', 'app/port': 'plan' },
        instances: {
          ...keyed('app_service', { api: 'api', web: 'web' }),
          ...keyed('app_port_listener', { 'api/443': 'api:443', 'api/8443': 'api:8443', 'web/80': 'web:80' }),
        },
        outputs: { listeners: { api: 2, web: 1 } },
      },
    },
  },
  { folder: 'host-setup', build: (app) => new HostsStack(app, 'hosts'), ...hosts('synth', ['web-0', 'web-1']) },
  {
    folder: 'host-setup',
    variant: 'variable',
    build: (app) => new HostsStack(app, 'hosts', { sizeFrom: 'variable' }),
    variables: { hosts: { hosts: 1 } },
    ...hosts('plan', ['web-0']),
  },
  {
    folder: 'host-setup',
    variant: 'resource',
    build: (app) => new HostsStack(app, 'hosts', { sizeFrom: 'resource' }),
    ...hosts('apply', ['web-0', 'web-1'], single('quota', 2)),
  },
  {
    folder: 'certificate-validation',
    build: (app) => new CertificateStack(app, 'certificate'),
    stacks: {
      certificate: {
        stages: 2,
        counts: { challenge: 'apply' },
        instances: {
          ...single('request', [
            { domain: 'example.com', name: '_a1.example.com', value: 'a1.validation.example.net' },
            { domain: 'www.example.com', name: '_b2.www.example.com', value: 'b2.validation.example.net' },
          ]),
          ...keyed('challenge_record', {
            'example.com': { name: '_a1.example.com', content: 'a1.validation.example.net' },
            'www.example.com': { name: '_b2.www.example.com', content: 'b2.validation.example.net' },
          }),
          ...single('validation', ['_a1.example.com', '_b2.www.example.com']),
        },
        outputs: { validated: ['_a1.example.com', '_b2.www.example.com'] },
      },
    },
  },
  {
    folder: 'provider-after-cluster',
    build: (app) => new ClusterStack(app, 'cluster'),
    needsProviders: true,
    stacks: {
      cluster: {
        stages: 2,
        counts: {},
        instances: { ...single('cluster', 'https://cluster.invalid'), 'tls_private_key.key': { algorithm: 'ED25519' } },
        outputs: { key_algorithm: 'ED25519' },
      },
    },
  },
];
