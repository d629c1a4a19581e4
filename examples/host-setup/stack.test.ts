import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { HostsStack } from './stack';

test('each host gets its own message', () => {
  const stack = new HostsStack(new App(), 'hosts', { sizeFrom: 'variable' });
  const result = simulate(stack, { variables: { hosts: 3 } });

  expect(result).toHaveCount('setup', { known: 'plan', value: 3 });
  expect(result).toHaveInstances('terraform_data.setup_command', 1, { input: expect.stringContaining('[2]') });
});
