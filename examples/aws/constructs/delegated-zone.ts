import { Construct, type Input } from 'stagecraft';
import { Route53Record } from '../.gen/aws/route53-record';
import { Route53Zone } from '../.gen/aws/route53-zone';

export interface DelegatedZoneProps {
  readonly name: string;
  readonly parentZoneId: Input<string>;
}

/** A zone, and the record in its parent that names its servers. */
export class DelegatedZone extends Construct {
  readonly zone: Route53Zone;

  constructor(scope: Construct, id: string, { name, parentZoneId }: DelegatedZoneProps) {
    super(scope, id);

    this.zone = new Route53Zone(this, 'zone', { name });
    // Route 53 holds all the values of a name in one record, so this needs no count.
    const records = this.zone.nameServers;
    new Route53Record(this, 'delegation', { zoneId: parentZoneId, name, type: 'NS', ttl: 3600, records });
  }
}
