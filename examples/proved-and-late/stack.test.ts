import { expect, test } from '@jest/globals';
import path from 'node:path';
import { App } from 'stagecraft';
import { check, simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { DnsRecord, SiteStack, Zone } from './stack';

const stack = new SiteStack(new App(), 'site');

test('only the name servers wait for a stage', () => {
  expect(stack).toHaveCount('a', { known: 'synth', value: 2 });
  expect(stack).toHaveCount('ns', 'apply');
  expect(stack).toDeployInStage(Zone, 1);
});

test('the zone is delegated to its name servers', () => {
  const result = simulate(stack, { given: [[stack.nameServers, ['ns1.test', 'ns2.test']]] });
  expect(result).toHaveInstances(DnsRecord, 2, { input: { type: 'NS', content: expect.stringMatching(/^ns\d/) } });
});

test('no token is used as if it were a value', () => {
  expect(check([path.join(__dirname, 'stack.ts')])).toEqual([]);
}, 60_000);
