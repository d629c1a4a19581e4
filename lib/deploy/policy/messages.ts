import groupBy from 'lodash/groupBy';
import { withoutKeys } from '../../address/address';
import { error, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { listed } from '../../diagnostics/phrases';
import type { PlanDetail } from '../../engine/plan-json';
import type { Change, EngineProblem } from '../../engine/report';
import type { CountManifest } from '../../manifest/manifest';
import type { Stuck } from './choose';
import { findHazards, instancesAtRisk, type Hazard } from './hazards';
import type { Waiting } from './round';

const MOST_NAMED = 5;

export const some = (names: readonly string[]): string => listed(names, MOST_NAMED);

export function stuck({ waiting, restless, suspects = [] }: Omit<Stuck, 'kind'>): Diagnostic[] {
  return waiting.map(({ name, source, blocks, waitsFor, chain, never }) => {
    const subject = blocks.includes(name) ? name : `${some(blocks)} ("${name}")`;
    if (never) {
      const message = `The instances of ${subject} can never be known: they depend on ${never}, which is unknown at every plan.`;
      return error(
        source,
        message,
        'Use plantimestamp() or a variable, or keep the value in a resource that does not change.',
        chain,
      );
    }
    if (suspects.length > 0) {
      return error(
        source,
        `What ${subject} waits for could not be traced. It may be any of ${some(suspects)}, and none is replaced or deleted on a guess.`,
        'Deploy the one that it waits for, by adding -- -target=<address> to this command. Then deploy again.',
      );
    }
    if (restless.length > 0) {
      return error(
        source,
        `The instances of ${subject} are still unknown after their round, because ${some(restless)} is changed or replaced again at every plan.`,
        'Make it settle: remove the timestamp() or uuid() from its arguments, or ignore the changes to the argument that never stays the same.',
        chain,
      );
    }
    const what = waitsFor.length > 0 ? `nothing is left to apply for ${some(waitsFor)}` : 'nothing is left to apply';
    return error(
      source,
      `The instances of ${subject} are unknown, though ${what}.`,
      'Look in its count for a value that is unknown at every plan, such as timestamp() or uuid().',
      chain,
    );
  });
}

/** Instances may be summed up, but every block at risk is named. */
function linesOf(hazards: readonly Hazard[]): string[] {
  return Object.values(groupBy(hazards, ({ deleted }) => withoutKeys(deleted))).map((group) => {
    const deleted = group.map((hazard) => hazard.deleted);
    const named = Object.values(groupBy(instancesAtRisk(group), withoutKeys)).map(some);
    return `${some(deleted)} ${deleted.length > 1 ? 'are' : 'is'} used by ${named.join(', ')}`;
  });
}

export function needsChoice(
  hazards: readonly Hazard[],
  [first]: readonly Waiting[],
  obstacles: readonly EngineProblem[],
): Diagnostic {
  const reasons = obstacles
    .slice(0, 3)
    .map(({ summary, detail }) => `They cannot be planned along with it: ${summary}. ${detail.split('\n', 1).join()}`);
  return error(
    first?.source,
    'The next round would delete an object that is still in use by resources which must wait for a later round. It was not applied.',
    'Pass --dependents keep to replace it under them, or --dependents recreate to destroy them first and create them again.',
    [...linesOf(hazards), ...reasons],
  );
}

export function deletedUnder(hazards: readonly Hazard[]): Diagnostic {
  const message = 'This round deletes an object that other resources use until a later round.';
  return {
    ...warning(undefined, message, 'To destroy them first instead, decline and pass --dependents recreate.'),
    details: linesOf(hazards),
  };
}

export function moveFirst(waiting: readonly Waiting[]): Diagnostic {
  return error(
    waiting[0]?.source,
    `A move is pending, and the engine cannot record it while the instances of ${some(waiting.map(({ name }) => name))} are unknown.`,
    'Deploy the moved block by itself first, and then the rest of the change.',
  );
}

export function wouldLose(kept: readonly string[]): Diagnostic {
  return error(
    undefined,
    `--dependents recreate would destroy ${some(kept)}, which this deploy leaves as it is or which a removed block keeps. It was not applied.`,
    'Pass --dependents keep instead.',
  );
}

export function leftForLater(idle: readonly string[]): Diagnostic {
  const message = 'The engine lists these deletions, but skips them in a targeted round. They come in the last.';
  return { ...warning(undefined, message, 'There is nothing to do.'), details: [some(idle)] };
}

export function unorderedDeposed(users: readonly string[]): Diagnostic {
  const message = 'This round deletes deposed objects, and the engine may delete what they use before them.';
  return { ...warning(undefined, message, 'If a deletion fails for that reason, deploy again.'), details: users };
}

/** Whether a held instance is still wanted shows only after the deletion, unless the plan replaces it anyway. */
export function mayOutlive(detail: PlanDetail, counts: readonly CountManifest[]): Diagnostic[] {
  const held = new Set(counts.flatMap(({ hold, resources }) => (hold ? resources : [])));
  const covered = new Map(
    [...detail.covered].filter(([address, actions]) => actions.includes('delete') || !held.has(withoutKeys(address))),
  );
  const hazards = findHazards({ ...detail, covered }, new Set(counts.flatMap(({ guard }) => guard ?? [])));
  if (hazards.length === 0) return [];
  const message =
    'These instances stay while an object that they use is deleted, as in any plan. One that turns out to be no longer wanted is deleted in the next round, after that object.';
  return [
    {
      ...warning(undefined, message, 'To have them deleted first, give them replaceTriggeredBy on that object.'),
      details: linesOf(hazards),
    },
  ];
}

/** A guard can stop a creation, but the engine deletes before it runs. */
export function deletionsOnClaims(
  changes: readonly Change[],
  counts: readonly CountManifest[],
  { unchecked }: Pick<PlanDetail, 'unchecked'>,
): Diagnostic[] {
  const deleted = changes.filter(({ action }) => action === 'delete').map(({ address }) => address);
  const reported = new Set<string>();
  return counts.flatMap(({ path, source, resources, claims = [] }) => {
    const own = deleted.filter((address) => !reported.has(address) && resources.includes(withoutKeys(address)));
    if (own.length === 0 || !claims.some((guard) => unchecked.has(guard))) return [];
    for (const address of own) reported.add(address);
    return warning(
      source,
      `This plan deletes ${some(own)} on the strength of an assume() behind "${path}" that is still unchecked. It can be checked only after the deletion.`,
      'If you are not sure of the claim, decline, and deploy once without it.',
    );
  });
}
