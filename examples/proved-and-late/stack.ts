// Two counts over values that exist only after apply. One is proved at synthesis, and the other waits for a stage.
import { attribute, count, Fn, Output, Resource, resource, Stack, token } from 'stagecraft';
import type { Construct, Input, Token } from 'stagecraft';

// Each class is bound to the engine's built-in resource, which returns its input, so this deploys with no provider.
@resource('terraform_data')
export class Server extends Resource<{ input: Input<string> }> {
  @attribute({ name: 'output' }) readonly address!: Token<string>;
}

@resource('terraform_data')
export class Zone extends Resource<{ input: Input<string[]> }> {
  @attribute({ name: 'output' }) readonly nameServers!: Token<string[]>;
}

@resource('terraform_data')
export class DnsRecord extends Resource<{ input: Input<{ type: string; content: string }> }> {
  @attribute() readonly id!: Token<string>;
}

export class SiteStack extends Stack {
  readonly addresses: Token<string[]>;
  readonly nameServers: Token<string[]>;

  constructor(scope: Construct, id: string) {
    super(scope, id);

    const blue = new Server(this, 'blue', { input: '192.0.2.10' });
    const green = new Server(this, 'green', { input: '192.0.2.11' });
    const zone = new Zone(this, 'zone', {
      input: Fn.tolist(['ns1.example.net', 'ns2.example.net', 'ns3.example.net']),
    });
    this.addresses = token([blue.address, green.address]);
    this.nameServers = zone.nameServers;

    // Proved: whatever the addresses turn out to be, there are two.
    const hosts = count(this, 'a', this.addresses.length, (scope, i) => {
      return new DnsRecord(scope, 'record', { input: { type: 'A', content: this.addresses.at(i) } });
    });

    // Late: only the zone can say how many name servers it has.
    const delegations = count(this, 'ns', zone.nameServers.length, (scope, i) => {
      return new DnsRecord(scope, 'record', { input: { type: 'NS', content: zone.nameServers.at(i) } });
    });

    new Output(this, 'records', { value: hosts.length.plus(delegations.length) });
  }
}
