import { awsToolchain } from '../support/aws';
import { onEachEngineWithProviders } from '../support/engines';
import { startS3, type Backend } from './backends';
import { liveThrough } from './life-cycle';

const toolchain = awsToolchain();

(toolchain ? describe : describe.skip)('with the S3 emulator', () => {
  let backend: Backend;
  beforeAll(async () => (backend = await startS3(toolchain!)));
  afterAll(() => backend?.stop());

  onEachEngineWithProviders('two environments', (engine) => {
    test('live through a refused write, a stale lock, drift and a rename', () => liveThrough(engine, backend));
  });
});
