import get from 'lodash/get';
import { error, type Diagnostic } from '../../diagnostics/diagnostic';
import { READS_KEY } from '../../manifest/manifest';
import type { Reads } from '../state/state';
import { StackUnit } from '../workspace/stack-unit';
import type { Unit } from '../workspace/unit';
import type { StateAccess } from './state-access';

/** An error if the unit reads outputs that the state of another stack does not have. Those in `deploying` will have them. */
export async function missingOutputs(
  unit: Unit,
  session: StateAccess,
  deploying: readonly Unit[] = [],
): Promise<Diagnostic | undefined> {
  const states = unit instanceof StackUnit ? Object.values(unit.configuration.data?.terraform_remote_state ?? {}) : [];
  const names: string[] = [];
  for (const { stack, outputs } of states.flatMap(
    (one) => (get(one, ['defaults', READS_KEY]) as Reads | undefined) ?? [],
  )) {
    const upstream = session.setup.units.find(({ name }) => name === stack);
    if (!upstream || deploying.includes(upstream)) continue;
    const state = await session.storeOf(upstream).read();
    if (outputs.some((name) => !Object.hasOwn(state.outputs, name))) names.push(stack);
  }
  if (names.length === 0) return undefined;
  const quoted = names.map((name) => `"${name}"`).join(' and ');
  return error(
    undefined,
    `"${unit.name}" reads values of ${quoted} that have not been deployed yet.`,
    `Deploy ${quoted} first, with \`${session.setup.commandLine(['deploy', ...names])}\`, or leave out --exclusively.`,
  );
}
