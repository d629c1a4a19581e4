import groupBy from 'lodash/groupBy';
import isEqual from 'lodash/isEqual';
import { isWithin } from '../../address/address';
import { error, StagecraftError, warning } from '../../diagnostics/diagnostic';
import { printable } from '../../diagnostics/printable';
import type { MoveManifest } from '../../manifest/manifest';
import type { Round } from '../policy/round';
import { parseState, type State } from '../state/state';
import { transferOf, type Transfer } from '../state/transfer';
import type { Unit } from '../workspace/unit';
import { Declined, type AppliedRound } from './deployment';
import { refuseWrongStates } from './preflight';
import type { Session } from './session';

// An object moves between stacks in two writes: the destination's state gains it, and then the source's loses it. So it
// is always in at least one of them, and a run that finds it in both does the second write. Until both are done, no
// plan of either stack is applied, since the source would destroy the object and the destination create another.

/** The moves from one stack into another. */
interface Route {
  readonly source: Unit;
  readonly destination: Unit;
  readonly moves: readonly MoveManifest[];
}

export interface PendingTransfer extends Route {
  readonly objects: Transfer['objects'];
}

export interface PendingTransfers {
  readonly transfers: readonly PendingTransfer[];
  /** The states that they change, as they will be afterwards. */
  readonly after: ReadonlyMap<Unit, string>;
}

/** What is still to move into or out of any of these units. It only reads. */
export async function pendingTransfers(session: Session, units: readonly Unit[]): Promise<PendingTransfers> {
  const all = session.setup.units;
  const routes = all.flatMap((destination) =>
    Object.entries(groupBy(destination.manifest?.moves, 'stack')).flatMap(([name, moves]): Route | [] => {
      const source = all.find((unit) => unit.name === name);
      return source && (units.includes(source) || units.includes(destination)) ? { source, destination, moves } : [];
    }),
  );
  const ends = [...new Set(routes.flatMap(({ source, destination }) => [source, destination]))];
  await refuseWrongStates(
    session,
    ends.filter((unit) => !units.includes(unit)),
  );
  const states = new Map<Unit, State>();
  const after = new Map<Unit, string>();
  const stateOf = async (unit: Unit): Promise<State> => states.get(unit) ?? session.storeOf(unit).read();
  const transfers: PendingTransfer[] = [];
  for (const route of routes) {
    const { source, destination, moves } = route;
    const [from, to] = [await stateOf(source), await stateOf(destination)];
    warnIfNothingMoves(route, from, to, session);
    const transfer = transferOf(moves, from, to, destination.name);
    if (transfer) transfers.push({ ...route, objects: transfer.objects });
    for (const [unit, before, text] of [
      [source, from, transfer?.source],
      [destination, to, transfer?.destination],
    ] as const) {
      states.set(unit, (text === undefined ? undefined : parseState(text)) ?? before);
      if (text !== undefined) after.set(unit, text);
    }
  }
  return { transfers, after };
}

/** A misspelt address would have the source destroy the object, and the destination create another. */
function warnIfNothingMoves({ source, moves }: Route, from: State, to: State, session: Session): void {
  const has = ({ objects }: State, outer: string): boolean => objects.some(({ address }) => isWithin(address, outer));
  for (const move of moves) {
    const type = move.from.split('.').at(-2);
    const alike = from.objects.filter((one) =>
      type === 'module' ? one.address.startsWith('module.') : one.type === type,
    );
    if (
      alike.length === 0 ||
      has(from, move.from) ||
      has(to, move.to) ||
      moves.some((other) => other.to === move.to && has(from, other.from))
    )
      continue;
    const message = `The state of "${source.name}" has no ${move.from}, so nothing moves to ${move.to}.`;
    session.warnOnce(
      warning(
        move.source,
        message,
        `If it was deployed, correct the address. That state has ${alike[0]?.block ?? ''}, for one.`,
      ),
    );
  }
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

/** Asks, and makes each move that is pending. */
export async function makeTransfers(session: Session, units: readonly Unit[]): Promise<AppliedRound[]> {
  const rounds: AppliedRound[] = [];
  for (const transfer of (await pendingTransfers(session, units)).transfers) {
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
  const transfer = transferOf(moves, from, to, destination.name);
  const stop = (message: string): never => {
    throw new StagecraftError([
      error(undefined, message, 'Run the command again. It goes on from what the two states have.'),
    ]);
  };
  if (!transfer || !isEqual(transfer.objects, objects))
    return stop(`The state of "${source.name}" changed after this move was shown. Nothing was moved.`);
  if (transfer.destination !== undefined) {
    await arriving.write(transfer.destination, to);
    if (transferOf(moves, from, await arriving.read(), destination.name)?.destination !== undefined)
      stop(
        `The state of "${destination.name}" does not have the objects that were written to it, so "${source.name}" keeps them.`,
      );
  }
  await leaving.write(transfer.source, from);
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
