import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { DnsStack } from './stack';

test('each name server of the zone gets a record', () => {
  const stack = new DnsStack(new App(), 'dns');
  const result = simulate(stack, { given: [[stack.nameServers, ['a.test', 'b.test', 'c.test']]] });

  expect(result).toHaveStages([['terraform_data.zone'], ['terraform_data.ns_record']]);
  expect(result).toHaveInstances('terraform_data.ns_record', 3, { input: { type: 'NS' } });
  expect(result).toHaveInstance('terraform_data.ns_record', { input: { content: 'b.test' } });
});

test('assuming their number saves the stage, and keeps the addresses', () => {
  const stack = new DnsStack(new App(), 'dns', { assumedNameServers: 4 });

  expect(stack).toHaveStages(1);
  expect(stack).toKeepAddresses(new DnsStack(new App(), 'dns'));
});
