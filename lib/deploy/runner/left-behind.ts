import { withoutKeys } from '../../address/address';
import { error, StagecraftError, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { plural } from '../../diagnostics/phrases';
import { describeLocation } from '../state/backend';
import type { KnownState } from '../state/known-states';
import { isEmpty, type State } from '../state/state';
import { UnreadableState } from '../state/store';
import type { Unit } from '../workspace/unit';
import type { Session } from './session';

/** A state that no stack has any more, and that is not known to be empty. */
export interface LeftBehind {
  readonly known: KnownState;
  /** Undefined if it cannot be read. */
  readonly state: State | undefined;
}

/** A stack whose backend was changed in the code would start again with nothing, and create everything twice. */
export async function refuseChangedBackend(unit: Unit, session: Session): Promise<void> {
  const inventory = session.inventory();
  const own = inventory.ownOf(unit);
  if (own?.status === 'deployed') return;
  const former = await inUse(inventory.formerOf(unit), unit, session);
  const isNew =
    !own && inventory.unused(unit).some(({ stack, status }) => stack === unit.name && status === 'deployed');
  if ((former.length === 0 && !isNew) || !isEmpty(await session.storeOf(unit).read())) return;
  const location = describeLocation(session.connectionOf(unit).location);
  if (former.length === 0) {
    session.setup.operator.notice(unit.name, `This is a new environment, with the empty state ${location}.`);
    return;
  }
  const [move, forget] = ['move', 'forget'].map((verb) => session.setup.commandLine(['state', verb, unit.name]));
  throw new StagecraftError([
    error(
      undefined,
      `The backend of "${unit.name}" is now ${location}, which is empty. A deploy would create every resource a second time.`,
      `If this is the same environment, run \`${move ?? ''}\`. If it is a new one, run \`${forget ?? ''}\`, which changes no state.`,
      former.map((one) => `It was ${describe(one)}.`),
    ),
  ]);
}

/** Warns of each deployed stack that has left the app. Throws if one of `deploying` looks like it under a new name. */
export async function reportDeparted(session: Session, deploying: readonly Unit[]): Promise<void> {
  const { units, commandLine } = session.setup;
  const inventory = session.inventory();
  const [anyUnit] = units;
  const refusals: Diagnostic[] = [];
  for (const departed of anyUnit ? await inUse(inventory.departed(), anyUnit, session) : []) {
    const { stack } = departed.known;
    const successors = await successorsOf(departed, session);
    const [only, another] = successors;
    const move = commandLine(['state', 'move', only && !another ? only.name : '<new name>', '--from', stack]);
    const fix = [
      `If it was renamed, run \`${move}\`.`,
      `To destroy it, put it back in the app and run \`${commandLine(['destroy', stack])}\`.`,
      `To leave its resources alone, run \`${commandLine(['state', 'forget', stack])}\`.`,
    ].join('\n     ');
    const message = `The stack "${stack}" was deployed, and is no longer in the app. Its state is ${describe(departed)}.`;
    const risk = (some: readonly Unit[]): string =>
      some.length === 0
        ? ''
        : ` Deploying ${some.map(({ name }) => `"${name}"`).join(' or ')} could create the same resources a second time.`;
    const atRisk = successors.filter((unit) => deploying.includes(unit));
    if (atRisk.length > 0) refusals.push(error(undefined, message + risk(atRisk), fix));
    else session.warnOnce(warning(undefined, message + risk(successors), fix));
  }
  if (refusals.length > 0) throw new StagecraftError(refusals);
}

/** For a run that is about to treat the unit as never deployed. Another checkout may have destroyed it, so it goes on. */
export async function warnIfVanished(unit: Unit, session: Session): Promise<void> {
  if (session.inventory().ownOf(unit)?.status !== 'deployed' || !isEmpty(await session.storeOf(unit).read())) return;
  const location = describeLocation(session.connectionOf(unit).location);
  session.warnOnce(
    warning(
      undefined,
      `"${unit.name}" was deployed to ${location}, and that state is now empty or gone. A deploy creates every resource again.`,
      'If the resources still exist, do not deploy: restore the state. If a colleague has moved the state, pull their change to the backend settings.',
    ),
  );
}

/** Opens each state, and drops the empty ones from the project's list. */
export async function inUse(states: readonly KnownState[], unit: Unit, session: Session): Promise<LeftBehind[]> {
  const found: LeftBehind[] = [];
  for (const known of states) {
    const state = await readIfPossible(() => session.storeOf(unit, known.location).read());
    if (!state || !isEmpty(state)) found.push({ known, state });
    // One that is not there at all may be in another checkout.
    else if (state.lineage !== '' || known.status !== 'deployed')
      session.inventory().listOf(unit).remove(known.location);
  }
  return found;
}

/** The stacks with no state yet that declare a resource of the departed one. */
async function successorsOf({ state }: LeftBehind, session: Session): Promise<Unit[]> {
  const blocks = state && new Set(state.objects.map(({ block }) => withoutKeys(block)));
  const successors: Unit[] = [];
  for (const unit of session.setup.units) {
    if (session.inventory().ownOf(unit)?.status === 'deployed') continue;
    const declared = unit.manifest?.stages.flatMap(({ resources }) => resources) ?? [];
    const isAlike = (block: string): boolean => declared.some((own) => `${block}.`.startsWith(`${own}.`));
    if (blocks && ![...blocks].some(isAlike)) continue;
    const own = await readIfPossible(() => session.storeOf(unit).read());
    if (own && isEmpty(own)) successors.push(unit);
  }
  return successors;
}

export function readIfPossible(read: () => Promise<State>): Promise<State | undefined> {
  return read().catch((thrown: unknown) => {
    if (thrown instanceof UnreadableState) return undefined;
    throw thrown;
  });
}

const describe = ({ known, state }: LeftBehind): string =>
  `${describeLocation(known.location)}, which ${state ? `holds ${plural(state.objects.length, 'resource')}` : 'cannot be read from here'}`;
