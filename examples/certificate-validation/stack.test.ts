import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { CertificateStack } from './stack';

test('each challenge gets a record, keyed by its domain', () => {
  const stack = new CertificateStack(new App(), 'tls');
  const challenge = { domain: 'shop.test', name: '_x.shop.test', value: 'proof' };
  const result = simulate(stack, { given: [[stack.challenges, [challenge]]], echo: true });

  expect(result.instances('terraform_data.challenge_record')).toMatchObject([{ key: 'shop.test' }]);
  expect(result).toHaveOutputs({ validated: ['_x.shop.test'] });
});
