import { deploy as deployUnits } from '../../deploy/commands';
import { select, withUpstream } from '../../deploy/order';
import { checkVariables } from '../../deploy/variables';
import type { EngineOptions } from '../deploy/options';
import { reportOf } from '../deploy/result';
import { runWithEngine } from '../deploy/run';

export function deploy(stacks: readonly string[], options: EngineOptions): Promise<void> {
  return runWithEngine(options, async ({ session }) => {
    const { units } = session.setup;
    const chosen = withUpstream(select(units, stacks), units);
    await checkVariables(chosen, units, session.setup);
    return reportOf(await deployUnits(session, chosen), chosen);
  });
}
