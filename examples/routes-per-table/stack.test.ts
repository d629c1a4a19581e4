import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { RoutingStack } from './stack';

test('a late number of tables costs one stage, and their routes no more', () => {
  const stack = new RoutingStack(new App(), 'routing', { sizeFrom: 'resource' });
  const result = simulate(stack, { given: [[stack.size, 3]], echo: true });

  expect(result).toHaveStages(2);
  expect(result).toHaveOutputs({ routed: ['rtb-0', 'rtb-1', 'rtb-2'] });
});
