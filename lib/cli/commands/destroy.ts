import { destroy as destroyUnits } from '../../deploy/runner/commands';
import { prepare } from '../../deploy/runner/preflight';
import { select } from '../../deploy/workspace/order';
import type { EngineOptions } from '../deploy/options';
import { reportOf } from '../deploy/result';
import { runWithEngine } from '../deploy/run';

export function destroy(stacks: readonly string[], options: EngineOptions): Promise<void> {
  return runWithEngine(options, async ({ session }) => {
    const chosen = select(session.setup.units, stacks);
    await prepare(session, chosen, 'changes');
    return reportOf(await destroyUnits(session, chosen), chosen);
  });
}
