import { App, attribute, count, forEach, Output, Resource, resource, Stack, TerraformData } from 'stagecraft';
import type { Token } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';

@resource('dns_zone')
class Zone extends Resource<object> {
  @attribute() readonly nameServers!: Token<string[]>;
}

@resource('dns_record')
class DnsRecord extends Resource<object> {}

const app = new App();
const stack = new Stack(app, 'dns');
const zone = new Zone(stack, 'zone', {});
const records = count(
  stack,
  'ns',
  zone.nameServers.length,
  (scope, i) => {
    forEach(scope, 'probe', ['tcp', 'udp'], (scope) => new TerraformData(scope, 'check'));
    const args = { content: zone.nameServers.at(i), rule: { ttl: 60, ports: [53, 853] }, flags: new Set(['ab', 'ac']) };
    return new DnsRecord(scope, 'record', args);
  },
  { max: 5 },
);
new Output(stack, 'summary', { value: { records: records.length, zone: 'main' } });
new Stack(app, 'empty');
const given = [[zone.nameServers, ['one.test', 'two.test']]] as const;
const result = simulate(stack, { given });

test('an address that selects nothing is answered with the addresses that exist', () => {
  expect(() => expect(result).toHaveInstances('dns_record.ns', 2)).toThrow(/2 of dns_record.ns_record/);
});

test('stages, by number and by address, with no simulation', () => {
  expect(stack).toHaveStages(2);
  expect(result).not.toHaveStages(1);
  expect(stack).toHaveStages([['dns_zone.zone'], ['dns_record.ns_record', 'terraform_data.ns_probe_check']]);
  expect(stack).not.toHaveStages([['dns_zone.zone'], ['dns_record.ns_record']]);
  expect(() => expect(stack).toHaveStages(1)).toThrow(/dns\/ns \(.*:\d+\) waits for dns_zone.zone.name_servers/);
});

test('the stage of a class, a construct, a repeat, a type and an address', () => {
  for (const selector of [Zone, zone, 'dns_zone', 'dns_zone.zone']) expect(app).toDeployInStage(selector, 1);
  expect(stack).toDeployInStage(records, 2);
  expect(() => expect(stack).toDeployInStage(records, 1)).toThrow('dns_record.ns_record is in stage 2');
});

test("a count's class, bounds and simulated value", () => {
  expect(stack).toHaveCount(records, 'apply');
  expect(app).toHaveCount('dns/ns', { min: 0, waitsFor: ['dns_zone.zone.name_servers'] });
  expect(stack).not.toHaveCount('ns', { value: 2 });
  expect(result).toHaveCount('ns', { known: 'apply', value: 2 });
  expect(result).toHaveCount('ns/probe', { value: 4 });
  expect(() => expect(stack).toHaveCount(records, 'synth')).toThrow("known: expected 'synth', found 'apply'");
});

test('instances, by partial arguments and asymmetric matchers at any depth', () => {
  expect(result).toHaveInstance(DnsRecord, { rule: { ports: [53, expect.any(Number)] }, absent: undefined });
  expect(result).not.toHaveInstance(DnsRecord, { rule: { ports: [53] } });
  expect(result).toHaveInstances(DnsRecord, 2);
  expect(result).toHaveInstances(DnsRecord, 1, { content: expect.stringMatching(/^two/) });
  expect(result).toHaveInstances(DnsRecord, [{ content: 'one.test' }, { content: 'two.test' }]);
  expect(result).not.toHaveInstances(DnsRecord, [{ content: 'one.test' }]);
  expect(result).not.toHaveInstances(DnsRecord, [{}, {}, {}]);
});

test('a set matches in any order, also where a loose item could take the place of a strict one', () => {
  expect(result).toHaveInstance(DnsRecord, { flags: new Set([expect.stringContaining('a'), 'ab']) });
  expect(result).toHaveInstance(DnsRecord, { flags: expect.arrayContaining(['ac']) });
  expect(result).not.toHaveInstance(DnsRecord, { flags: ['ab', 'ab'] });
});

test('a failure shows the nearest instance and the difference', () => {
  const failing = () => expect(result).toHaveInstance(DnsRecord, { content: 'two.text', rule: { ttl: 60 } });
  expect(failing).toThrow(
    /nearest is dns_record.ns_record\[1\].*\n {2}content: expected 'two.text', found 'two.test'$/,
  );
  expect(() => expect(result).toHaveInstance('dns_recrod')).toThrow('2 of dns_record');
  expect(() => expect(result).not.toHaveInstance(Zone)).toThrow(/not to have an instance of Zone[^]*dns_zone.zone/);
});

test('an output is compared whole', () => {
  expect(result).toHaveOutputs({ summary: { records: 2, zone: expect.any(String) } });
  expect(simulate(app, { given })).toHaveOutputs({ dns: { summary: expect.objectContaining({ records: 2 }) } });
  expect(() => expect(result).toHaveOutputs({ summary: { records: 2 } })).toThrow(
    "summary.zone: expected nothing, found 'main'",
  );
});

test('a mistake in the test fails under .not too', () => {
  expect(() => expect({}).not.toHaveStages(1)).toThrow('needs a Stack');
  expect(() => expect(app).not.toHaveStages(1)).toThrow('this app has 2');
  expect(() => expect(stack).not.toHaveCount('sn', 'apply')).toThrow('Use one of: dns/ns, dns/ns/probe');
  expect(() => expect(stack).not.toDeployInStage('dns_zon', 1)).toThrow('finds no resource');
  expect(() => expect(result).not.toHaveInstance(DnsRecord, { content: zone.nameServers })).toThrow('holds a token');
});

test('a snapshot of a simulation holds no path and no line', () => {
  const small = new Stack(new App(), 'small');
  new Output(small, 'id', { value: new TerraformData(small, 'one', { input: 1 }).id });
  expect(simulate(small)).toMatchInlineSnapshot(`
    {
      "instances": [
        {
          "address": "terraform_data.one",
          "args": {
            "input": 1,
          },
          "key": undefined,
          "stack": "small",
          "stage": 1,
          "type": "terraform_data",
        },
      ],
      "outputs": {
        "id": "<terraform_data.one.id>",
      },
    }
  `);
});
