import isEqual from 'lodash/isEqual';
import { isWithin } from '../../address/address';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { printable } from '../../diagnostics/printable';
import type { Round } from '../policy/round';
import { isEmpty, parseState, type State } from '../state/state';
import { transferOf, twoIntoOne, type Transfer } from '../state/transfer';
import type { Unit } from '../workspace/unit';
import { checkTransfers } from './check-transfers';
import { Declined, type AppliedRound } from './deployment';
import { missingOutputs } from './missing-outputs';
import { refuseWrongStates } from './preflight';
import { routesOf, addressAfterMoves, type OpenRoute, type Route } from './routes';
import type { Session } from './session';

// An object moves between stacks in two writes: the destination's state gains it, and then the source's loses it. So it
// is always in at least one of them, and a run that finds it in both does the second write. Until both are done, no
// plan of either stack is applied, since the source would destroy the object and the destination create another.

export interface PendingTransfer extends Route {
  readonly objects: Transfer['objects'];
}

export interface PendingTransfers {
  readonly transfers: readonly PendingTransfer[];
  /** Every route, also those on which nothing is left to move. */
  readonly routes: readonly OpenRoute[];
  /** The states that they change, as they will be afterwards. */
  readonly after: ReadonlyMap<Unit, string>;
}

/** What is still to move into or out of any of these units. It only reads. */
export async function pendingTransfers(session: Session, units: readonly Unit[]): Promise<PendingTransfers> {
  const routes = routesOf(units, session.setup.units);
  const ends = [...new Set(routes.flatMap(({ source, destination }) => [source, destination]))];
  await refuseWrongStates(
    session,
    ends.filter((unit) => !units.includes(unit)),
  );
  const states = new Map<Unit, State>();
  const after = new Map<Unit, string>();
  const stateOf = async (unit: Unit): Promise<State> => states.get(unit) ?? session.storeOf(unit).read();
  const transfers: PendingTransfer[] = [];
  const opened: OpenRoute[] = [];
  for (const route of routes) {
    const { source, destination, moves } = route;
    const [from, to] = [await stateOf(source), await stateOf(destination)];
    opened.push({ ...route, from, to });
    const transfer = transferOf(moves, from, to, destination.name, addressAfterMoves(destination, session));
    if (transfer) refuseRivals({ ...route, objects: transfer.objects }, transfers);
    if (transfer) transfers.push({ ...route, objects: transfer.objects });
    for (const [unit, before, text] of [
      [source, from, transfer?.source],
      [destination, to, transfer?.destination],
    ] as const) {
      states.set(unit, (text === undefined ? undefined : parseState(text)) ?? before);
      if (text !== undefined) after.set(unit, text);
    }
  }
  return { transfers, routes: opened, after };
}

/** `transferOf` sees one source at a time. */
function refuseRivals(
  { source, destination, moves, objects }: PendingTransfer,
  earlier: readonly PendingTransfer[],
): void {
  for (const other of earlier.filter((one) => one.destination === destination)) {
    const sources = new Map(other.objects.map(({ from, to }) => [to, `${other.source.name}:${from}`]));
    for (const { from, to } of objects) {
      const rival = sources.get(to);
      const move = rival === undefined ? undefined : moves.find((one) => isWithin(to, one.to));
      if (move && rival) throw twoIntoOne(move, rival, `${source.name}:${from}`, `${destination.name}:${to}`);
    }
  }
}

/** As `pendingTransfers`, for a command that plans what follows them. It throws if that would lose an object. */
export async function checkedTransfers(session: Session, units: readonly Unit[]): Promise<PendingTransfers> {
  const pending = await pendingTransfers(session, units);
  await checkTransfers(pending.routes, session);
  return pending;
}

/** As `checkedTransfers`, for a command that makes them: each of the units must be able to go on afterwards. */
export async function transfersToDeploy(session: Session, units: readonly Unit[]): Promise<readonly PendingTransfer[]> {
  const { transfers } = await checkedTransfers(session, units);
  for (const unit of transfers.length > 0 ? units : []) {
    const problem = await missingOutputs(unit, session, units);
    if (problem) throw new StagecraftError([{ ...problem, message: `${problem.message} Nothing was moved.` }]);
  }
  return transfers;
}

/** As a round of the destination, to be shown and approved. */
export function roundOf({ source, destination, objects }: PendingTransfer): Round {
  const lines = objects.map(({ from, to }) =>
    printable(`  # ${source.name}:${from} will move to ${destination.name}:${to}`),
  );
  const text = [
    ...lines,
    '',
    'The move changes only the two states. No object is created, changed or destroyed by it.',
  ].join('\n');
  const changes = objects.map(({ to }) => ({ address: to, action: 'move' as const }));
  const plan = { file: '', succeeded: true, hasChanges: true, changes, problems: [], text };
  return { kind: 'moves', plan, stage: undefined, stages: undefined, waiting: [], warnings: [] };
}

/** Asks, and makes each move. */
export async function makeTransfers(session: Session, transfers: readonly PendingTransfer[]): Promise<AppliedRound[]> {
  const rounds: AppliedRound[] = [];
  for (const transfer of transfers) {
    const { name } = transfer.destination;
    if (!(await session.setup.operator.approve(name, roundOf(transfer))))
      throw new Declined(`The move into "${name}" was not approved.`);
    rounds.push(await makeTransfer(transfer, session));
  }
  return rounds;
}

/** Moves exactly the objects that were shown. Each write is refused if another run has changed that state since it was read. */
export async function makeTransfer(pending: PendingTransfer, session: Session): Promise<AppliedRound> {
  const { source, destination, moves, objects } = pending;
  const [leaving, arriving] = [session.storeOf(source), session.storeOf(destination)];
  const [from, to] = [await leaving.read(), await arriving.read()];
  const settle = addressAfterMoves(destination, session);
  const transfer = transferOf(moves, from, to, destination.name, settle);
  const stop = (message: string): never => {
    throw new StagecraftError([
      error(undefined, message, 'Run the command again. It goes on from what the two states have.'),
    ]);
  };
  if (!transfer || !isEqual(transfer.objects, objects))
    return stop(`The state of "${source.name}" changed after this move was shown. Nothing was moved.`);
  if (transfer.destination !== undefined) {
    await arriving.write(transfer.destination, to);
    if (transferOf(moves, from, await arriving.read(), destination.name, settle)?.destination !== undefined)
      stop(
        `The state of "${destination.name}" does not have the objects that were written to it, so "${source.name}" keeps them.`,
      );
  }
  await leaving.write(transfer.source, from);
  // A state that was emptied on purpose must not later pass for one that has vanished.
  if (isEmpty(parseState(transfer.source) ?? from) && session.inventory().ownOf(source))
    session.inventory().remember(source, { status: 'planned' });
  const round = roundOf(pending);
  session.setup.operator.applied(destination.name, round, []);
  return { stack: destination.name, kind: round.kind, stage: undefined, changes: round.plan.changes };
}

/** For a command of the engine's own, which would destroy or duplicate what has yet to move. */
export async function refusePendingTransfers(unit: Unit, session: Session): Promise<void> {
  const [pending] = (await pendingTransfers(session, [unit])).transfers;
  if (!pending) return;
  const message = `Objects have yet to move from "${pending.source.name}" to "${pending.destination.name}", and the engine alone would destroy them or create them again.`;
  throw new StagecraftError([
    error(pending.moves[0]?.source, message, `First run \`${session.setup.commandLine(['deploy', unit.name])}\`.`),
  ]);
}
