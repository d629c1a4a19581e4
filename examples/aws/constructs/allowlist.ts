import { Construct, count, token, type Input, type Token } from 'stagecraft';
import { SecurityGroup } from '../.gen/aws/security-group';

/** Below the default quota of 60. */
const RULES_PER_GROUP = 50;

export interface AllowlistProps {
  readonly vpcId: Input<string>;
  readonly ranges: Input<string[]>;
  readonly port: number;
}

/** As many security groups as it takes to admit every range. */
export class Allowlist extends Construct {
  readonly securityGroupIds: Token<string[]>;

  constructor(scope: Construct, id: string, { vpcId, ranges, port }: AllowlistProps) {
    super(scope, id);

    const chunks = token(ranges).distinct().chunk(RULES_PER_GROUP);
    const groups = count(this, 'chunk', chunks.length, (scope, index) => {
      const ingress = chunks
        .at(index)
        .map((range) => ({ protocol: 'tcp', fromPort: port, toPort: port, cidrBlocks: [range] }));
      return new SecurityGroup(scope, 'group', { vpcId, namePrefix: `${id}-${index}-`, ingress });
    });
    this.securityGroupIds = groups.map((group) => group.id);
  }
}
