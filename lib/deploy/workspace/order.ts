import escapeRegExp from 'lodash/escapeRegExp';
import { error, StagecraftError } from '../../diagnostics/diagnostic';
import type { Unit } from './unit';

/** The named units, or all of them, in deployment order. In a name, `*` stands for any text and `?` for one character. */
export function select(units: readonly Unit[], names: readonly string[], furtherFix = ''): Unit[] {
  const matching = (name: string): Unit[] => {
    const exact = units.filter((unit) => unit.name === name);
    return exact.length > 0 ? exact : units.filter((unit) => patternOf(name).test(unit.name));
  };
  const fix =
    units.length > 0
      ? `Use one of: ${units.map((unit) => unit.name).join(', ')}.${furtherFix}`
      : 'The app has no stack. Add one.';
  const problems = names
    .filter((name) => matching(name).length === 0)
    .map((name) => (/[*?]/.test(name) ? `No stack matches "${name}".` : `There is no stack "${name}".`));
  if (problems.length > 0) throw new StagecraftError(problems.map((problem) => error(undefined, problem, fix)));
  const chosen = new Set(names.flatMap(matching));
  return units.filter((unit) => names.length === 0 || chosen.has(unit));
}

/** For a command that works on one stack. Its name may be left out if there is no other. */
export function selectOne(units: readonly Unit[], name: string | undefined): Unit {
  const chosen = select(units, name === undefined ? [] : [name]);
  const [only] = chosen;
  if (only && chosen.length === 1) return only;
  const fix = only ? `Name one of: ${chosen.map((unit) => unit.name).join(', ')}.` : 'The app has no stack. Add one.';
  throw new StagecraftError([error(undefined, 'This command works on one stack.', fix)]);
}

/** A stack's name is its construct path with `_` for each slash, so either spelling is taken. */
function patternOf(name: string): RegExp {
  const literal = escapeRegExp(name.normalize().replaceAll('/', '_'));
  return new RegExp(`^${literal.replace(/(\\\*)+/g, '.*').replaceAll('\\?', '.')}$`, 'u');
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
