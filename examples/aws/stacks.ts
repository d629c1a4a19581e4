import { Output, Stack, Variable, type Construct, type StackProps } from 'stagecraft';
import { AwsProvider } from './.gen/aws/provider';
import { Route53Zone } from './.gen/aws/route53-zone';
import { SnsTopic } from './.gen/aws/sns-topic';
import { Alarms } from './constructs/alarms';
import { Allowlist } from './constructs/allowlist';
import { DelegatedZone } from './constructs/delegated-zone';
import { InternetAccess } from './constructs/internet-access';
import { Network } from './constructs/network';
import { Peering, type PeeringSide } from './constructs/peering';
import { ValidatedCertificate } from './constructs/validated-certificate';

interface RegionalProps extends StackProps {
  readonly region: string;
}

export class HubStack extends Stack {
  readonly region: string;
  readonly network: Network;

  constructor(scope: Construct, id: string, { region, ...props }: RegionalProps) {
    super(scope, id, props);
    this.region = region;
    new AwsProvider(this, 'aws', { region });

    const maxZones = new Variable(this, 'max_zones', { type: 'number', default: 2 }).value;
    const ranges = new Variable(this, 'cdn_ranges', { type: 'list(string)', default: ['198.51.100.0/24'] }).value;

    this.network = new Network(this, 'network', { cidrBlock: '10.0.0.0/16', maxZones });
    new InternetAccess(this, 'internet', { network: this.network });
    const cdn = new Allowlist(this, 'cdn', { vpcId: this.network.vpc.id, ranges, port: 443 });

    const topicArn = new SnsTopic(this, 'on_call', { name: 'on-call' }).arn;
    new Alarms(this, 'alarms', {
      'nat-dropped-packets': { namespace: 'AWS/NATGateway', metricName: 'PacketsDropCount', threshold: 100, topicArn },
      'nat-out-of-ports': { namespace: 'AWS/NATGateway', metricName: 'ErrorPortAllocation', threshold: 0, topicArn },
    });

    new Output(this, 'vpc_id', { value: this.network.vpc.id });
    new Output(this, 'cdn_security_group_ids', { value: cdn.securityGroupIds });
  }
}

export class SpokeStack extends Stack {
  readonly network: Network;

  constructor(scope: Construct, id: string, { region, hub, ...props }: RegionalProps & { readonly hub: HubStack }) {
    super(scope, id, props);
    new AwsProvider(this, 'aws', { region });

    this.network = new Network(this, 'network', { cidrBlock: '10.1.0.0/16', maxZones: 1 });
    new Peering(this, 'peering', {
      local: sideOf(this.network),
      peer: sideOf(hub.network),
      peerRegion: hub.region,
      peerProvider: new AwsProvider(this, 'hub', { alias: 'hub', region: hub.region }),
    });
  }
}

export class DnsStack extends Stack {
  readonly certificate: ValidatedCertificate;

  constructor(scope: Construct, id: string, { region, domain, ...props }: RegionalProps & { readonly domain: string }) {
    super(scope, id, props);
    new AwsProvider(this, 'aws', { region });

    const parent = new Route53Zone(this, 'parent', { name: domain });
    const name = `app.${domain}`;
    const { zone } = new DelegatedZone(this, 'app', { name, parentZoneId: parent.zoneId });
    this.certificate = new ValidatedCertificate(this, 'certificate', {
      domainName: name,
      alternativeNames: [`www.${name}`],
      zoneId: zone.zoneId,
    });

    new Output(this, 'certificate_arn', { value: this.certificate.arn });
  }
}

function sideOf({ vpc, routeTableIds }: Network): PeeringSide {
  return { vpcId: vpc.id, cidrBlock: vpc.cidrBlock, routeTableIds };
}
