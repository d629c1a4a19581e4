import fs from 'node:fs';
import path from 'node:path';
import uniqBy from 'lodash/uniqBy';
import { isWithin, keysIn, withoutKeys, withoutLastKey } from '../../engine/addresses';
import type { PlanDetail } from '../../engine/plan-json';
import { deletes, type Change, type EngineProblem } from '../../engine/report';
import { quote } from '../../expr/syntax/quote';
import type { HclBlock } from '../../frontend/hcl/files';
import { chainTo, placeOf, traceRoot, type Counted } from '../../frontend/hcl/frames';
import { repeatOf, type NamedKey, type Source } from '../../frontend/hcl/trace';
import type { FailedPlan, Waiting } from './round';

const MOST_CHAINS = 3;

/** Explains the unknown counts of a failed plan from the configuration, since the engine names only the first link. */
export async function traceInHcl(root: string, readsTofu: boolean, failed: FailedPlan): Promise<Waiting[]> {
  const pending = new Map<string, Change[]>();
  for (const change of failed.changes.filter(({ action }) => action !== 'read' && action !== 'move')) {
    const changes = pending.get(withoutKeys(change.address)) ?? [];
    pending.set(withoutKeys(change.address), changes);
    changes.push(change);
  }
  const problems = failed.problems.map((problem) => ({
    ...problem,
    file: problem.file && realFile(root, problem.file),
  }));
  const isReported = ({ block }: Counted): boolean => problems.some((problem) => isAt(problem, block));

  const first = await traceRoot(root, readsTofu);
  const declared = new Set(first.map(({ name }) => name));
  const removed = [...pending].filter(([block]) => !declared.has(block));
  const pendingFor = ({ address = '' }: Source): Change[] =>
    pending.get(address) ?? removed.flatMap(([block, changes]) => (isWithin(block, address) ? changes : []));

  // Waiting for too much is harmless unless it deletes or refuses. Only then is the engine started for the details.
  const isGrave = (source: Source): boolean => source.address === undefined || pendingFor(source).some(deletes);
  const detail = first.some((one) => isReported(one) && one.sources.some(isGrave)) ? await failed.detail() : undefined;
  const traced = detail ? await traceRoot(root, readsTofu, detail.variables) : first;
  const changesFor = (source: Source): Change[] =>
    pendingFor(source).filter((change) => isAwaited(change, source, detail));

  // A failed block hides the counts behind it. What those wait for goes along, as long as it deletes nothing.
  const hidden = traced.flatMap((one) => (isReported(one) ? [] : one.sources.flatMap(changesFor)));
  const along = targetsOf(
    hidden.filter((change) => !deletes(change)),
    pending,
  );
  const reported = traced.filter(isReported).map(({ name, block, sources }): Waiting => {
    // A deletion may be in another instance of a module than the count, so it waits until nothing else can be the cause.
    const candidates = sources.flatMap(changesFor);
    const writes = candidates.filter(({ action }) => action !== 'delete');
    const changes = new Set(writes.length > 0 ? writes : candidates);
    const awaited = sources.filter((source) => changesFor(source).some((change) => changes.has(change)));
    const never = awaited.length === 0 ? sources.find(({ address }) => address === undefined) : undefined;
    const shown = uniqBy(never ? [never] : awaited, ({ link }) => link.text);
    return {
      name,
      source: placeOf(repeatOf(block) ?? block),
      blocks: [name],
      waitsFor: never ? [] : shown.map(({ link }) => link.text),
      awaited: [...new Set([...changes].map(({ address }) => withoutKeys(address)))],
      targets: targetsOf([...changes], pending),
      along,
      chain: shown
        .slice(0, MOST_CHAINS)
        .flatMap(({ link }) => chainTo(link).map((one) => `${placeOf(one)}  ${one.text}`)),
      ...(never && { never: never.attribute }),
    };
  });
  // The engine names a line, not a call. Of several calls of one module, those that best explain the failure are waiting.
  const rankOf = ({ awaited, never }: Waiting): number => (awaited.length > 0 ? 2 : never ? 1 : 0);
  return reported.filter(
    (one) => !reported.some((other) => other.source === one.source && !isOneLine(one) && rankOf(other) > rankOf(one)),
  );
}

/** A file keeps its own name even if it is a link. */
function realFile(root: string, file: string): string {
  const folder = path.resolve(fs.realpathSync(root), path.dirname(file));
  return path.join(fs.existsSync(folder) ? fs.realpathSync(folder) : folder, path.basename(file));
}

const isOneLine = ({ source = '' }: Waiting): boolean => source.endsWith('.json:1');

/** A replacement is awaited only if it makes the very attribute unknown. A plain deletion never does. */
function isAwaited(change: Change, { attribute, keys, isDependency }: Source, detail: PlanDetail | undefined): boolean {
  if (!keys.every((key) => mayBeIn(change.address, key))) return false;
  if (isDependency) return true;
  if (change.action === 'delete') return false;
  return !deletes(change) || attribute === undefined || (detail?.unknown.get(change.address)?.has(attribute) ?? false);
}

/** False only if the instance has another key for that very resource or module. */
function mayBeIn(instance: string, { address, key }: NamedKey): boolean {
  return keysIn(instance).every(
    (own) => own.block !== address || own.key === key || own.key === quote(key) || /[^ -~]/.test(key),
  );
}

/** Whole blocks where all their changes are wanted, since the engine is slow with many targets. */
function targetsOf(changes: readonly Change[], pending: ReadonlyMap<string, readonly Change[]>): string[] {
  const wanted = new Set(changes);
  const isWhole = (address: string): boolean =>
    (pending.get(withoutKeys(address)) ?? []).every((change) => wanted.has(change));
  return [...new Set(changes.map(({ address }) => (isWhole(address) ? withoutLastKey(address) : address)))];
}

/** JSON may have all of its blocks on one line, so there the engine's name for the block must fit as well. */
function isAt({ file, line = 0, context = '' }: EngineProblem, block: HclBlock): boolean {
  const isNamed =
    !block.file.endsWith('.json') ||
    `${context}.`.replace(/\[\d+\]/g, '').startsWith([block.type, ...block.labels, ''].join('.'));
  const repeat = repeatOf(block);
  // An override puts the count in another file than its block.
  const places = [block, ...(repeat ? [{ ...repeat, endLine: repeat.line + repeat.text.split('\n').length - 1 }] : [])];
  return isNamed && places.some((place) => place.line <= line && line <= place.endLine && place.file === file);
}
