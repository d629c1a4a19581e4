import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { awsToolchain } from '../support/aws';
import { Emulator } from '../support/emulator';
import { engines } from '../support/engines';
import { project, readFiles, REPOSITORY, SYNTH } from '../support/project';
import { startCloudWatchAdapter } from './cloudwatch-adapter';

/** `npm run test:aws` sets it. Without it, one engine makes a first deploy of the stack that combines the most. */
const everything = Boolean(process.env.STAGECRAFT_TEST_AWS_ALL);
const STACKS = everything ? ['hub', 'spoke', 'dns'] : ['hub'];
const ENGINES = everything ? ['tofu', 'terraform'] : ['tofu'];
const BUCKET = 'stagecraft-state';
const UNTIL_HUNG = 1_800_000;

const toolchain = awsToolchain();
const rangesOf = (length: number) => Array.from({ length }, (_, i) => `198.51.100.${i * 4}/30`);
const textsOf = (tag: string, xml: string) =>
  [...xml.matchAll(new RegExp(`<${tag}>([^<]*)</${tag}>`, 'g'))].map((match) => match[1]!).sort();

/** The attributes of every instance of a type, from the text of a state. */
function instancesOf(type: string, state: string): Record<string, any>[] {
  const resources: { type: string; instances: { attributes: object }[] }[] = JSON.parse(state).resources;
  return resources.filter((one) => one.type === type).flatMap((one) => one.instances.map((it) => it.attributes));
}

