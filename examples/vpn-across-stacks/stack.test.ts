import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { BranchStack, HubStack } from './stack';

test('the branch connects to each gateway of the hub', () => {
  const app = new App();
  const hub = new HubStack(app, 'hub');
  const branch = new BranchStack(app, 'branch', { gatewayAddresses: hub.gatewayAddresses });
  const result = simulate(app, { given: [[hub.gatewayAddresses, ['192.0.2.1']]], echo: true });

  expect(branch).toHaveCount('vpn', 'upstream');
  expect(result).toHaveOutputs({ branch: { peers: ['192.0.2.1'] } });
});
