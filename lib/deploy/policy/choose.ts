import { blockOfAttribute, moduleOf, rootBlockOf, withoutKeys } from '../../address/address';
import { deletes, errorsOf, isLate, type Change, type EngineProblem, type PlanReport } from '../../engine/report';
import type { CountManifest, GateManifest, StackManifest } from '../../manifest/manifest';
import type { PastRound } from './history';
import { PendingChanges } from './pending';
import type { Waiting } from './round';

export type PlanSummary = Pick<PlanReport, 'succeeded' | 'hasChanges' | 'changes' | 'problems'>;
export type ManifestCounts = Pick<StackManifest, 'counts' | 'gates'>;

export type Choice =
  | { readonly kind: 'done' }
  | { readonly kind: 'full' }
  | { readonly kind: 'fail' }
  /** If some targets are optional, `essential` lists the required ones. */
  | {
      readonly kind: 'targeted';
      readonly targets: readonly string[];
      readonly essential?: readonly string[];
      readonly waiting: readonly Waiting[];
    }
  | Stuck;

export interface Stuck {
  readonly kind: 'stuck';
  readonly waiting: readonly Waiting[];
  /** The resources that change again at every plan. */
  readonly perpetualDiffs: readonly string[];
  /** The blocks with a deletion, if a count that could not be traced must wait for one of several. */
  readonly suspects?: readonly string[];
}

const distinct = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];

/** What follows a full plan. `traced` explains the unknown counts that the manifest does not. */
export function chooseRound(
  plan: PlanSummary,
  manifest: ManifestCounts,
  traced: readonly Waiting[],
  past: readonly Pick<PastRound, 'waiting' | 'changes'>[],
): Choice {
  const errors = errorsOf(plan);
  const changed = new Set(
    plan.changes
      .filter(({ action }) => action !== 'read' && action !== 'move')
      .flatMap(({ address }) => blocksAround(address)),
  );
  const providers = closedProviders(plan, manifest, past);
  if (plan.succeeded && providers.length === 0) return plan.hasChanges ? { kind: 'full' } : { kind: 'done' };
  if (providers.length === 0 && !errors.every(isLate)) return { kind: 'fail' };

  const unpredicted = unpredictedProblems(plan, manifest);
  const predicted = errors
    .filter((problem) => isLate(problem) && !unpredicted.includes(problem))
    .flatMap((problem) => {
      const around = predictedFor(problem, manifest);
      const open = around.filter((one) => waitingOf(one).awaited.some((address) => changed.has(address)));
      return open.length > 0 ? open : around;
    });
  const waiting = [
    ...distinct(predicted).map(waitingOf),
    ...providers,
    ...(traced.length > 0 ? traced : unpredicted.map(untraced)),
  ];
  if (waiting.some((one) => one.never))
    return { kind: 'stuck', waiting: waiting.filter((one) => one.never), perpetualDiffs: [] };

  // A failed block hides the counts behind it, so what those wait for goes along if it can be planned already.
  const hidden = lateOnes(manifest).flatMap((one) => waitingOf(one).awaited.filter((address) => changed.has(address)));
  const creations = plan.changes.filter(({ action }) => action === 'create' || action === 'import');
  const before = past.filter((round) => namesOf(round.waiting) === namesOf(waiting));
  const applied = new Set(before.flatMap((round) => round.changes.map(({ address }) => address)));
  const isUntraced = (one: Waiting): boolean => one.awaited.length === 0;
  const guesses = waiting.some(isUntraced) ? guessesIn(plan.changes, applied, waiting.every(isUntraced)) : [];
  const suspects = distinct(guesses.filter(deletes).map(({ address }) => withoutKeys(address)));
  if (suspects.length > 1) return { kind: 'stuck', waiting, perpetualDiffs: [], suspects };
  // Where the configuration was read, the hidden counts are known, and no creation need go along on a guess.
  const guessed = [...(unpredicted.length > 0 && traced.length === 0 ? creations : []), ...guesses];
  const pending = new PendingChanges(plan.changes);
  // A target inside a repeated module needs the module's keys.
  const targetsOf = (block: string): string[] =>
    moduleOf(block) && changed.has(block) ? pending.targetsFor(pending.within(block)) : [block];
  const foreseeable = [
    ...waiting.flatMap((one) => one.targets ?? one.awaited.flatMap(targetsOf)),
    ...hidden.flatMap(targetsOf),
  ];
  const hiddenInModules = manifest.counts
    .filter(({ known, module }) => known === 'apply' && module !== undefined)
    .flatMap((count) => waitingOf(count).awaited.flatMap((block) => pending.within(block)));
  const essential = distinct([...foreseeable, ...guessed.map(({ address }) => address)]);
  const targets = distinct([
    ...essential,
    ...waiting.flatMap((one) => one.extraTargets ?? []),
    ...(traced.length > 0 ? [] : pending.targetsFor(hiddenInModules.filter((change) => !deletes(change)))),
  ]);

  const awaited = new Set(waiting.flatMap((one) => one.awaited));
  const relevant = [
    ...plan.changes.filter(
      ({ address, action }) => action !== 'read' && blocksAround(address).some((block) => awaited.has(block)),
    ),
    ...guesses,
  ];
  const goesInCircles = before.length > 0 && relevant.every(({ address }) => applied.has(address));
  if (targets.length === 0 || goesInCircles)
    return { kind: 'stuck', waiting, perpetualDiffs: distinct(relevant.map(({ address }) => address)) };
  return { kind: 'targeted', targets, ...(essential.length < targets.length && { essential }), waiting };
}

