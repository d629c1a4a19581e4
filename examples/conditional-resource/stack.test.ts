import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { ReplicaStack } from './stack';

test.each([
  ['prod', 'replica.db.prod.example.com'],
  ['dev', 'db.dev.example.com'],
])('%s reads from %s', (environment, endpoint) => {
  const stack = new ReplicaStack(new App(), 'database', { switchFrom: 'resource' });
  expect(simulate(stack, { variables: { environment }, echo: true })).toHaveOutputs({ read_from: endpoint });
});
