// Classes for real cloud types, as a user would write them. They are only synthesized, never deployed.
import { attribute, DataSource, dataSource, Resource, resource } from 'stagecraft';
import type { Input, Token } from 'stagecraft';

type Text = Input<string>;

@dataSource('aws_availability_zones')
export class AvailabilityZones extends DataSource<{ state?: Text }> {
  @attribute() readonly names!: Token<string[]>;
}

@dataSource('aws_ip_ranges')
export class IpRanges extends DataSource<{ services: Input<string[]> }> {
  @attribute() readonly cidrBlocks!: Token<string[]>;
}

@dataSource('aws_ssm_parameters_by_path')
export class Parameters extends DataSource<{ path: Text }> {
  @attribute() readonly names!: Token<string[]>;
  @attribute({ sensitive: true }) readonly values!: Token<string[]>;
}

@dataSource('cloudinit_config', { blocks: ['part'] })
export class CloudInit extends DataSource<{ part: Input<{ content: string }[]> }> {
  @attribute() readonly rendered!: Token<string>;
}

@resource('aws_vpc')
export class Vpc extends Resource<{ cidrBlock: Text }> {
  @attribute() readonly id!: Token<string>;
  @attribute() readonly cidrBlock!: Token<string>;
}

@resource('aws_subnet')
export class Subnet extends Resource<{
  cidrBlock?: Text;
  availabilityZone?: Text;
  tags?: Input<Record<string, string>>;
}> {
  @attribute() readonly id!: Token<string>;
  @attribute() readonly availabilityZone!: Token<string>;
}

@resource('aws_nat_gateway')
export class NatGateway extends Resource<{ subnetId: Text }> {}

@resource('aws_route_table')
export class RouteTable extends Resource<{ vpcId?: Text }> {
  @attribute() readonly id!: Token<string>;
}

@resource('aws_route')
export class Route extends Resource<{ routeTableId: Text }> {}

@resource('aws_security_group', { blocks: ['ingress'] })
export class SecurityGroup extends Resource<{ ingress?: Input<{ fromPort: number; cidrBlocks: string[] }[]> }> {
  @attribute() readonly id!: Token<string>;
}

@resource('aws_security_group_rule')
export class SecurityGroupRule extends Resource<{ sourceSecurityGroupId: Text }> {}

@resource('aws_instance')
export class Instance extends Resource<{ userData?: Text }> {
  @attribute() readonly privateIp!: Token<string>;
}

@resource('aws_cloudformation_stack')
export class CloudFormationStack extends Resource<{ name?: Text }> {
  @attribute() readonly outputs!: Token<Record<string, string>>;
}

@resource('aws_lb_target_group_attachment')
export class Attachment extends Resource<{ targetId: Text }> {}

@resource('aws_customer_gateway')
export class CustomerGateway extends Resource<{ ipAddress: Text }> {
  @attribute() readonly id!: Token<string>;
}

@resource('aws_vpn_connection')
export class VpnConnection extends Resource<{ customerGatewayId: Text }> {}

@resource('aws_sns_topic')
export class Topic extends Resource<{ name?: Text }> {
  @attribute() readonly arn!: Token<string>;
}

@resource('aws_cloudwatch_metric_alarm')
export class Alarm extends Resource<{ alarmName: Text; alarmActions: Input<string[]> }> {}

@resource('aws_route53_zone')
export class Zone extends Resource<{ name: Text }> {
  @attribute() readonly nameServers!: Token<string[]>;
}

@resource('cloudflare_dns_record')
export class DnsRecord extends Resource<{ type: Text; name?: Text; content: Text }> {
  @attribute() readonly name!: Token<string>;
}

@resource('mailgun_domain', { blocks: ['receivingRecords', 'sendingRecords'] })
export class MailDomain extends Resource<{ name: Text }> {
  @attribute() readonly receivingRecords!: Token<{ recordType: string; value: string }[]>;
  @attribute() readonly sendingRecords!: Token<{ recordType: string; value: string }[]>;
}

@resource('aws_acm_certificate', { blocks: ['domainValidationOptions'] })
export class Certificate extends Resource<{ domainName: Text }> {
  @attribute() readonly domainValidationOptions!: Token<Set<{ domainName: string; resourceRecordValue: string }>>;
}

@resource('aws_acm_certificate_validation')
export class CertificateValidation extends Resource<{ validationRecordFqdns: Input<string[]> }> {}

@resource('aws_eks_cluster')
export class Cluster extends Resource<{ name: Text }> {
  @attribute() readonly endpoint!: Token<string>;
}

@resource('kubernetes_manifest')
export class KubernetesManifest extends Resource<{ manifest: Input<Record<string, string>> }> {}
