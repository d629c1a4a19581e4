// A cluster, then a provider configured from it. `waitFor` keeps the provider's resources out of the first plan.
import { attribute, Output, Provider, Resource, resource, Stack, TerraformData } from 'stagecraft';
import type { Construct, Input, Token } from 'stagecraft';

@resource('tls_private_key')
export class PrivateKey extends Resource<{ algorithm: Input<string> }> {
  @attribute() readonly algorithm!: Token<string>;
}

export class ClusterStack extends Stack {
  readonly endpoint: Token<string>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    const cluster = new TerraformData(this, 'cluster', { input: 'https://cluster.invalid' });
    this.endpoint = cluster.output;

    // Stands in for the kubernetes provider, which calls its cluster while it plans. This one makes no connection.
    new Provider(this, 'tls', {
      source: 'hashicorp/tls',
      version: '~> 4.0',
      config: { proxy: { url: this.endpoint } },
      blocks: ['proxy'],
      waitFor: [cluster],
    });
    const key = new PrivateKey(this, 'key', { algorithm: 'ED25519' });

    new Output(this, 'key_algorithm', { value: key.algorithm });
  }
}
