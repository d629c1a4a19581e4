import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { LoadBalancerStack } from './stack';

test.each([
  ['', 0],
  ['i-01', 1],
  ['i-01,i-02', 2],
])('the ids "%s" make %i attachments', (ids, value) => {
  const stack = new LoadBalancerStack(new App(), 'balancer');
  expect(simulate(stack, { given: [[stack.instanceIds, ids]] })).toHaveCount('target', { known: 'apply', value });
});
