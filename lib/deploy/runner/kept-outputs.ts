import fs from 'node:fs';
import path from 'node:path';
import { stringifyExact } from '../../manifest/exact-json';
import type { Outputs } from '../../engine/report';
import { EXPORT_PREFIX } from '../../manifest/manifest';
import type { FullPlan } from '../policy/next';
import type { Plan } from '../policy/steps';
import { StackUnit } from '../workspace/stack-unit';
import type { Unit } from '../workspace/unit';
import { warnIfVanished } from './left-behind';
import { readersOf } from './readers';
import { KEPT_FILE, type Session } from './session';

export interface FullPlanWithKeptOutputs extends FullPlan {
  /** The stacks for whose sake outputs were kept. */
  readonly keptFor: readonly string[];
}

/** A full plan, with `keepingOutputs`. */
export async function planFullKeepingOutputs(
  unit: Unit,
  session: Session,
  settled: ReadonlySet<string>,
): Promise<FullPlanWithKeptOutputs> {
  const loop = await session.loopOf(unit);
  const isApplied = ({ choice }: FullPlan): boolean => choice.kind === 'full';
  const fullPlan = await keepingOutputs(unit, session, settled, () => loop.planFull(), isApplied);
  const { changes, detail } = fullPlan.plan;
  const onlyCreates = changes.length > 0 && changes.every(({ action }) => action === 'create' || action === 'read');
  if (onlyCreates && !detail?.state.some(({ isManaged }) => isManaged)) await warnIfVanished(unit, session);
  return fullPlan;
}

/**
 * Plans so as to leave in place, with its last value, each output that the program no longer needs but a deployed
 * stack still reads. `settled` are the stacks that are known to run today's program.
 */
export async function keepingOutputs<Planned extends { readonly plan: Plan }>(
  unit: Unit,
  session: Session,
  settled: ReadonlySet<string>,
  makePlan: () => Promise<Planned>,
  isApplied: (planned: Planned) => boolean = () => true,
): Promise<Planned & Pick<FullPlanWithKeptOutputs, 'keptFor'>> {
  const planned = await makePlan();
  const dropped = (planned.plan.detail?.removedOutputs ?? []).filter(
    (name) => unit instanceof StackUnit && name.startsWith(EXPORT_PREFIX) && !unit.configuration.output?.[name],
  );
  if (dropped.length === 0 || !isApplied(planned)) return { ...planned, keptFor: [] };
  const readers = (await readersOf(unit, session, settled)).filter(({ outputs }) =>
    outputs.some((name) => dropped.includes(name)),
  );
  if (readers.length === 0) return { ...planned, keptFor: [] };

  const kept = dropped.filter((name) => readers.some(({ outputs }) => outputs.includes(name)));
  const file = path.join(unit.directory, KEPT_FILE);
  fs.writeFileSync(file, keeping(kept, await session.rootOf(unit).outputs()), { mode: 0o600 });
  try {
    return { ...(await makePlan()), keptFor: readers.map(({ name }) => name) };
  } finally {
    fs.rmSync(file, { force: true });
  }
}

/** A variable restores the exact type, and its default needs no escaping. */
function keeping(names: readonly string[], outputs: Outputs): string {
  const byName = (entry: (name: string) => object): object =>
    Object.fromEntries(names.map((name) => [name, entry(name)]));
  return stringifyExact({
    variable: byName((name) => ({
      type: typeText(outputs[name]?.type),
      default: outputs[name]?.value,
      sensitive: true,
    })),
    output: byName((name) => ({ value: `\${var.${name}}`, sensitive: true })),
  });
}

function typeText(type: unknown): string {
  if (!Array.isArray(type)) return typeof type === 'string' && type !== 'dynamic' ? type : 'any';
  const [kind, inner] = type as [string, unknown];
  if (kind === 'tuple') return `tuple([${(inner as unknown[]).map(typeText).join(', ')}])`;
  if (kind !== 'object') return `${kind}(${typeText(inner)})`;
  const fields = Object.entries(inner as object);
  // A type cannot name a field that is not an identifier.
  if (!fields.every(([name]) => /^[A-Za-z_][\w-]*$/.test(name) && name !== 'for')) return 'any';
  return `object({${fields.map(([name, field]) => `${name} = ${typeText(field)}`).join(', ')}})`;
}
