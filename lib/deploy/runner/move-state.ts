import fs from 'node:fs';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { plural } from '../../diagnostics/phrases';
import { shownPath } from '../../diagnostics/project';
import { EngineFailure } from '../../engine/root';
import { describeLocation, isSameBackend, isSameLocation, locate } from '../state/backend';
import { locationOfFile, resolvedIn, stateFileOf, type Settings, type StateLocation } from '../state/backend';
import type { KnownState } from '../state/known-states';
import { moveFile } from '../state/local-state';
import { holdsTheSame, isEmpty, type State } from '../state/state';
import type { StateStore } from '../state/store';
import { lockFileOf } from '../workspace/stack-unit';
import type { Unit } from '../workspace/unit';
import { keepBackup } from './backups';
import { refuseFailedWrites } from './failed-writes';
import { inUse } from './left-behind';
import type { Session } from './session';

export interface MoveRequest {
  /** The former name of the stack, a location as a message gave it, or a state file. */
  readonly from: string | undefined;
  /** What the old backend needs besides the settings that are known, such as its password. `type` is the backend's type. */
  readonly fromSettings: Settings;
}

const refusal = (message: string, fix: string, details?: readonly string[]): StagecraftError =>
  new StagecraftError([error(undefined, message, fix, details)]);

/**
 * Moves a state to the unit's backend, which must be empty. The old place is emptied only once the new one has been
 * read back, so a stop at any point leaves the state in at least one of them, and running it again finishes the job.
 */
export async function moveState(unit: Unit, session: Session, { from, fromSettings }: MoveRequest): Promise<string> {
  await refuseFailedWrites(session);
  const known = await sourceOf(unit, session, { from, fromSettings });
  const source = session.storeOf(unit, known.location);
  const target = session.storeOf(unit);
  const [origin, destination] = [source, target].map(({ location }) => describeLocation(location)) as [string, string];

  const [moved, current] = [await source.read(), await target.read()];
  if (isEmpty(moved))
    throw refusal(`${origin} holds no resources, so there is nothing to move.`, 'Name another state with --from.');
  const journal = session.setup.lock.lasting(`moving-${unit.name}`);
  const entry = JSON.stringify([origin, destination]);
  const isResumed =
    fs.existsSync(journal) && fs.readFileSync(journal, 'utf8') === entry && holdsTheSame(moved, current);
  if (!isEmpty(current) && !isResumed) {
    // Equal content may be one state under two names, which emptying the old one would lose.
    const forget = session.setup.commandLine(['state', 'forget', known.stack]);
    throw refusal(
      `${destination} is not empty: it holds ${plural(current.objects.length, 'resource')}. Nothing was moved, and both states are as they were.`,
      holdsTheSame(moved, current)
        ? `It has the same content as ${origin}, so it is that state or a copy of it, and no move is needed. If the old one is still reported, run \`${forget}\`.`
        : `If that is another environment's state, give "${unit.name}" a backend of its own. To use it as it is, deploy with no move.`,
    );
  }
  // Writing it back shows that no run holds its lock, and that it can be emptied afterwards.
  await source.write(moved.text, moved).catch((thrown: unknown) => {
    if (!(thrown instanceof EngineFailure)) throw thrown;
    const details = thrown.problems.flatMap(({ text }) => text.split('\n'));
    const fix =
      'Wait for any run that holds its lock. To release a lock or restore access, go back to the old backend or name first.';
    throw refusal(`${origin} cannot be locked and written, so nothing was moved.`, fix, details);
  });
  fs.writeFileSync(journal, entry);
  if (isEmpty(current)) await target.write(moved.text, current);
  const [original, copy] = [await source.read(), await target.read()];
  if (!holdsTheSame(moved, original) || !holdsTheSame(moved, copy)) {
    const message = `${destination} and ${origin} differ after the copy, as when another run has just written one. ${origin} was left as it is.`;
    throw refusal(message, 'Let no one deploy this stack. Compare the two states, and keep the newer one.');
  }
  const ending = await retire(source, original, unit, session);
  takeOver(unit, session, known);
  fs.rmSync(journal);
  return `Moved ${plural(moved.objects.length, 'resource')} from ${origin} to ${destination}. ${ending}`;
}

/** Stops reporting the states that a stack has left behind. It changes none of them. */
export function forgetStates(name: string, session: Session): string {
  const { units } = session.setup;
  const inventory = session.inventory();
  const present = units.find((unit) => unit.name === name);
  const states = present ? inventory.formerOf(present) : inventory.departed().filter(({ stack }) => stack === name);
  const owner = present ?? units[0];
  const existing = states.filter(({ location }) => fs.existsSync(stateFileOf(location) ?? '.'));
  if (!owner || existing.length === 0)
    throw refusal(
      `"${name}" has left no state behind in this environment.`,
      'Copy the `synth state forget` command, with its flags, from the warning that reported the state.',
    );
  for (const state of existing) inventory.listOf(owner).put({ ...state, status: 'forgotten' });
  return existing
    .map(
      ({ location }) =>
        `${describeLocation(location)} is no longer reported. That state and its resources are as they were.`,
    )
    .join('\n');
}

