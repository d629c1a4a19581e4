import { Construct, Fn, forEach, type Token } from 'stagecraft';
import { Eip } from '../.gen/aws/eip';
import { InternetGateway } from '../.gen/aws/internet-gateway';
import { NatGateway } from '../.gen/aws/nat-gateway';
import { Route } from '../.gen/aws/route';
import { RouteTable } from '../.gen/aws/route-table';
import { RouteTableAssociation } from '../.gen/aws/route-table-association';
import { Subnet } from '../.gen/aws/subnet';
import type { Network } from './network';

const ANYWHERE = '0.0.0.0/0';
/** Public subnets take the upper half of the network. */
const FIRST_PUBLIC_SUBNET = 128;

/** Public subnets, a NAT gateway in each zone that they are in, and a route to it from that zone's private table. */
export class InternetAccess extends Construct {
  /** By zone. */
  readonly natGatewayIds: Token<Record<string, string>>;

  constructor(scope: Construct, id: string, { network }: { readonly network: Network }) {
    super(scope, id);

    const vpcId = network.vpc.id;
    const gateway = new InternetGateway(this, 'gateway', { vpcId });
    const table = new RouteTable(this, 'table', { vpcId });
    new Route(this, 'default', { routeTableId: table.id, destinationCidrBlock: ANYWHERE, gatewayId: gateway.id });

    const subnets = forEach(this, 'public', network.zones, (scope, position, zone) => {
      const subnet = new Subnet(scope, 'subnet', {
        vpcId,
        availabilityZone: zone,
        cidrBlock: Fn.cidrsubnet(network.vpc.cidrBlock, 8, position.plus(FIRST_PUBLIC_SUBNET)),
      });
      new RouteTableAssociation(scope, 'association', { subnetId: subnet.id, routeTableId: table.id });
      return subnet;
    });

    // The id of a zone is known only once a subnet is in it, so the gateways are a stage later.
    const subnetsByZone = subnets
      .map((subnet) => ({ id: subnet.id, zoneId: subnet.availabilityZoneId }))
      .values()
      .groupBy((subnet) => subnet.get('zoneId'));
    const natGateways = forEach(this, 'nat', subnetsByZone, (scope, inZone) => {
      const address = new Eip(scope, 'address', { domain: 'vpc' });
      const subnetId = inZone.at(0).get('id');
      return new NatGateway(scope, 'gateway', { subnetId, allocationId: address.id }, { dependsOn: [gateway] });
    });
    const idsByZoneId = natGateways.map((nat) => nat.id);
    this.natGatewayIds = subnets.map((subnet) => idsByZoneId.get(subnet.availabilityZoneId));

    forEach(this, 'private', network.routeTableIds, (scope, routeTableId, zone) => {
      const natGatewayId = this.natGatewayIds.get(zone);
      return new Route(scope, 'route', { routeTableId, destinationCidrBlock: ANYWHERE, natGatewayId });
    });
  }
}
