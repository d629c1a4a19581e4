import path from 'node:path';
import { appliesChanges, passThrough } from '../../deploy/runner/pass-through';
import { selectOne } from '../../deploy/workspace/order';
import { checkVariables } from '../../deploy/workspace/variables';
import { splitFlag } from '../../engine/flags';
import type { EngineOptions } from '../deploy/options';
import { reportOn, runWithEngine } from '../deploy/run';
import { ReportedFailure } from '../reported-failure';

export async function engine(stack: string | undefined, options: EngineOptions): Promise<void> {
  // They take the way of every other variable, which keeps their values out of the engine's arguments.
  const { own, others: args } = splitFlag(options.planArgs ?? [], 'var|var-file');
  const fromHere = (flag: string): string => flag.replace(/(?<=^-var-file=).*/s, (file) => path.resolve(file));
  const planArgs = options.dir === undefined ? own.map(fromHere) : own;
  const ended = { exitCode: 0 };
  await runWithEngine(
    { ...options, planArgs, check: options.check && appliesChanges(args) },
    ({ session, console }) => {
      const unit = selectOne(session.setup.units, stack);
      checkVariables([], session.setup.units, session.setup);
      // The terminal is the engine's from here on.
      console.close();
      return reportOn(unit, async () => {
        ended.exitCode = await passThrough(unit, session, args);
        return '';
      });
    },
  );
  if (ended.exitCode !== 0) throw new ReportedFailure(ended.exitCode);
}
