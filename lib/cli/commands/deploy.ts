import { deploy as deployUnits } from '../../deploy/runner/commands';
import { applySavedRounds } from '../../deploy/runner/saved-rounds';
import { select, withUpstream } from '../../deploy/workspace/order';
import { checkVariables } from '../../deploy/workspace/variables';
import type { EngineOptions } from '../deploy/options';
import { reportOf } from '../deploy/result';
import { runWithEngine, type Context, type Report } from '../deploy/run';

export interface DeployOptions extends EngineOptions {
  readonly plan?: string;
}

export function deploy(stacks: readonly string[], options: DeployOptions): Promise<void> {
  return runWithEngine(options, async (context) => {
    if (options.plan !== undefined) return deploySaved(context, options.plan);
    const { session } = context;
    const { units } = session.setup;
    const chosen = withUpstream(select(units, stacks), units);
    checkVariables(chosen, units, session.setup);
    return reportOf(await deployUnits(session, chosen), chosen);
  });
}

async function deploySaved({ session, console }: Context, file: string): Promise<Report> {
  const { more, ...result } = await applySavedRounds(session, file, (stack, round) => console.show(stack, round));
  const { outcome, document, text } = reportOf(result, session.setup.units);
  const ending = more ? 'More rounds remain. Save the next with `synth plan --out <file>`.' : 'No rounds remain.';
  return { outcome, document: { ...document, more }, text: [text, ending].filter(Boolean).join('\n\n') };
}
