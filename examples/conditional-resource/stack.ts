// A resource switched on by a 0-or-1 value: in one stage from remote state, in two from a computed string.
import { Output, RemoteState, Stack, TerraformData, Variable, when } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export interface ReplicaProps {
  /** @default 'remoteState' */
  readonly switchFrom?: 'remoteState' | 'resource';
}

export class ReplicaStack extends Stack {
  /** The primary's endpoint, such as `db.prod.example.com`. */
  readonly endpoint: Token<string>;
  /** 0 or 1. */
  readonly replicas: Token<number>;

  constructor(scope: Construct, id: string, { switchFrom = 'remoteState' }: ReplicaProps = {}) {
    super(scope, id);

    const environment = new Variable(this, 'environment', { type: 'string', default: 'prod' });
    this.endpoint = new TerraformData(this, 'primary', { input: `db.${environment.value}.example.com` }).output;

    if (switchFrom === 'resource') {
      this.replicas = this.endpoint.replaceRegex('^db\\.prod\\..*', '1').replaceRegex('^db\\..*', '0').toNumber();
    } else {
      const backend = { type: 'local', config: { path: 'platform.state.json' } };
      this.replicas = new RemoteState<{ replicas: number }>(this, 'platform', { backend }).get('replicas');
    }

    const replica = when(this, 'replicated', this.replicas.equals(1), (scope) => {
      return new TerraformData(scope, 'replica', { input: `replica.${this.endpoint}` });
    });

    new Output(this, 'read_from', { value: replica.map((made) => made.output).orElse(this.endpoint) });
  }
}
