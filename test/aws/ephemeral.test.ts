import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { unzipSync } from 'fflate';
import { Workspace } from '../deploy/cli-support';
import { awsToolchain } from '../support/aws';
import { Emulator } from '../support/emulator';
import { onEachEngine, takingTurns } from '../support/engines';

const toolchain = awsToolchain();
const GIVEN = 'given-only-for-this-run';

const appFor = (name: string) => `const { Provider, RawEphemeralResource, RawResource } = require('stagecraft');
const main = new Stack(app, 'main');
new Provider(main, 'aws', { config: { region: 'us-east-1', skipMetadataApiCheck: true, skipCredentialsValidation: true, skipRequestingAccountId: true } });
main.override('terraform.provider_meta.aws', { user_agent: ['example/1.0'] });
const given = new Variable(main, 'given', { type: 'string', ephemeral: true }).value;
const password = new RawEphemeralResource(main, 'password', 'random_password', { length: 24, special: false });
const size = new TerraformData(main, 'size', { input: 1 });
count(main, 'each', size.output, (scope) => new RawResource(scope, 'parameter', 'aws_ssm_parameter', {
  name: '/${name}/password', type: 'String', value_wo: Fn.join(' ', [given, password.attr('result')]), value_wo_version: 1,
}));
if (${name === 'terraform'})
  new RawResource(main, 'adopted', 'aws_ssm_parameter', { name: '/adopted', type: 'String', value: 'x' }, { importIdentity: { name: '/adopted' } });`;

(toolchain ? describe : describe.skip)('with the AWS provider', () => {
  let aws: Emulator;
  beforeAll(async () => (aws = await Emulator.start(toolchain!)));
  afterAll(() => aws?.stop());

  async function ssm(action: string, body: object) {
    const authorization =
      'AWS4-HMAC-SHA256 Credential=testing/20200101/us-east-1/ssm/aws4_request, SignedHeaders=host, Signature=0';
    const headers = {
      authorization,
      'x-amz-target': `AmazonSSM.${action}`,
      'content-type': 'application/x-amz-json-1.1',
    };
    return (await fetch(aws.url, { method: 'POST', headers, body: JSON.stringify(body) })).json() as Promise<any>;
  }

  onEachEngine('an ephemeral password', (engine) => {
    const test = takingTurns(engine, 'terraform');
    test('reaches a write-only argument through two saved rounds, and is found nowhere else', async () => {
      const site = new Workspace(engine, appFor(engine.name));
      site.env = { ...toolchain!.env, AWS_ENDPOINT_URL: aws.url };
      await ssm('PutParameter', { Name: '/adopted', Type: 'String', Value: 'x', Overwrite: true });
      const seen: string[] = [];
      const run = async (...args: string[]) =>
        seen.push(...Object.values(await site.succeed(...args, '--var', `given=${GIVEN}`)).map(String));
      for (const round of [1, 2]) {
        await run('plan', '--out', 'round');
        const saved = site.read('round');
        const plan = unzipSync(Buffer.from(JSON.parse(saved).content.rounds[0].data, 'base64'));
        seen.push(saved, ...Object.values(plan).map((bytes) => Buffer.from(bytes).toString('latin1')));
        if (round === 1)
          expect((await site.fail('deploy', '--plan', 'round')).stderr).toContain('The variable "given" is ephemeral');
        await run('deploy', '--plan', 'round');
      }

      const [given, password] = (await ssm('GetParameter', { Name: `/${engine.name}/password` })).Parameter.Value.split(
        ' ',
      );
      expect([given, password.length]).toEqual([GIVEN, 24]);
      const files = execFileSync('find', [site.directory, '-type', 'f'], { encoding: 'utf8' }).trim().split('\n');
      const everything = [...seen, ...files.map((file) => fs.readFileSync(file, 'latin1'))].join('\n');
      expect([given, password].filter((secret) => everything.includes(secret))).toEqual([]);
      expect(everything.includes('Plan: 1 to import')).toBe(engine.name === 'terraform');
    });
  });
});
