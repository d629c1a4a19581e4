import { destroy as destroyUnits } from '../../deploy/runner/commands';
import { select } from '../../deploy/workspace/order';
import { checkVariables } from '../../deploy/workspace/variables';
import type { EngineOptions } from '../deploy/options';
import { reportOf } from '../deploy/result';
import { runWithEngine } from '../deploy/run';

export function destroy(stacks: readonly string[], options: EngineOptions): Promise<void> {
  return runWithEngine(options, async ({ session }) => {
    const chosen = select(session.setup.units, stacks);
    checkVariables(chosen, session.setup.units, session.setup);
    return reportOf(await destroyUnits(session, chosen), chosen);
  });
}