/** An instance's block, and for one in a module the root's call too. */
function blocksAround(address: string): string[] {
  return [withoutKeys(address), rootBlockOf(address)];
}

/** What a count that could not be traced may wait for. Deletions come into it only when nothing else is left to try. */
function guessesIn(changes: readonly Change[], applied: ReadonlySet<string>, isAllUntraced: boolean): Change[] {
  const nonDestructive = changes.filter(
    ({ action }) => action === 'create' || action === 'import' || action === 'update',
  );
  const isExhausted = isAllUntraced && nonDestructive.every(({ address }) => applied.has(address));
  return isExhausted ? [...nonDestructive, ...changes.filter(deletes)] : nonDestructive;
}

/** The unknown counts that the manifest did not predict, or all of them if there is no manifest. */
export function unpredictedProblems(plan: PlanSummary, manifest: ManifestCounts): EngineProblem[] {
  const pending = new PendingChanges(plan.changes);
  // What a module's output is made from was read from a copy, and holds only if the plan confirms it.
  const isConfirmed = (one: CountManifest | GateManifest): boolean => {
    const { awaited } = waitingOf(one);
    return !awaited.some(moduleOf) || awaited.some((block) => pending.within(block).length > 0);
  };
  return errorsOf(plan).filter((problem) => isLate(problem) && !predictedFor(problem, manifest).some(isConfirmed));
}

/** The block of the root's JSON that a problem is in. */
export function blockAt({ context, file }: EngineProblem): string | undefined {
  const [, mode, name] = /^(resource|data|module)\.([^.]+(?:\.[^.[]+)?)/.exec(context ?? '') ?? [];
  if (name === undefined || file?.includes('/')) return undefined;
  return mode === 'resource' ? name : mode === 'data' ? `data.${name}` : `module.${name.split('.', 1).join()}`;
}

/** A count inside a module is traced in the copy that the engine installed, which may be another than the manifest's. */
function lateOnes({ counts, gates = [] }: ManifestCounts): (CountManifest | GateManifest)[] {
  return [
    ...counts.filter(
      ({ known, resources, module }) => known === 'apply' && resources.length > 0 && module === undefined,
    ),
    ...gates,
  ];
}

function predictedFor(problem: EngineProblem, manifest: ManifestCounts): (CountManifest | GateManifest)[] {
  const late = lateOnes(manifest);
  if (problem.context?.startsWith('import') && !problem.file?.includes('/')) {
    // The engine does not say which import it is, only that it cannot be planned.
    const importers = new Set(
      (manifest.gates ?? []).filter((gate) => gate.kind === 'import').flatMap((gate) => gate.resources),
    );
    return late.filter((one) => one.kind !== 'provider' && one.resources.some((address) => importers.has(address)));
  }
  const block = blockAt(problem);
  return block === undefined ? [] : late.filter((one) => 'known' in one && one.resources.includes(block));
}

/** A provider with no server may fail in any way, or plan as if nothing existed, so its gate is shut until that stands. */
function closedProviders(
  plan: PlanSummary,
  { gates = [] }: ManifestCounts,
  past: readonly Pick<PastRound, 'waiting' | 'changes'>[],
): Waiting[] {
  const made = new Set(
    plan.changes
      .filter(({ action }) => action === 'create' || action === 'replace')
      .map(({ address }) => withoutKeys(address)),
  );
  const updated = new Set(
    plan.changes.filter(({ action }) => action === 'update').map(({ address }) => withoutKeys(address)),
  );
  const failedOtherwise = !errorsOf(plan).every(isLate);
  const wasOpened = (gate: Waiting): boolean =>
    past.some(
      (round) =>
        round.waiting.some(({ name }) => name === gate.name) &&
        gate.awaited.every((address) => round.changes.some((change) => withoutKeys(change.address) === address)),
    );
  return gates
    .filter((gate) => gate.kind === 'provider' && gate.resources.length > 0)
    .map(waitingOf)
    .filter((gate) =>
      gate.awaited.some(
        (address) => made.has(address) || (failedOtherwise && updated.has(address) && !wasOpened(gate)),
      ),
    );
}

export function waitingOf({ path, source, resources, waitsFor }: CountManifest | GateManifest): Waiting {
  return { name: path, source, blocks: resources, waitsFor, awaited: distinct(waitsFor.map(blockOfAttribute)) };
}

function untraced(problem: EngineProblem): Waiting {
  const name =
    blockAt(problem) ?? problem.context?.replace(/^(?:resource )?"?|"$/g, '').replace(/"? "/g, '.') ?? 'a block';
  return {
    name,
    source: problem.file && `${problem.file}:${problem.line ?? 1}`,
    blocks: [name],
    waitsFor: [],
    awaited: [],
  };
}

const namesOf = (waiting: readonly Waiting[]): string =>
  distinct(waiting.map(({ name }) => name))
    .sort()
    .join('\n');
