import { onEachEngineWithProviders, takingTurns } from '../support/engines';
import { findPostgres } from '../support/toolchain';
import { startPg, type Backend } from './backends';
import { liveThrough } from './life-cycle';

const bin = findPostgres();

(bin ? describe : describe.skip)('with PostgreSQL', () => {
  let backend: Backend;
  beforeAll(async () => (backend = await startPg(bin as string)));
  afterAll(() => backend?.stop());

  onEachEngineWithProviders('two environments', (engine) => {
    const test = takingTurns(engine, 'terraform');
    test('live through a refused write, a stale lock, drift and a rename', () => liveThrough(engine, backend));
  });
});
