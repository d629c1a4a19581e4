import fs from 'node:fs';
import path from 'node:path';
import { rootBlockOf } from '../../address/address';
import type { PlanDetail } from '../../engine/plan-json';
import { errorsOf, isUnknownCount, movesLeftOut, type EngineProblem, type PlanReport } from '../../engine/report';
import type { EngineRoot, PlanRequest } from '../../engine/root';
import { GONE_MESSAGE, type CountManifest } from '../../manifest/manifest';
import { blockAt } from '../policy/choose';
import { deletedIn, endedIn, findHazards, isOnlyDeleted, usersOf } from '../policy/hazards';
import { Holds } from '../policy/hold';
import type { Waiting } from '../policy/round';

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
  waiting: readonly Waiting[],
  known: PlanDetail,
  guards: ReadonlySet<string>,
): Promise<HeldOutcome> {
  const targets = new Set(request.targets);
  const holds = new Holds(counts, known.state);
  const takeAlong = (addresses: readonly string[]): boolean => {
    const before = targets.size;
    for (const address of addresses) targets.add(address);
    return targets.size > before;
  };
  takeAlong(usersOf(findHazards(known, guards)));
  holds.hold(waiting.map(({ name }) => name));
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
      if (learned.includes(true)) continue;
      const obstacles = holds
        .unprotected()
        .flatMap((count) => (losesInstances(count, detail) ? misled(count.path) : []));
      return obstacles.length > 0 ? { obstacles } : { plan: { ...plan, text: await root.textOf(plan) }, detail };
    }
    const errors = errorsOf(plan);
    const learned = [
      holds.holdAround(errors.filter(isUnknownCount).flatMap((problem) => blockAt(problem) ?? [])),
      takeAlong(movesLeftOut(errors)),
      ...errors.map(goneIn).map(([count, ...keys]) => count !== undefined && holds.drop(count, keys)),
    ];
    if (learned.includes(true)) continue;
    return {
      obstacles: errors.map((problem) => {
        const [count] = goneIn(problem);
        return count === undefined ? problem : misled(count);
      }),
    };
  }
}

function losesInstances({ resources }: CountManifest, detail: PlanDetail): boolean {
  return deletedIn(detail).some(
    (address) => resources.includes(rootBlockOf(address)) && isOnlyDeleted(address, detail),
  );
}

function misled(countPath: string): EngineProblem {
  const summary = `"${countPath}" is made from a count that is not known yet`;
  const detail = 'It could lose an instance that is still wanted.';
  return { severity: 'error', summary, detail, text: `${summary}. ${detail}` };
}

/** The count's path and the instance's keys, if the problem is that a held instance is gone. */
function goneIn({ detail }: EngineProblem): string[] {
  const [, json] = GONE.exec(detail.trim()) ?? [];
  return json === undefined ? [] : (JSON.parse(json) as unknown[]).map(String);
}
