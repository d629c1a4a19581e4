import { error, StagecraftError } from '../../diagnostics/diagnostic';
import type { Outputs } from '../../engine/report';
import { EXPORT_PREFIX } from '../../manifest/manifest';
import { converge, type AppliedRound } from './deployment';
import { lookKeepingOutputs } from './kept-outputs';
import { inOrder, type Outcome } from '../workspace/order';
import { readersOf } from './readers';
import { HIDDEN } from '../workspace/secrets';
import type { Session } from './session';
import type { Unit } from '../workspace/unit';

export interface Result extends Outcome {
  readonly rounds: readonly AppliedRound[];
  /** By unit, fit to be shown. */
  readonly outputs: ReadonlyMap<string, Readonly<Record<string, unknown>>>;
}

const needs = (unit: Unit, other: Unit): boolean => unit.dependsOn.includes(other.name);

/** Deploys in dependency order, independent units side by side. */
export async function deploy(session: Session, units: readonly Unit[]): Promise<Result> {
  const { operator, concurrency } = session.setup;
  const rounds: AppliedRound[] = [];
  const outputs = new Map<string, Record<string, unknown>>();
  const settled = new Set<string>();
  const keptFor = new Map<Unit, readonly string[]>();

  async function deployOne(unit: Unit): Promise<void> {
    const loop = await session.loopOf(unit);
    const before = rounds.filter(({ stack }) => stack === unit.name).length;
    const reported = await converge(unit.name, loop, operator, rounds, async () => {
      const outlook = await lookKeepingOutputs(unit, session, settled);
      keptFor.set(unit, outlook.keptFor);
      return loop.next(outlook);
    });
    const own = rounds.filter(({ stack }) => stack === unit.name).slice(before);
    if (own.at(-1)?.kind !== 'full') operator.notice(unit.name, own.length > 0 ? 'Deployed.' : 'No changes.');
    outputs.set(unit.name, visible(reported ?? (await loop.root.outputs())));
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
  return { failures: [...first.failures, ...second.failures], skipped: first.skipped, rounds, outputs };
}

/** Destroys in the reverse order. It refuses to start if a deployed unit that was not chosen would be left without one. */
export async function destroy(session: Session, units: readonly Unit[]): Promise<Result> {
  const { operator, concurrency } = session.setup;
  const chosen = new Set(units.map(({ name }) => name));
  for (const unit of units.filter((one) => one.manifest)) {
    const readers = (await readersOf(unit, session, chosen)).map(({ name }) => name);
    if (readers.length === 0) continue;
    const fix = `Destroy them together: synth destroy ${[...readers, ...chosen].join(' ')}. A stack that has left the app must be put back first.`;
    throw new StagecraftError([
      error(undefined, `"${unit.name}" is still used by the deployed stack ${readers.join(', ')}.`, fix),
    ]);
  }
  const rounds: AppliedRound[] = [];
  const outcome = await inOrder(
    units.toReversed(),
    (unit, other) => needs(other, unit),
    concurrency,
    async (unit) => {
      const loop = await session.loopOf(unit);
      await converge(unit.name, loop, operator, rounds, () => loop.destruction());
      if (!rounds.some(({ stack }) => stack === unit.name)) operator.notice(unit.name, 'Nothing to destroy.');
    },
  );
  return { ...outcome, rounds, outputs: new Map() };
}

export async function readOutputs(session: Session, units: readonly Unit[]): Promise<Result> {
  const outputs = new Map<string, Record<string, unknown>>(units.map(({ name }) => [name, {}]));
  const outcome = await inOrder(
    units,
    () => false,
    session.setup.concurrency,
    async (unit) => {
      outputs.set(unit.name, visible(await (await session.loopOf(unit)).root.outputs()));
    },
  );
  return { ...outcome, rounds: [], outputs };
}

/** The user's own outputs, with no secret's value. */
export function visible(outputs: Outputs): Record<string, unknown> {
  const own = Object.entries(outputs).filter(([name]) => !name.startsWith(EXPORT_PREFIX));
  return Object.fromEntries(own.map(([name, { sensitive, value }]) => [name, sensitive ? HIDDEN : value]));
}
