// A subnet per availability zone. One construct serves a constant, a variable and a data source, each in one stage.
import { Construct, count, Fn, Output, RemoteState, Stack, TerraformData, token, Variable } from 'stagecraft';
import type { Input, Token } from 'stagecraft';

interface SubnetsProps {
  readonly cidr: Input<string>;
  readonly zones: Input<string[]>;
}

export class Subnets extends Construct {
  readonly names: Token<string[]>;

  constructor(scope: Construct, id: string, props: SubnetsProps) {
    super(scope, id);
    const zones = token(props.zones);
    const subnets = count(this, 'zone', zones.length, (scope, i) => {
      const name = Fn.format('private-%03d', i.plus(1));
      const cidr = Fn.cidrsubnet(props.cidr, 8, i);
      return new TerraformData(scope, 'subnet', { input: { name, cidr, zone: zones.at(i) } });
    });
    this.names = subnets.map((subnet) => subnet.output.get('name'));
  }
}

export class Vpc extends Construct {
  readonly subnets: Subnets;

  constructor(scope: Construct, id: string, props: { readonly zones: Input<string[]> }) {
    super(scope, id);
    const block = new TerraformData(this, 'block', { input: '10.0.0.0/16' });
    this.subnets = new Subnets(this, 'private', { cidr: block.output, zones: props.zones });
  }
}

export interface NetworkProps {
  /** @default 'constant' */
  readonly zonesFrom?: 'constant' | 'variable' | 'lookup';
}

const ZONES_BY_REGION: Record<string, string> = {
  'eu-west-1': 'eu-west-1a,eu-west-1b,eu-west-1c',
  'us-west-1': 'us-west-1a,us-west-1c',
};

export class NetworkStack extends Stack {
  /** The variable, if the zones come from one. */
  readonly region?: Token<string>;
  readonly zones: Token<string[]>;

  constructor(scope: Construct, id: string, { zonesFrom = 'constant' }: NetworkProps = {}) {
    super(scope, id);

    if (zonesFrom === 'variable') {
      this.region = new Variable(this, 'region', { type: 'string', default: 'eu-west-1' }).value;
      this.zones = token(ZONES_BY_REGION).get(this.region).split(',');
    } else if (zonesFrom === 'lookup') {
      // Stands in for the aws_availability_zones data source.
      const backend = { type: 'local', config: { path: 'zones.state.json' } };
      this.zones = new RemoteState<{ names: string[] }>(this, 'available', { backend }).get('names');
    } else {
      this.zones = token(['eu-west-1a', 'eu-west-1b']);
    }

    const vpc = new Vpc(this, 'vpc', { zones: this.zones });
    new Output(this, 'subnets', { value: vpc.subnets.names });
  }
}