/** With no `from`, settings that say where a state is name the source by themselves, on top of the present backend's. */
async function sourceOf(unit: Unit, session: Session, { from, fromSettings }: MoveRequest): Promise<KnownState> {
  const { type: givenType, ...settings } = fromSettings;
  const amended = (base: StateLocation): StateLocation => {
    const type = typeof givenType === 'string' ? givenType : base.type;
    const backend = { type, settings: { ...(type === base.type && base.settings), ...settings } };
    // With no setting given, the variables that the backend had then still say which state it is.
    return Object.keys(fromSettings).length === 0 ? base : locate(resolvedIn(process.cwd(), backend), base.workspace);
  };
  const own = session.connectionOf(unit).location;
  const known =
    from === undefined && !isSameLocation(amended(own), own) ? undefined : await knownSource(unit, session, from);
  const location = amended(known?.location ?? own);
  const owner = session.setup.units.find((other) => isSameLocation(session.connectionOf(other).location, location));
  if (owner)
    throw refusal(
      `${describeLocation(location)} is the state of the stack "${owner.name}".`,
      'Give --from a state that no stack of the app uses.',
    );
  return {
    stack: known?.stack ?? unit.name,
    status: 'planned',
    ...session.inventory().listOf(unit).at(location),
    location,
  };
}

async function knownSource(unit: Unit, session: Session, from: string | undefined): Promise<KnownState> {
  const inventory = session.inventory();
  if (session.setup.units.some(({ name }) => name === from && name !== unit.name))
    throw refusal(
      `"${from ?? ''}" is still a stack of the app, and needs its state.`,
      'Rename or remove it in the app first.',
    );
  const described = inventory.unused(unit).filter(({ location }) => describeLocation(location) === from);
  const named = from === undefined || from === unit.name ? inventory.formerOf(unit) : inventory.departed();
  const candidates = described.length > 0 ? described : named.filter(({ stack }) => stack === (from ?? stack));
  // One is not opened here, since it may need the settings that are given for the move.
  const usable =
    candidates.length > 1 ? (await inUse(candidates, unit, session)).map(({ known }) => known) : candidates;
  const [only, another] = usable;
  if (only && !another) return only;
  if (only) {
    const choices = usable.map(({ location }) => describeLocation(location));
    throw refusal(
      `"${only.stack}" has had several states.`,
      'Give the right one to --from, in quotation marks.',
      choices,
    );
  }
  if (from !== undefined && fs.statSync(from, { throwIfNoEntry: false })?.isFile())
    return { stack: unit.name, status: 'planned', location: locationOfFile(from) };
  throw refusal(
    from === undefined
      ? `No earlier state of "${unit.name}" is known in this environment.`
      : `"${from}" is neither a stack that has left the app in this environment, nor a file.`,
    'Use the flags that the stack was deployed with. For a renamed stack, give --from its old name. Or name the old state by the settings that differ, as in --from-config key=<old key>.',
  );
}

/** Two states with the same objects would both go on changing them. */
async function retire(source: StateStore, current: State, unit: Unit, session: Session): Promise<string> {
  const file = stateFileOf(source.location);
  if (file === undefined) {
    const backup = await keepBackup(current, unit, session);
    await source.clear(current);
    return `The old state is now empty. A copy of it is in ${backup}, which you may delete.`;
  }
  const copy = `${file}.${Date.now()}.moved`;
  moveFile(file, copy);
  return `The old file is now ${shownPath(copy)}, which you may delete.`;
}

function takeOver(unit: Unit, session: Session, { stack, location, reads, formerNames = [] }: KnownState): void {
  const inventory = session.inventory();
  const list = inventory.listOf(unit);
  const { data, location: now } = session.connectionOf(unit);
  list.remove(location);
  list.redirectReaders(location, now);
  const names = [...formerNames, ...(stack === unit.name ? [] : [stack])];
  inventory.remember(unit, {
    status: 'deployed',
    ...(reads && { reads }),
    ...(names.length > 0 && { formerNames: names }),
  });
  const recorded = data.inMain().backend();
  if (recorded && isSameBackend(recorded, location)) data.inMain().forgetBackend();
  // The renamed stack keeps the versions of its providers.
  if (unit.lockFile && !fs.existsSync(unit.lockFile) && fs.existsSync(lockFileOf(stack)))
    moveFile(lockFileOf(stack), unit.lockFile);
}
