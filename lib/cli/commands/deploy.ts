import { acceptDrift, deploy as deployUnits } from '../../deploy/runner/commands';
import { prepare } from '../../deploy/runner/preflight';
import { applySavedRounds } from '../../deploy/runner/saved-rounds';
import type { EngineOptions } from '../deploy/options';
import { reportOf } from '../deploy/result';
import { runWithEngine, type Context, type Report } from '../deploy/run';
import { chosenStacks } from '../deploy/stacks';

export interface DeployOptions extends EngineOptions {
  readonly plan?: string;
}

export function deploy(stacks: readonly string[], options: DeployOptions): Promise<void> {
  return runWithEngine(options, async (context) => {
    if (options.plan !== undefined) return deploySaved(context, options.plan);
    const { session } = context;
    const chosen = chosenStacks(session.setup.units, stacks, options);
    await prepare(session, chosen, options.refreshOnly ? 'changes' : 'creates');
    return reportOf(await (options.refreshOnly ? acceptDrift : deployUnits)(session, chosen), chosen);
  });
}

async function deploySaved({ session, console }: Context, file: string): Promise<Report> {
  const { more, ...result } = await applySavedRounds(session, file, (stack, round) => console.show(stack, round));
  const { document, text, ...report } = reportOf(result, session.setup.units);
  const ending = more ? 'More rounds remain. Save the next with `synth plan --out <file>`.' : 'No rounds remain.';
  return { ...report, document: { ...document, more }, text: [text, ending].filter(Boolean).join('\n\n') };
}
