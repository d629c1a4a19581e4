import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { NatStack } from './stack';

test('subnets in one zone share a gateway', () => {
  const stack = new NatStack(new App(), 'nat');
  const result = simulate(stack, { given: [[stack.placements, ['a', 'b', 'a']]], echo: true });

  expect(result).toDeployInStage('terraform_data.zone_gateway', 3);
  expect(result).toHaveOutputs({ gateways: { a: 'nat-a', b: 'nat-b' } });
});
