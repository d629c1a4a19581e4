import { readOutputs, type Result } from '../../deploy/runner/commands';
import { refuseWrongStates } from '../../deploy/runner/preflight';
import { select, selectOne } from '../../deploy/workspace/order';
import { StackUnit } from '../../deploy/workspace/stack-unit';
import type { Unit } from '../../deploy/workspace/unit';
import { checkVariables } from '../../deploy/workspace/variables';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { stringifyExact } from '../../manifest/exact-json';
import type { EngineOptions } from '../deploy/options';
import { reportOf } from '../deploy/result';
import { runWithEngine } from '../deploy/run';

export interface OutputOptions extends EngineOptions {
  readonly raw?: string;
  readonly showSensitive?: boolean;
}

export function output(stacks: readonly string[], options: OutputOptions): Promise<void> {
  const { raw, showSensitive } = options;
  return runWithEngine({ ...options, check: false }, async ({ session, console }) => {
    const named = select(session.setup.units, stacks, ' To print one output, pass --raw <name>.');
    const chosen = raw === undefined ? named : [ownerOf(raw, named)];
    checkVariables([], session.setup.units, session.setup);
    await refuseWrongStates(session, chosen);
    const result = await readOutputs(session, chosen);
    const report = { ...reportOf(result, chosen, showSensitive), document: {} };
    if (result.failures.length > 0) return raw === undefined ? report : { ...report, text: '' };
    if (raw !== undefined) return { ...report, text: rawText(raw, result), isRaw: true };
    if (!report.text) console.line('There are no outputs. They appear once a stack is wholly deployed.');
    return report;
  });
}

/** By the app, so that no other stack's state is opened. */
function ownerOf(name: string, units: readonly Unit[]): Unit {
  const declaring = units.filter((unit) => unit instanceof StackUnit && unit.configuration.output?.[name]);
  return selectOne(declaring.length > 0 ? declaring : units, undefined);
}

/** A string as it is, and anything else as JSON. */
function rawText(name: string, { outputs }: Result): string {
  const [stack = '', own = {}] = [...outputs][0] ?? [];
  const found = Object.hasOwn(own, name) ? own[name] : undefined;
  if (found) return typeof found.value === 'string' ? found.value : stringifyExact(found.value);
  const names = Object.keys(own);
  const fix = names.length > 0 ? `Use one of: ${names.join(', ')}.` : 'Outputs appear once a stack is wholly deployed.';
  throw new StagecraftError([error(undefined, `The state of "${stack}" has no output "${name}".`, fix)]);
}
