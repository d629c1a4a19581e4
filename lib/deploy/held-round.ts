import fs from 'node:fs';
import path from 'node:path';
import { rootBlockOf } from '../engine/addresses';
import type { PlanDetail } from '../engine/plan-json';
import { errorsOf, isUnknownCount, movesLeftOut, type EngineProblem, type PlanReport } from '../engine/report';
import type { EngineRoot, PlanRequest } from '../engine/root';
import { GONE_MESSAGE, type CountManifest } from '../manifest/manifest';
import { blockAt } from './choose';
import { endedIn, findHazards, usersOf } from './hazards';
import { Holds } from './hold';

/** It exists only while the engine plans: a saved plan carries its own copy. */
export const OVERRIDE_FILE = 'stagecraft_hold_override.tf.json';

const GONE = new RegExp(`^${GONE_MESSAGE} (\\[.*\\])$`, 's');

export type HeldOutcome =
  { readonly plan: PlanReport; readonly detail: PlanDetail } | { readonly obstacles: readonly EngineProblem[] };

/**
 * Plans the targets together with all that uses what they delete, so that the engine orders the deletions itself.
 * Each plan may show more to hold, to let go of or to take along. None of those is ever undone, so this ends.
 */
export async function planHeld(
  root: EngineRoot,
  request: PlanRequest,
  counts: readonly CountManifest[],
  known: PlanDetail,
  guards: ReadonlySet<string>,
): Promise<HeldOutcome> {
  const targets = new Set(request.targets);
  const holds = new Holds(counts, known.state);
  const takeAlong = (addresses: readonly string[]): boolean => {
    const before = targets.size;
    for (const address of addresses) targets.add(address);
    holds.add(addresses.map(rootBlockOf));
    return targets.size > before;
  };
  takeAlong([...targets, ...usersOf(findHazards(known, guards))]);
  holds.dropKeysMadeFrom(endedIn(known));

  const override = path.join(root.setup.directory, OVERRIDE_FILE);
  for (;;) {
    fs.writeFileSync(override, holds.override());
    const plan = await root
      .plan({ ...request, targets: [...targets], json: true })
      .finally(() => fs.rmSync(override, { force: true }));
    root.setup.signal?.throwIfAborted();
    if (plan.succeeded) {
      const detail = await root.detailOf(plan);
      const learned = [takeAlong(usersOf(findHazards(detail, guards))), holds.dropKeysMadeFrom(endedIn(detail))];
      if (!learned.includes(true)) return { plan: { ...plan, text: await root.textOf(plan) }, detail };
      continue;
    }
    const errors = errorsOf(plan);
    const learned = [
      holds.add(errors.filter(isUnknownCount).flatMap((problem) => blockAt(problem) ?? [])),
      takeAlong(movesLeftOut(errors)),
      ...errors.map(goneIn).map(([count, ...keys]) => count !== undefined && holds.drop(count, keys)),
    ];
    if (!learned.includes(true)) return { obstacles: errors };
  }
}

/** The count's path and the instance's keys, if the problem is that a held instance is gone. */
export function goneIn({ detail }: EngineProblem): string[] {
  const [, json] = GONE.exec(detail.trim()) ?? [];
  return json === undefined ? [] : (JSON.parse(json) as unknown[]).map(String);
}
