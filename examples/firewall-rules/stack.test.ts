import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import 'stagecraft/testing/jest';
import { FirewallStack } from './stack';

test('joining the ids costs a stage, unless they are known to hold no comma', () => {
  expect(new FirewallStack(new App(), 'firewall')).toHaveStages(1);
  expect(new FirewallStack(new App(), 'firewall', { joined: true })).toHaveStages(2);
  expect(new FirewallStack(new App(), 'firewall', { joined: true, assumeNoCommas: true })).toHaveStages(1);
});
