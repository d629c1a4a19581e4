import groupBy from 'lodash/groupBy';
import { withoutKeys } from '../../address/address';
import { error, warning, type Diagnostic } from '../../diagnostics/diagnostic';
import { listed } from '../../diagnostics/phrases';
import type { Site } from '../../diagnostics/site';
import type { PlannedChange } from '../../engine/plan-json';
import type { EngineProblem } from '../../engine/report';
import type { CountManifest } from '../../manifest/manifest';
import type { Stuck } from './choose';
import type { ReaderAtRisk } from './readers';
import type { ShownEffect, Round, Waiting } from './round';
import { dependentsIn, type Dependency } from './dependent-index';

const MOST_NAMED = 5;

export const some = (names: readonly string[]): string => listed(names, MOST_NAMED);

export function stuck({ waiting, perpetualDiffs, suspects = [] }: Omit<Stuck, 'kind'>): Diagnostic[] {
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
        `The instances of ${subject} are unknown, and the resource that they depend on could not be traced. It may be any of ${some(suspects)}. Stagecraft does not replace or delete a resource on a guess.`,
        'Deploy the resource that the count depends on first, with `synth deploy -- -target=<address>`. Then deploy again without -target.',
      );
    }
    if (perpetualDiffs.length > 0) {
      return error(
        source,
        `The instances of ${subject} are still unknown after their round, because ${some(perpetualDiffs)} is changed or replaced again at every plan.`,
        'Remove the timestamp() or uuid() from its arguments, or add the argument that keeps changing to ignore_changes (ignoreChanges in TypeScript).',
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

/** Every dependent is named in full, since each may be the one that is harmed. */
function linesOf(uses: readonly Dependency[]): string[] {
  return Object.values(groupBy(uses, ({ used }) => withoutKeys(used[0] ?? ''))).map((group) => {
    const used = group.flatMap((use) => use.used);
    return `${some(used)} ${used.length > 1 ? 'are' : 'is'} used by ${dependentsIn(group).join(', ')}`;
  });
}

const withDetails = (message: string, fix: string, details: readonly string[]): Diagnostic => ({
  ...warning(undefined, message, fix),
  details,
});

export function needsChoice(
  uses: readonly Dependency[],
  [first]: readonly Waiting[],
  obstacles: readonly EngineProblem[],
  imported: readonly string[],
): Diagnostic {
  const keep = 'Pass --dependents keep to leave those resources in place while the object changes';
  const reasons = obstacles
    .slice(0, 3)
    .map(
      ({ summary, detail, file, line }) =>
        `They cannot be planned yet: ${file ? `${file}:${line ?? 1}: ` : ''}${summary}. ${detail.split('\n', 1).join()}`,
    );
  return error(
    first?.source,
    'The next round would delete or change an object that is used by resources which cannot be planned until a later round. It was not applied.',
    imported.length > 0
      ? `${keep}. Do not pass --dependents recreate: it would destroy what was imported as ${some(imported)}.`
      : `${keep}, or --dependents recreate to destroy them first and create them again.`,
    [...linesOf(uses), ...new Set(reasons)],
  );
}

export const importInTheWay = (addresses: readonly string[], site: Site | undefined): Diagnostic =>
  error(
    site,
    `The next round must delete ${some(addresses)}, and a later one create it again. This import would then bring back the deleted object instead. The round was not applied.`,
    'Remove the import block, or the importId: it has done its job, since the object is in the state.',
  );

export const deletedUnder = (uses: readonly Dependency[]): Diagnostic =>
  withDetails(
    'This round deletes or changes an object that other resources use, and leaves those resources as they are.',
    'To destroy them first instead, decline, and deploy with --dependents recreate and no -target.',
    linesOf(uses),
  );

export const mayOutlive = (uses: readonly Dependency[]): Diagnostic =>
  withDetails(
    'This round deletes an object that these instances use, as listed below. Only a later round can tell whether any of the instances must be deleted or replaced too. Such an instance may be deleted after the object that it uses. A single apply would delete it first.',
    'If an instance must be deleted first, add the object to its replace_triggered_by (replaceTriggeredBy in TypeScript). The instance is then replaced whenever the object is.',
    linesOf(uses),
  );

export const triggersUndecided = (addresses: readonly string[]): Diagnostic =>
  withDetails(
    'The replace_triggered_by of these instances names a resource whose count is known only after this round. So they may be replaced needlessly, or not be replaced when they should be.',
    'Check the next plan. If it misses a replacement, deploy with --replace <address>.',
    addresses,
  );

export const mayBeRefused = (addresses: readonly string[]): Diagnostic =>
  withDetails(
    'These instances have prevent_destroy, and their count is known only after this round. If it drops an instance, that instance is kept, and the deploy stops with this round applied.',
    'If this change may remove one of these instances, do not approve this round.',
    addresses,
  );

export const replacedAgain = (addresses: readonly string[]): Diagnostic =>
  withDetails(
    'An earlier round of this deploy created these objects, and this round replaces them again, because they change at every plan.',
    'Remove the timestamp() or uuid() from their arguments, or add the argument that keeps changing to ignore_changes (ignoreChanges in TypeScript).',
    addresses,
  );

export const deletedUnderReader = ({ stack, deleted }: ReaderAtRisk): Diagnostic =>
  withDetails(
    `This plan deletes objects whose values the deployed stack "${stack}" still reads. That stack is deployed after this one, so its resources use them until then.`,
    `If they cannot be deleted while in use, deploy in two steps: first add the new objects and point "${stack}" at those, then remove the old objects.`,
    [...new Set(deleted)],
  );

export function worseThanShown(
  changes: readonly PlannedChange[],
  firstShown: ReadonlyMap<string, ShownEffect>,
): Diagnostic {
  const lineOf = ({ address, action }: PlannedChange): string =>
    firstShown.get(address) === 'createsFirst'
      ? `${address} was to be deleted after its replacement is created, and would now be deleted first`
      : `${address} was to stay, and would be ${action === 'replace' ? 'replaced' : 'deleted'}`;
  return error(
    undefined,
    'The next round is more destructive to these objects than the first plan of this deploy showed. It was not applied.',
    'Run `synth plan` to see what is left to do. To accept this round as it is, deploy again with --dependents keep.',
    changes.map(lineOf),
  );
}

export const unknownActions = (addresses: readonly string[]): Diagnostic =>
  error(
    undefined,
    `The engine plans something for ${some(addresses)} that this version of Stagecraft does not know. Nothing was applied.`,
    'Upgrade Stagecraft, or apply this change with the engine itself.',
  );

export function deviatesFromForecast(addresses: readonly string[]): EngineProblem {
  const summary = 'The plan of an early round differs from the full plan';
  const detail = `The two plans have different actions for ${some([...new Set(addresses)])}. Deploy that change by itself first, then the rest.`;
  return { severity: 'error', summary, detail, text: `Error: ${summary}\n\n${detail}` };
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
    `--dependents recreate would destroy ${some(kept)}, which this deploy does not replace or delete, or which a removed block may keep. It was not applied.`,
    'Pass --dependents keep instead.',
  );
}

export function unorderedDeposed(dependents: readonly string[]): Diagnostic {
  const message = 'This round deletes deposed objects, and the engine may delete their dependencies first.';
  return { ...warning(undefined, message, 'If a deletion fails for that reason, deploy again.'), details: dependents };
}

/** A guard can stop a creation, but the engine deletes before it runs. */
export function deletionsOnClaims(
  changes: readonly PlannedChange[],
  counts: readonly CountManifest[],
  unchecked: readonly string[],
): Diagnostic[] {
  const deleted = changes.filter(({ action }) => action === 'delete').map(({ address }) => address);
  const reported = new Set<string>();
  return counts.flatMap(({ path, source, resources, claims = [] }) => {
    const own = deleted.filter((address) => !reported.has(address) && resources.includes(withoutKeys(address)));
    if (own.length === 0 || !claims.some((guard) => unchecked.includes(guard))) return [];
    for (const address of own) reported.add(address);
    return warning(
      source,
      `This plan deletes ${some(own)} because of an assume() that "${path}" relies on and that is still unchecked. The engine can check it only after the deletion.`,
      'If you are not sure that the assume() is true, do not approve this plan, and deploy once without the assume().',
    );
  });
}

export const notTainted = (addresses: readonly string[], [problem]: readonly EngineProblem[]): Diagnostic =>
  error(
    undefined,
    `The round was applied, but these instances could not be tainted, so no later plan will show that they must be replaced. The engine said: ${problem?.summary ?? ''}`,
    'Deploy again, with --replace <address> for each of them.',
    addresses,
  );

/** What a round does besides its plan, or leaves undone of it, line by line. */
export function notesOn({ pause, taints = [] }: Round): string[] {
  const notes = [
    [
      pause?.createdLater,
      'This round only deletes these objects. A later round creates them again if their count still includes them:',
    ],
    [
      pause?.deletedLater,
      'This round only creates the replacements of these objects. A later round deletes the old objects:',
    ],
    [
      taints.flatMap(({ addresses }) => addresses),
      'These instances are tainted after this round, so that a later round replaces them if their count still includes them:',
    ],
  ] as const;
  return notes.flatMap(([addresses = [], note]) =>
    addresses.length > 0 ? [note, ...addresses.map((one) => `  ${one}`)] : [],
  );
}
