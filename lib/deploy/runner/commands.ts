import { error, StagecraftError } from '../../diagnostics/diagnostic';
import { isEmpty } from '../state/state';
import { inOrder, type Outcome } from '../workspace/order';
import type { Unit } from '../workspace/unit';
import { checkAgainstMoves } from './check-moves';
import { converge, type AppliedRound } from './deployment';
import { refreshRound } from './drift';
import { refuseDestroyingImported } from './imported-elsewhere';
import { planFullKeepingOutputs } from './kept-outputs';
import { ownOutputs, type UnitOutputs } from './outputs';
import { rememberDeployed } from './preflight';
import { readersOf } from './readers';
import { rekeyingRound } from './rekey';
import type { Session } from './session';
import { makeTransfers, pendingTransfers, transfersToDeploy } from './transfers';
import { warnOfUnusedReplacements } from './unused-replacements';

export interface Result extends Outcome {
  readonly rounds: readonly AppliedRound[];
  /** By unit. */
  readonly outputs: ReadonlyMap<string, UnitOutputs>;
}

const needs = (unit: Unit, other: Unit): boolean => unit.dependsOn.includes(other.name);

/** Deploys in dependency order, independent units side by side. */
export async function deploy(session: Session, units: readonly Unit[]): Promise<Result> {
  const { operator, concurrency } = session.setup;
  const transfers = await transfersToDeploy(session, units);
  const rounds = await makeTransfers(session, transfers);
  const movedStacks = new Set(transfers.flatMap(({ source, destination }) => [source.name, destination.name]));
  const outputs = new Map<string, UnitOutputs>();
  const settled = new Set<string>();
  const keptFor = new Map<Unit, readonly string[]>();

  async function deployOne(unit: Unit): Promise<void> {
    const loop = await session.loopOf(unit);
    const before = rounds.filter(({ stack }) => stack === unit.name).length;
    const reported = await converge(unit.name, loop, operator, rounds, async () => {
      const fullPlan = await planFullKeepingOutputs(unit, session, settled);
      keptFor.set(unit, fullPlan.keptFor);
      await checkAgainstMoves(unit, fullPlan.plan, session);
      const round = (await loop.next(fullPlan)) ?? (await rekeyingRound(unit, fullPlan, session));
      if (round && round.kind !== 'full') await checkAgainstMoves(unit, { changes: round.plan.changes }, session);
      return round;
    });
    const own = rounds.filter(({ stack }) => stack === unit.name).slice(before);
    const unchanged = movedStacks.has(unit.name) ? 'No further changes.' : 'No changes.';
    if (own.at(-1)?.kind !== 'full') operator.notice(unit.name, own.length > 0 ? 'Deployed.' : unchanged);
    await rememberDeployed(unit, session, own);
    outputs.set(unit.name, ownOutputs(reported ?? (await loop.root.outputs()), unit, session));
    settled.add(unit.name);
  }

  const first = await inOrder(units, needs, concurrency, deployOne);
  // Those that kept an output for a reader that has now been deployed can let it go.
  const releasable = units.filter(
    (unit) => settled.has(unit.name) && keptFor.get(unit)?.some((name) => settled.has(name)),
  );
  const second = await inOrder(releasable, () => false, concurrency, deployOne);
  for (const [unit, readers] of keptFor) {
    if (readers.length > 0)
      operator.notice(
        unit.name,
        `Outputs that are no longer needed are kept until ${readers.join(', ')} is deployed or destroyed.`,
      );
  }
  const failures = [...first.failures, ...second.failures];
  if (failures.length === 0)
    warnOfUnusedReplacements(session, units, (stack) =>
      rounds.flatMap((round) => (round.stack === stack ? round.changes : [])),
    );
  return { failures, skipped: first.skipped, rounds, outputs };
}

/** Records drift in the states, in dependency order. It changes no object. */
export async function acceptDrift(session: Session, units: readonly Unit[]): Promise<Result> {
  const { operator, concurrency } = session.setup;
  const rounds: AppliedRound[] = [];
  const outputs = new Map<string, UnitOutputs>();
  const outcome = await inOrder(units, needs, concurrency, async (unit) => {
    const loop = await session.loopOf(unit);
    const reported = await converge(unit.name, loop, operator, rounds, async () => {
      const { round, isDeployed } = await refreshRound(unit, session);
      if (!round) operator.notice(unit.name, isDeployed ? 'No drift.' : 'Not deployed.');
      return round;
    });
    outputs.set(unit.name, ownOutputs(reported ?? (await loop.root.outputs()), unit, session));
  });
  return { ...outcome, rounds, outputs };
}

/** Destroys in the reverse order. It refuses to start if a deployed unit that was not chosen would be left without one. */
export async function destroy(session: Session, units: readonly Unit[]): Promise<Result> {
  const { operator, concurrency } = session.setup;
  for (const unit of units.filter((one) => one.manifest)) await refuseIfRead(unit, units, session);
  const rounds = await makeTransfers(session, (await pendingTransfers(session, units)).transfers);
  const outcome = await inOrder(
    units.toReversed(),
    (unit, other) => needs(other, unit),
    concurrency,
    async (unit) => {
      const loop = await session.loopOf(unit);
      await converge(unit.name, loop, operator, rounds, async () => {
        const round = await loop.destruction();
        await refuseDestroyingImported(unit, round?.plan.changes ?? [], session, units);
        return round;
      });
      if (!rounds.some(({ stack }) => stack === unit.name)) operator.notice(unit.name, 'Nothing to destroy.');
      if (!loop.situation.isSelective) session.inventory().listOf(unit).remove(session.connectionOf(unit).location);
    },
  );
  return { ...outcome, rounds, outputs: new Map() };
}

async function refuseIfRead(unit: Unit, units: readonly Unit[], session: Session): Promise<void> {
  const { units: all, commandLine } = session.setup;
  const chosen = units.map(({ name }) => name);
  const readers = (await readersOf(unit, session, new Set(chosen))).map(({ name }) => name);
  if (readers.length === 0 || isEmpty(await session.storeOf(unit).read())) return;
  const absent = readers.filter((reader) => !all.some(({ name }) => name === reader));
  const fix =
    absent.length > 0
      ? `Destroy ${absent.join(', ')} first, with the flags that it was deployed with. A stack that has left the app must be put back for that.`
      : `Destroy them together: \`${commandLine(['destroy', ...readers, ...chosen])}\`.`;
  throw new StagecraftError([
    error(undefined, `"${unit.name}" is still used by the deployed stack ${readers.join(', ')}.`, fix),
  ]);
}

export async function readOutputs(session: Session, units: readonly Unit[]): Promise<Result> {
  const outputs = new Map<string, UnitOutputs>();
  const outcome = await inOrder(
    units,
    () => false,
    session.setup.concurrency,
    async (unit) => {
      outputs.set(unit.name, ownOutputs(await (await session.loopOf(unit)).root.outputs(), unit, session));
    },
  );
  return { ...outcome, rounds: [], outputs };
}
