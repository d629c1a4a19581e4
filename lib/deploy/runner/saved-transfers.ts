import fs from 'node:fs';
import isEqual from 'lodash/isEqual';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import type { Round } from '../policy/round';
import { NOTHING, withTransfers, type Planned } from '../preview/preview';
import type { Unit } from '../workspace/unit';
import { givenEphemerals } from '../workspace/variables';
import type { AppliedRound } from './deployment';
import { originOf, refuseOtherOrigin } from './origin';
import { prepareStates } from './preflight';
import { PLAN_AGAIN, writeSavedRounds, type SavedTransfer } from './saved-rounds-file';
import type { Session } from './session';
import { makeTransfer, pendingTransfers, roundOf, transfersToDeploy, type PendingTransfer } from './transfers';

const routeOf = ({ source, destination, objects }: PendingTransfer): Omit<SavedTransfer, 'origin'> => ({
  source: source.name,
  destination: destination.name,
  objects,
});

/** If objects have yet to move between stacks, that is the whole next round: every other plan depends on it. */
export async function saveTransfers(
  session: Session,
  units: readonly Unit[],
  file: string,
): Promise<Planned | undefined> {
  const transfers = await transfersToDeploy(session, units);
  if (transfers.length === 0) return undefined;
  const { name, version } = session.setup.engine;
  const saved = transfers.map((one) => ({
    ...routeOf(one),
    origin: originOf(one.destination, session),
    ephemeral: Object.fromEntries(
      [one.source, one.destination].map((unit) => [unit.name, givenEphemerals(unit, session.setup)]),
    ),
  }));
  writeSavedRounds(
    file,
    { engine: { name, version }, rounds: [], transfers: saved, more: true, secrets: [] },
    undefined,
  );
  const notes = ['It is planned in the next round, once the objects have moved between the stacks.'];
  const plans = units.map(({ name: stack }) => withTransfers({ stack, ...NOTHING, pending: true, notes }, transfers));
  return { plans, failures: [], skipped: [], problems: [] };
}

export async function applySavedTransfers(
  session: Session,
  file: string,
  saved: readonly SavedTransfer[],
  show: (stack: string, round: Round) => void,
): Promise<AppliedRound[]> {
  const destinations = session.setup.units.filter(({ name }) => saved.some(({ destination }) => destination === name));
  for (const unit of destinations)
    for (const { destination, origin } of saved)
      if (destination === unit.name)
        refuseOtherOrigin(origin, originOf(unit, session), `The move into "${unit.name}" in ${file}`);
  await prepareStates(session, destinations, 'creates');
  const { transfers } = await pendingTransfers(session, destinations);
  const approved = saved.flatMap(
    ({ source, destination, objects }) =>
      transfers.find((one) => isEqual(routeOf(one), { source, destination, objects })) ?? [],
  );
  fs.rmSync(file, { force: true });
  if (approved.length < saved.length) {
    const message = `The saved move is stale: the states or the app have changed since it was planned. Nothing was moved, and ${file} was removed.`;
    throw new StagecraftError([error(undefined, message, PLAN_AGAIN)]);
  }
  const rounds: AppliedRound[] = [];
  for (const transfer of approved) {
    show(transfer.destination.name, roundOf(transfer));
    rounds.push(await makeTransfer(transfer, session));
  }
  return rounds;
}
