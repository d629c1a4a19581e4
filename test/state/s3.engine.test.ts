import { Workspace } from '../deploy/cli-support';
import { awsToolchain } from '../support/aws';
import { onEachEngineWithProviders, takingTurns } from '../support/engines';
import { startS3, type Backend } from './backends';
import { liveThrough } from './life-cycle';

const toolchain = awsToolchain();

(toolchain ? describe : describe.skip)('with the S3 emulator', () => {
  let backend: Backend;
  beforeAll(async () => (backend = await startS3(toolchain!)));
  afterAll(() => backend?.stop());

  onEachEngineWithProviders('two environments', (engine) => {
    const test = takingTurns(engine);
    test('live through a refused write, a stale lock, drift and a rename', () => liveThrough(engine, backend));

    test('may be workspaces, each created by its first deploy from a fresh output folder', async () => {
      const site = new Workspace(
        engine,
        `new TerraformData(new Stack(app, 'net', { backend: ${backend.declare(`'${engine.name}_spaces'`)} }), 'x');`,
      );
      for (const TF_WORKSPACE of ['one', 'two']) {
        site.env = { ...backend.env, TF_WORKSPACE };
        expect((await site.deploy()).applies).toBe(1);
        site.remove('cdk.out');
      }
    });
  });
});
