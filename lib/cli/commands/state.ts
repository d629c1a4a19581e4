import { forgetStates, moveState } from '../../deploy/runner/move-state';
import { recoverState } from '../../deploy/runner/recover-state';
import type { Session } from '../../deploy/runner/session';
import { readBackendConfig } from '../../deploy/state/backend-config';
import { credentialsIn } from '../../deploy/state/credentials';
import { selectOne } from '../../deploy/workspace/order';
import type { Unit } from '../../deploy/workspace/unit';
import { checkVariables } from '../../deploy/workspace/variables';
import { printableLines } from '../../diagnostics/printable';
import type { EngineOptions } from '../deploy/options';
import { reportOn, runWithEngine } from '../deploy/run';

export interface StateOptions extends EngineOptions {
  readonly from?: string;
  readonly fromConfig?: readonly string[];
  readonly force?: boolean;
}

export function move(stack: string | undefined, options: StateOptions): Promise<void> {
  return onStack(stack, options, (unit, session) => {
    const fromSettings = readBackendConfig(options.fromConfig ?? []);
    session.setup.secrets.add(credentialsIn(fromSettings));
    return moveState(unit, session, { from: options.from, fromSettings });
  });
}

export function recover(stack: string | undefined, options: StateOptions): Promise<void> {
  return onStack(stack, options, (unit, session) => recoverState(unit, session, options.force ?? false));
}

export function forget(stack: string | undefined, options: StateOptions): Promise<void> {
  return runWithEngine({ ...options, check: false }, ({ session }) => {
    const text = forgetStates(stack ?? selectOne(session.setup.units, undefined).name, session);
    return Promise.resolve({ outcome: { failures: [], skipped: [] }, document: {}, text: printableLines(text) });
  });
}

function onStack(
  stack: string | undefined,
  options: StateOptions,
  work: (unit: Unit, session: Session) => Promise<string>,
): Promise<void> {
  return runWithEngine({ ...options, check: false }, ({ session }) => {
    const unit = selectOne(session.setup.units, stack);
    checkVariables([], session.setup.units, session.setup);
    return reportOn(unit, async () => printableLines(session.setup.secrets.hideIn(await work(unit, session))));
  });
}
