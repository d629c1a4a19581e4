// Published IP ranges, split into security groups that each stay within the limit on rules.
import { count, Fn, Output, RemoteState, Stack, TerraformData } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

const RULES_PER_GROUP = 50;

export class AllowlistStack extends Stack {
  readonly ranges: Token<string[]>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    // Stands in for the aws_ip_ranges data source.
    const published = new RemoteState<{ cidr_blocks: string[] }>(this, 'published', {
      backend: { type: 'local', config: { path: 'ranges.state.json' } },
    });
    this.ranges = published.get('cidr_blocks');

    const chunks = Fn.chunklist(this.ranges, RULES_PER_GROUP);
    const groups = count(this, 'cdn', chunks.length, (scope, i) => {
      // On a class that declares `ingress` among its blocks, this list becomes a dynamic block.
      const ingress = chunks.at(i).map((cidr) => ({ port: 443, cidr }));
      return new TerraformData(scope, 'group', { input: { name: `cdn-${i}`, ingress } });
    });

    new Output(this, 'rules_per_group', { value: groups.map((group) => group.output.get('ingress').length) });
  }
}
