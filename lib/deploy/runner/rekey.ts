import type { FullPlan } from '../policy/next';
import type { Round } from '../policy/round';
import type { Unit } from '../workspace/unit';
import type { StateAccess } from './state-access';

// An empty plan is never applied, so a state would stay as the encryption's fallback reads it. The user, who has
// deployed, would then drop the fallback and lose the state.

const TEXT =
  "The state can still be read only with the encryption's fallback, so it will be written again with the current method.\nNo object is created, changed or destroyed.";

/** The empty plan as a round, if the state needs writing all the same. */
export async function rekeyingRound(
  unit: Unit,
  { plan, choice }: FullPlan,
  session: StateAccess,
): Promise<Round | undefined> {
  if (choice.kind !== 'done' || !plan.succeeded || !(await session.storeOf(unit).needsFallback())) return undefined;
  return {
    kind: 'full',
    plan: { ...plan, text: TEXT },
    stage: undefined,
    stages: undefined,
    waiting: [],
    warnings: [],
  };
}

/** After a round. Some versions of OpenTofu skip the write to a remote backend if the state has the same content. */
export async function finishRekeying(unit: Unit, { kind, plan }: Round, session: StateAccess): Promise<void> {
  const store = session.storeOf(unit);
  if (kind !== 'full' || plan.hasChanges || !(await store.needsFallback())) return;
  const state = await store.read();
  await store.write(state.text, state);
}
