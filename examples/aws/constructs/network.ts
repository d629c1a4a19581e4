import { Construct, Fn, forEach, type Input, type Token } from 'stagecraft';
import { DataAvailabilityZones } from '../.gen/aws/data/availability-zones';
import { RouteTable } from '../.gen/aws/route-table';
import { RouteTableAssociation } from '../.gen/aws/route-table-association';
import { Subnet } from '../.gen/aws/subnet';
import { Vpc } from '../.gen/aws/vpc';

export interface NetworkProps {
  /** Each subnet takes 1/256 of it. */
  readonly cidrBlock: Input<string>;
  /** A region with fewer zones uses all that it has. */
  readonly maxZones: Input<number>;
}

/** A VPC with a private subnet and a route table in each availability zone. */
export class Network extends Construct {
  readonly vpc: Vpc;
  readonly availableZones: Token<string[]>;
  /** The position of each zone in use, by its name. Names are the keys, so a new zone moves nothing. */
  readonly zones: Token<Record<string, number>>;
  /** By zone. */
  readonly routeTableIds: Token<Record<string, string>>;

  constructor(scope: Construct, id: string, { cidrBlock, maxZones }: NetworkProps) {
    super(scope, id);

    this.vpc = new Vpc(this, 'vpc', { cidrBlock });
    this.availableZones = new DataAvailabilityZones(this, 'available', { state: 'available' }).names;
    const used = this.availableZones.slice(0, Fn.min(maxZones, this.availableZones.length));
    this.zones = Fn.zipmap(used, Fn.range(used.length));

    const tables = forEach(this, 'private', this.zones, (scope, position, zone) => {
      const subnet = new Subnet(scope, 'subnet', {
        vpcId: this.vpc.id,
        availabilityZone: zone,
        cidrBlock: Fn.cidrsubnet(this.vpc.cidrBlock, 8, position),
      });
      const table = new RouteTable(scope, 'table', { vpcId: this.vpc.id });
      new RouteTableAssociation(scope, 'association', { subnetId: subnet.id, routeTableId: table.id });
      return table;
    });
    this.routeTableIds = tables.map((table) => table.id);
  }
}
