// A NAT gateway per distinct zone of new subnets, whose own number is late. Each count waits in turn: three stages.
import { count, Fn, forEach, Output, Stack, TerraformData } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export class NatStack extends Stack {
  /** The zone of each subnet to make. */
  readonly placements: Token<string[]>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    const layout = new TerraformData(this, 'layout', { input: Fn.tolist(['eu-west-1a', 'eu-west-1b', 'eu-west-1a']) });
    this.placements = layout.output;

    const subnets = count(this, 'public', this.placements.length, (scope, i) => {
      return new TerraformData(scope, 'subnet', { input: { zone: this.placements.at(i) } });
    });

    const zones = subnets.map((subnet) => subnet.output.get('zone')).distinct();
    const gateways = forEach(this, 'zone', zones, (scope, zone) => {
      return new TerraformData(scope, 'gateway', { input: `nat-${zone}` });
    });

    new Output(this, 'gateways', { value: gateways.map((gateway) => gateway.output) });
  }
}
