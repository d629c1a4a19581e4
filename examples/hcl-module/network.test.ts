import path from 'node:path';
import { expect, test } from '@jest/globals';
import { forEachSize, simulateRoot, type Given } from 'stagecraft/testing';
import 'stagecraft/testing/jest';

const network = path.join(__dirname, 'network');
const cidr = '10.0.0.0/16';
const threeZones: Given = ['data.aws_availability_zones.all.names', ['a', 'b', 'c']];

test('by default there is a private subnet in each of two zones', () => {
  const result = simulateRoot(network, { variables: { cidr }, given: [threeZones] });

  expect(result).toHaveInstances('aws_subnet', [
    { availability_zone: 'a', cidr_block: '10.0.0.0/24', map_public_ip_on_launch: false },
    { availability_zone: 'b', cidr_block: '10.0.1.0/24', map_public_ip_on_launch: false },
  ]);
  expect(result).not.toHaveInstance('aws_internet_gateway');
});

test('only a public tier is open to the internet', () => {
  const tiers = { web: { public: true, ports: [443] }, db: { ports: [5432] } };
  const result = simulateRoot(network, { variables: { cidr, tiers }, given: [threeZones] });

  expect(result).toHaveInstances('aws_internet_gateway', 1);
  expect(result).toHaveInstances('aws_security_group', [
    { name: 'db', ingress: [{ from_port: 5432, cidr_blocks: [cidr] }] },
    { name: 'web', ingress: [{ from_port: 443, cidr_blocks: ['0.0.0.0/0'] }] },
  ]);
});

test('the output has the id of each subnet', () => {
  const result = simulateRoot(network, {
    variables: { cidr },
    given: [threeZones, ['aws_subnet.this.id', ({ key }) => `subnet-${key}`]],
  });

  expect(result).toHaveOutputs({ subnet_ids: { 'app-a': 'subnet-app-a', 'app-b': 'subnet-app-b' } });
});

test('a range that is no CIDR block is refused', () => {
  expect(() => simulateRoot(network, { variables: { cidr: '10.0.0.0' }, given: [threeZones] })).toThrow(
    'The range must be in CIDR notation',
  );
});

test('it works in a region with any number of zones', () => {
  forEachSize(
    network,
    (result, sizes) => {
      expect(result).toHaveInstances('aws_subnet', Math.min(2, sizes['data.aws_availability_zones.all.names']!));
    },
    { variables: { cidr } },
  );
});
