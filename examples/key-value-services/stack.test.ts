import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { ServicesStack } from './stack';

test('a service listens on its ports, or on 80', () => {
  const stack = new ServicesStack(new App(), 'services');
  const result = simulate(stack, {
    given: [
      [stack.keys, ['services', 'api/ports']],
      [stack.values, ['api,web', '443,8443']],
    ],
    echo: true,
  });

  expect(result).toHaveInstances('terraform_data.app_port_listener', [
    { input: 'api:443' },
    { input: 'api:8443' },
    { input: 'web:80' },
  ]);
});
