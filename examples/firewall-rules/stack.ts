// A rule per new security group. A list keeps its length though its items are unknown; a joined string loses it.
import { count, Output, Stack, TerraformData, token } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export interface FirewallProps {
  /** Passes the ids as one comma-joined string, as some modules do. */
  readonly joined?: boolean;
  /** Claims that no id holds a comma, which gives the joined string its length back. */
  readonly assumeNoCommas?: boolean;
}

export class FirewallStack extends Stack {
  readonly webGroupId: Token<string>;
  readonly workerGroupId: Token<string>;

  constructor(scope: Construct, id: string, props: FirewallProps = {}) {
    super(scope, id);

    this.webGroupId = new TerraformData(this, 'web', { input: 'sg-web' }).output;
    this.workerGroupId = new TerraformData(this, 'worker', { input: 'sg-worker' }).output;

    let groupIds = token([this.webGroupId, this.workerGroupId]);
    if (props.assumeNoCommas) groupIds = groupIds.assume({ excludes: ',' });
    if (props.joined) groupIds = groupIds.join(',').split(',');

    const rules = count(this, 'allow', groupIds.length, (scope, i) => {
      return new TerraformData(scope, 'rule', { input: { port: 5432, source: groupIds.at(i) } });
    });

    new Output(this, 'allowed', { value: rules.map((rule) => rule.output.get('source')) });
  }
}
