import { expect, test } from '@jest/globals';
import { App, TerraformData } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { PeeringStack } from './stack';

test('the tables of both teams are routed through the connection', () => {
  const stack = new PeeringStack(new App(), 'peering');
  const result = simulate(stack, {
    given: [
      [stack.appTableIds, 'rtb-1,rtb-2'],
      [stack.toolsTableId, 'rtb-3'],
    ],
  });

  expect(result).toHaveInstances(TerraformData, 3, { input: { via: '<terraform_data.connection.output>' } });
});
