// An NS record per name server of a new zone. That takes two stages, or one if you know how many there will be.
import { count, Fn, Output, Stack, TerraformData } from 'stagecraft';
import type { Construct, Token } from 'stagecraft';

export interface DnsProps {
  /** How many name servers the DNS provider always gives. The deploy checks it before it makes any record. */
  readonly assumedNameServers?: number;
}

export class DnsStack extends Stack {
  readonly nameServers: Token<string[]>;

  constructor(scope: Construct, id: string, { assumedNameServers: length }: DnsProps = {}) {
    super(scope, id);

    const zone = new TerraformData(this, 'zone', {
      input: Fn.tolist(['ns1.example.net', 'ns2.example.net', 'ns3.example.net', 'ns4.example.net']),
    });
    this.nameServers = zone.output;

    const servers = length === undefined ? this.nameServers : this.nameServers.assume({ length });
    const records = count(this, 'ns', servers.length, (scope, i) => {
      return new TerraformData(scope, 'record', { input: { type: 'NS', content: servers.at(i) } });
    });

    new Output(this, 'delegated_to', { value: records.map((record) => record.output.get('content')) });
  }
}