for (const name of ENGINES) {
  const engine = engines.find((found) => found.name === name);

  (engine && toolchain ? describe : describe.skip)(`the AWS example (${STACKS.join(', ')}) on ${name}`, () => {
    let aws: Emulator;
    let cloudWatch: Awaited<ReturnType<typeof startCloudWatchAdapter>>;
    let directory: string;
    let vpcId: string;

    const hubState = () => aws.request('s3', `/${BUCKET}/hub.tfstate`);
    const localState = (stack: string) => fs.readFileSync(path.join(directory, `terraform.${stack}.tfstate`), 'utf8');

    /** Not `spawnSync`: the emulator stops when nothing reads its log. */
    async function synth(command: string, variables: Record<string, unknown>) {
      const args = [SYNTH, command, ...STACKS, '--engine', engine!.path, '--auto-approve', '--json'];
      args.push('--context', `stateBucket=${BUCKET}`);
      for (const [key, value] of Object.entries(variables)) args.push('--var', `${key}=${JSON.stringify(value)}`);
      const endpoints = ['', '_S3', '_STS', '_IAM'].map((service) => [`AWS_ENDPOINT_URL${service}`, aws.url]);
      const env = { ...toolchain!.env, ...Object.fromEntries(endpoints), AWS_ENDPOINT_URL_CLOUDWATCH: cloudWatch.url };
      const child = spawn(process.execPath, args, { cwd: directory, env, stdio: ['ignore', 'pipe', 'pipe'] });
      let [stdout, stderr] = ['', ''];
      child.stdout.on('data', (chunk) => (stdout += chunk));
      child.stderr.on('data', (chunk) => (stderr += chunk));
      const [status] = await once(child, 'close');
      if (status !== 0) throw new Error(`synth ${command} exited ${status}\n${stderr.slice(-4000)}`);
      return JSON.parse(stdout);
    }

    async function expectHub(zones: number, ranges: string[], rulesPerGroup: number[]) {
      const subnets = [0, 128].flatMap((first) => Array.from({ length: zones }, (_, i) => `10.0.${first + i}.0/24`));
      expect(textsOf('cidrBlock', await aws.describe('Subnets', vpcId))).toEqual(subnets.sort());

      const natGateways = textsOf('natGatewayId', await aws.describe('NatGateways', vpcId));
      const tables = await aws.describe('RouteTables', vpcId);
      expect(natGateways).toHaveLength(zones);
      expect(textsOf('natGatewayId', tables)).toEqual(natGateways);
      expect(textsOf('vpcPeeringConnectionId', tables)).toHaveLength(everything ? zones : 0);

      const admitted = textsOf('cidrIp', await aws.describe('SecurityGroups', vpcId));
      expect(admitted.filter((range) => range !== '0.0.0.0/0')).toEqual([...ranges].sort());
      const groups = instancesOf('aws_security_group', await hubState());
      expect(groups.map((group) => group.ingress.length)).toEqual(rulesPerGroup);
    }

    beforeAll(async () => {
      const files = Object.entries(readFiles(path.join(REPOSITORY, 'examples/aws')));
      // Not the state of someone who has deployed the example.
      directory = project(Object.fromEntries(files.filter(([file]) => /\.ts$|^cdk\.json$/.test(file))));
      aws = await Emulator.start(toolchain!);
      cloudWatch = await startCloudWatchAdapter(aws.url);
      await aws.request('s3', `/${BUCKET}`, { method: 'PUT' });
    });
    afterAll(async () => {
      cloudWatch?.stop();
      await aws?.stop();
    });

    test(
      'a first deploy makes every instance, with the state of the hub in S3',
      async () => {
        const { outputs, rounds } = await synth('deploy', { cdn_ranges: rangesOf(52) });
        vpcId = outputs.hub.vpc_id;

        const hubRounds = rounds.filter(({ stack }: { stack: string }) => stack === 'hub');
        expect(hubRounds).toMatchObject([{ kind: 'targeted' }, { kind: 'full' }]);
        await expectHub(2, rangesOf(52), [50, 2]);
        const state = await hubState();
        const notified = { alarm_actions: [instancesOf('aws_sns_topic', state)[0]!.arn] };
        expect(instancesOf('aws_cloudwatch_metric_alarm', state)).toMatchObject([notified, notified]);
        expect(fs.existsSync(path.join(directory, 'terraform.hub.tfstate'))).toBe(false);
      },
      UNTIL_HUNG,
    );

    if (everything) {
      test('the spoke routes to the hub from its own region', async () => {
        const spokeVpcId = instancesOf('aws_vpc', localState('spoke'))[0]!.id;
        const tables = await aws.describe('RouteTables', spokeVpcId, 'eu-west-1');
        expect(textsOf('destinationCidrBlock', tables)).toContain('10.0.0.0/16');
      });

      test('the zone is delegated, and each name of the certificate has its record', async () => {
        const state = localState('dns');
        const zoneOf = (domain: string) => instancesOf('aws_route53_zone', state).find((zone) => zone.name === domain)!;
        const recordsOf = (domain: string) =>
          aws.request('route53', `/2013-04-01/hostedzone/${zoneOf(domain).zone_id}/rrset`);

        const nameServers = zoneOf('app.example.com').name_servers;
        const delegation = instancesOf('aws_route53_record', state).find((record) => record.type === 'NS')!;
        expect(nameServers).toHaveLength(4);
        expect([...delegation.records].sort()).toEqual([...nameServers].sort());
        expect(textsOf('Name', await recordsOf('example.com'))).toContain('app.example.com.');
        expect(textsOf('Type', await recordsOf('app.example.com'))).toEqual(['CNAME', 'CNAME', 'NS', 'SOA']);
        expect(instancesOf('aws_acm_certificate_validation', state)[0]!.validation_record_fqdns).toHaveLength(2);
      });
    }

    const changed = { cdn_ranges: rangesOf(10), max_zones: 3 };

    if (everything) {
      test(
        'a change removes a security group and adds a zone',
        async () => {
          await synth('deploy', changed);
          await expectHub(changed.max_zones, changed.cdn_ranges, [10]);
        },
        UNTIL_HUNG,
      );

      test(
        'destroy leaves nothing',
        async () => {
          await synth('destroy', changed);

          expect(textsOf('vpcId', await aws.describe('Vpcs'))).not.toContain(vpcId);
          expect(textsOf('Id', await aws.request('route53', '/2013-04-01/hostedzone'))).toEqual([]);
          const states = [await hubState(), ...STACKS.slice(1).map(localState)];
          expect(states.flatMap((state) => JSON.parse(state).resources)).toEqual([]);
        },
        UNTIL_HUNG,
      );
    }
  });
}
