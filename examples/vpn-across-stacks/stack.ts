// A VPN connection per gateway of another stack. That stack is deployed first, so neither needs a second stage.
import { count, Fn, Output, Stack, TerraformData, token } from 'stagecraft';
import type { Construct, Input, Token } from 'stagecraft';

export class HubStack extends Stack {
  readonly gatewayAddresses: Token<string[]>;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    const gateways = new TerraformData(this, 'gateways', { input: Fn.tolist(['203.0.113.1', '203.0.113.2']) });
    this.gatewayAddresses = gateways.output;
  }
}

export interface BranchProps {
  readonly gatewayAddresses: Input<string[]>;
}

export class BranchStack extends Stack {
  constructor(scope: Construct, id: string, props: BranchProps) {
    super(scope, id);

    const addresses = token(props.gatewayAddresses);
    const connections = count(this, 'vpn', addresses.length, (scope, i) => {
      return new TerraformData(scope, 'connection', { input: addresses.at(i) });
    });

    new Output(this, 'peers', { value: connections.map((connection) => connection.output) });
  }
}
