import { Construct, forEach, token, type Input, type Provider } from 'stagecraft';
import { Route } from '../.gen/aws/route';
import { VpcPeeringConnection } from '../.gen/aws/vpc-peering-connection';
import { VpcPeeringConnectionAccepter } from '../.gen/aws/vpc-peering-connection-accepter';

/** Its values may come from this stack, another stack or a `RemoteState`. */
export interface PeeringSide {
  readonly vpcId: Input<string>;
  readonly cidrBlock: Input<string>;
  /** By a name that outlives the table, such as its zone. */
  readonly routeTableIds: Input<Record<string, string>>;
}

export interface PeeringProps {
  readonly local: PeeringSide;
  readonly peer: PeeringSide;
  readonly peerRegion: string;
  readonly peerProvider: Provider;
}

/** Connects two VPCs across regions, with a route to the other side in every table of both. */
export class Peering extends Construct {
  constructor(scope: Construct, id: string, { local, peer, peerRegion, peerProvider }: PeeringProps) {
    super(scope, id);

    const request = new VpcPeeringConnection(this, 'request', {
      vpcId: local.vpcId,
      peerVpcId: peer.vpcId,
      peerRegion,
    });
    const accepted = new VpcPeeringConnectionAccepter(
      this,
      'accepter',
      { vpcPeeringConnectionId: request.id, autoAccept: true },
      { provider: peerProvider },
    );

    const addRoutes = (id: string, from: PeeringSide, to: PeeringSide, provider?: Provider) =>
      forEach(this, id, token(from.routeTableIds), (scope, routeTableId) => {
        const route = { routeTableId, destinationCidrBlock: to.cidrBlock, vpcPeeringConnectionId: accepted.id };
        return new Route(scope, 'route', route, { provider });
      });
    addRoutes('outbound', local, peer);
    addRoutes('inbound', peer, local, peerProvider);
  }
}
