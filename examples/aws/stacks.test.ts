import { expect, test } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
import { NatGateway } from './.gen/aws/nat-gateway';
import { Route } from './.gen/aws/route';
import { Route53Record } from './.gen/aws/route53-record';
import { SecurityGroup } from './.gen/aws/security-group';
import { DnsStack, HubStack, SpokeStack } from './stacks';

const region = 'us-east-1';

function simulateNetworks(variables = {}) {
  const app = new App();
  const hub = new HubStack(app, 'hub', { region });
  const spoke = new SpokeStack(app, 'spoke', { region: 'eu-west-1', hub });
  return simulate(app, {
    variables,
    given: [
      [hub.network.availableZones, ['a', 'b', 'c']],
      [hub.network.vpc.cidrBlock, '10.0.0.0/16'],
      [spoke.network.availableZones, ['x', 'y']],
      [spoke.network.vpc.cidrBlock, '10.1.0.0/16'],
      ['aws_subnet.internet_public_subnet.availability_zone_id', 'az1', { instance: 'a' }],
      ['aws_subnet.internet_public_subnet.availability_zone_id', 'az2', { instance: 'b' }],
    ],
  });
}

test('each zone in use gets a NAT gateway, after its subnet', () => {
  const hub = simulateNetworks().stack('hub');

  expect(hub).toHaveInstances(NatGateway, 2);
  expect(hub).toDeployInStage(NatGateway, 2);
});

test('the 51st range opens a second security group', () => {
  const ranges = Array.from({ length: 51 }, (_, i) => `198.51.100.${i}/32`);
  const result = simulateNetworks({ cdn_ranges: ranges });

  expect(result).toHaveInstances(SecurityGroup, 2);
  expect(result).toHaveInstance(SecurityGroup, { ingress: [{ cidrBlocks: ['198.51.100.50/32'] }] });
});

test('every table on both sides of the peering gets a route', () => {
  const spoke = simulateNetworks().stack('spoke');

  expect(spoke).toHaveInstances(Route, 1, { destinationCidrBlock: '10.0.0.0/16' });
  expect(spoke).toHaveInstances(Route, 2, { destinationCidrBlock: '10.1.0.0/16' });
});

test('each challenge of the certificate gets a record', () => {
  const dns = new DnsStack(new App(), 'dns', { region, domain: 'example.com' });
  const challenges = ['app.example.com', 'www.app.example.com'].map((domainName) => ({
    domainName,
    resourceRecordName: `_check.${domainName}`,
    resourceRecordType: 'CNAME',
    resourceRecordValue: 'proof.example.net',
  }));
  const result = simulate(dns, { given: [[dns.certificate.request.domainValidationOptions, challenges]] });

  expect(result).toHaveInstances(Route53Record, 2, { type: 'CNAME' });
  expect(result).toHaveInstance(Route53Record, { name: '_check.www.app.example.com' });
});
