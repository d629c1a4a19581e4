import { expect, test } from '@jest/globals';
import { App, TerraformData } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { NetworkStack } from './stack';

// What addressesOf(stack) gave for the version that is deployed.
const deployed = [
  'network:terraform_data.vpc_block',
  'network:terraform_data.vpc_private_zone_subnet[0]',
  'network:terraform_data.vpc_private_zone_subnet[1]',
];

test('no refactoring destroys a deployed subnet', () => {
  expect(new NetworkStack(new App(), 'network')).toKeepAddresses(deployed);
});

test('each zone of the region gets its own range', () => {
  const stack = new NetworkStack(new App(), 'network', { zonesFrom: 'variable' });
  const result = simulate(stack, { variables: { region: 'us-west-1' }, echo: true });

  expect(result).toHaveInstance(TerraformData, { input: { zone: 'us-west-1c', cidr: '10.0.1.0/24' } });
});
