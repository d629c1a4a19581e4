import { error, StagecraftError } from '../../diagnostics/diagnostic';
import type { Unit } from './unit';

/** The named units, or all of them, in deployment order. */
export function select(units: readonly Unit[], names: readonly string[]): Unit[] {
  const unknown = names.filter((name) => !units.some((unit) => unit.name === name));
  const fix =
    units.length > 0 ? `Use one of: ${units.map((unit) => unit.name).join(', ')}.` : 'The app has no stack. Add one.';
  if (unknown.length > 0)
    throw new StagecraftError(unknown.map((name) => error(undefined, `There is no stack "${name}".`, fix)));
  return units.filter((unit) => names.length === 0 || names.includes(unit.name));
}

export function withUpstream(chosen: readonly Unit[], units: readonly Unit[]): Unit[] {
  const names = new Set(chosen.map((unit) => unit.name));
  for (const unit of units.toReversed()) if (names.has(unit.name)) for (const name of unit.dependsOn) names.add(name);
  return units.filter((unit) => names.has(unit.name));
}

export interface Failure {
  readonly unit: Unit;
  readonly cause: unknown;
}

export interface Outcome {
  readonly failures: readonly Failure[];
  /** Not started, because one that they follow failed. */
  readonly skipped: readonly Unit[];
}

/** Runs each unit once those that it follows have ended well. `units` must list those first. */
export async function inOrder(
  units: readonly Unit[],
  follows: (unit: Unit, other: Unit) => boolean,
  concurrency: number,
  work: (unit: Unit) => Promise<void>,
): Promise<Outcome> {
  const failures: Failure[] = [];
  const skipped: Unit[] = [];
  const waiting: (() => void)[] = [];
  let free = concurrency;

  async function run(unit: Unit, earlier: readonly Promise<boolean>[]): Promise<boolean> {
    if ((await Promise.all(earlier)).includes(false)) {
      skipped.push(unit);
      return false;
    }
    if (free-- <= 0) await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      await work(unit);
      return true;
    } catch (cause) {
      failures.push({ unit, cause });
      return false;
    } finally {
      free++;
      waiting.shift()?.();
    }
  }

  const runs = new Map<Unit, Promise<boolean>>();
  for (const unit of units)
    runs.set(
      unit,
      run(
        unit,
        [...runs].flatMap(([other, ended]) => (follows(unit, other) ? [ended] : [])),
      ),
    );
  await Promise.all(runs.values());
  return { failures, skipped };
}
