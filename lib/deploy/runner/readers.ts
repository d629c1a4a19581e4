import { warning } from '../../diagnostics/diagnostic';
import type { Reader } from '../policy/steps';
import { describeLocation } from '../state/backend';
import type { KnownState } from '../state/known-states';
import { isEmpty } from '../state/state';
import { UnreadableState, type StateStore } from '../state/store';
import type { Unit } from '../workspace/unit';
import type { StateAccess } from './state-access';

/** A state that may read from another. */
interface Candidate {
  readonly name: string;
  readonly store: StateStore;
  /** Whether today's app has it follow that stack. */
  readonly isDownstream: boolean;
  /** Whether nothing suggests that it is a reader, so that a run with no access to it may go on. */
  readonly isOptional: boolean;
}

/**
 * The deployed stacks that read from `unit`, by their states, since a stack may still read what today's app no longer
 * has it read. A state is left unopened if both the app and its last deploy say that it reads no such thing.
 */
export async function readersOf(unit: Unit, session: StateAccess, ignored: ReadonlySet<string>): Promise<Reader[]> {
  const names = [unit.name, ...(session.inventory().ownOf(unit)?.formerNames ?? [])];
  const readers: Reader[] = [];
  for (const { name, store, isDownstream, isOptional } of candidatesFor(unit, session)) {
    if (ignored.has(name)) continue;
    const state = await store.read().catch((thrown: unknown) => {
      if (!(thrown instanceof UnreadableState) || !isOptional) throw thrown;
      const message = `The state of "${name}" cannot be read. In the app, that stack reads nothing from "${unit.name}", so this run goes on without it.`;
      const fix = `If an earlier version of "${name}" did read from it, and is still deployed, deploy "${name}" first.`;
      session.warnOnce(warning(undefined, message, fix));
    });
    if (!state || isEmpty(state)) continue;
    const outputs = state.reads.filter(({ stack }) => names.includes(stack)).flatMap((read) => read.outputs);
    if (outputs.length > 0 || isDownstream) readers.push({ name, outputs });
  }
  return readers;
}

function candidatesFor(unit: Unit, session: StateAccess): Candidate[] {
  const inventory = session.inventory();
  const own = describeLocation(session.connectionOf(unit).location);
  const didRead = (known: KnownState | undefined): boolean | undefined => known?.reads?.includes(own);
  const inApp = session.setup.units.flatMap((other): Candidate[] => {
    const [isDownstream, read] = [other.dependsOn.includes(unit.name), didRead(inventory.ownOf(other))];
    if (other === unit || (!isDownstream && read === false)) return [];
    return [{ name: other.name, store: session.storeOf(other), isDownstream, isOptional: !isDownstream && !read }];
  });
  const departed = new Set(inventory.departed().map(({ location }) => describeLocation(location)));
  const elsewhere = inventory
    .unused(unit)
    .filter((known) => didRead(known) ?? departed.has(describeLocation(known.location)))
    .map(({ stack, location }) => ({
      name: session.setup.units.some(({ name }) => name === stack)
        ? `${stack} in ${describeLocation(location)}`
        : stack,
      store: session.storeOf(unit, location),
      isDownstream: false,
      isOptional: false,
    }));
  return [...inApp, ...elsewhere];
}
