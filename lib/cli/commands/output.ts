import { readOutputs } from '../../deploy/runner/commands';
import { select } from '../../deploy/workspace/order';
import type { EngineOptions } from '../deploy/options';
import { reportOf } from '../deploy/result';
import { runWithEngine } from '../deploy/run';

export function output(stacks: readonly string[], options: EngineOptions): Promise<void> {
  return runWithEngine({ ...options, check: false }, async ({ session, console }) => {
    const chosen = select(session.setup.units, stacks);
    const result = await readOutputs(session, chosen);
    const report = reportOf(result, chosen);
    if (!report.text && result.failures.length === 0)
      console.line('There are no outputs. They appear once a stack is wholly deployed.');
    return { ...report, document: { outputs: Object.fromEntries(result.outputs) } };
  });
}
