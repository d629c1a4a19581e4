import fs from 'node:fs';
import path from 'node:path';
import uniqBy from 'lodash/uniqBy';
import { formatAddress, moduleOf, withoutKeys } from '../../address/address';
import { describe, keywordOf } from '../../analysis/explain/describe';
import type { LinkedStack } from '../../analysis/link';
import type { ResolvedProgram, ResolveOptions } from '../../analysis/resolve/resolve';
import { isRepeat } from '../../analysis/vertex';
import { labelsOf, type Cause } from '../../analysis/waits/causes';
import { routeTo, type Step } from '../../analysis/waits/trail';
import { isFileSite, type Site } from '../../diagnostics/site';
import type { PlanDetail } from '../../engine/plan-json';
import { deletes, type EngineProblem } from '../../engine/report';
import { fromPlain } from '../../expr/eval/plain';
import { SHAPE, WHOLE } from '../../expr/flow/demand';
import type { BlockRecord, ImportRecord } from '../../program/program';
import { PendingChanges } from './pending';
import type { FailedPlan, Waiting } from './round';

/** A block that the engine cannot plan without knowing something: its count, or the id that it imports. */
interface Gated {
  readonly owner: BlockRecord | ImportRecord;
  readonly stack: LinkedStack;
  readonly starts: () => readonly Step[];
  readonly causes: readonly Cause[];
}

export interface TraceSource {
  readonly directory: string;
  /** What the command was given, if the engine can have been given nothing else. */
  readonly variables: ResolveOptions['variables'];
  readonly resolve: (options: ResolveOptions) => ResolvedProgram;
}

const MOST_CHAINS = 3;
const LONGEST_TEXT = 100;
const COMMENT = /("(?:[^"\\\n]|\\.)*")|(?:#|\/\/).*/g;

/** Matches the unknown counts of a failed plan with what they wait for, since the engine names only the first link. */
export async function traceFailedPlan(
  { directory, variables, resolve }: TraceSource,
  failed: FailedPlan,
): Promise<Waiting[]> {
  const problems = failed.problems.map((problem) => ({
    ...problem,
    file: problem.file && realFile(directory, problem.file),
  }));
  const isReported = ({ owner }: Gated): boolean => problems.some((problem) => isAt(problem, owner));
  const pending = new PendingChanges(failed.changes);

  async function attempt(options: ResolveOptions): Promise<Waiting[]> {
    const first = gatedIn(resolve(options));
    // Waiting for too much is harmless unless it deletes or refuses. Only then is the engine started for the details.
    const isGrave = (one: Gated): boolean =>
      one.causes.some((cause) => cause.kind === 'never' || pending.of(cause, one.stack, undefined).some(deletes));
    const detail = first.some((one) => isReported(one) && isGrave(one)) ? await failed.detail() : undefined;
    const planned =
      detail && new Map(Object.entries(detail.variables).map(([name, value]) => [name, fromPlain(value)]));
    const gated = planned ? gatedIn(resolve({ ...options, variables: planned })) : first;
    // A failed block hides the counts behind it. What those wait for goes along, as long as it deletes nothing.
    const hidden = gated.flatMap((one) =>
      isReported(one) ? [] : one.causes.flatMap((cause) => pending.of(cause, one.stack, undefined)),
    );
    const along = pending.targetsFor(hidden.filter((change) => !deletes(change)));
    return bestOfEachLine(gated.filter(isReported).map((one) => ({ ...waitingOf(one, pending, detail), along })));
  }

  const traced = await attempt({ variables });
  if (traced.every(({ awaited }) => awaited.length > 0)) return traced;
  // The engine knows less than it should: it is older, or a provider computes what the configuration sets.
  const cautious = await attempt({ variables, isCautious: true });
  return bestOfEachLine(uniqBy([...traced.filter(({ awaited }) => awaited.length > 0), ...cautious], 'name'));
}

function gatedIn({ stacks, counts, importCauses, tracers }: ResolvedProgram): Gated[] {
  return stacks.flatMap((stack) =>
    stack.modules.flatMap(({ blocks, imports }) =>
      [...blocks, ...imports].flatMap((owner): Gated | [] => {
        const repeat = owner.repeat?.owner === owner ? owner.repeat : undefined;
        const tracer = tracers.get(stack.record);
        if (!tracer || (!repeat && owner.kind !== 'import')) return [];
        const causes = [...((repeat && counts.get(repeat)?.ownCauses) ?? []), ...(importCauses.get(owner) ?? [])];
        const starts = (): Step[] => [
          ...(repeat ? [tracer.stepAt(repeat, SHAPE)] : []),
          ...(owner.kind === 'import' ? [tracer.stepAt(owner.id, WHOLE)] : []),
        ];
        return { owner, stack, causes, starts };
      }),
    ),
  );
}

function waitingOf(
  { owner, stack, causes, starts }: Gated,
  pending: PendingChanges,
  detail: PlanDetail | undefined,
): Waiting {
  // A deletion may be in another instance of a module than the count, so it waits until nothing else can be the cause.
  const candidates = causes.flatMap((cause) => pending.of(cause, stack, detail));
  const writes = candidates.filter(({ action }) => action !== 'delete');
  const changes = new Set(writes.length > 0 ? writes : candidates);
  const awaited = causes.filter((cause) => pending.of(cause, stack, detail).some((change) => changes.has(change)));
  const never = awaited.length === 0 ? causes.find(({ kind }) => kind === 'never') : undefined;
  const labels = labelsOf(awaited, 'apply');
  const shown = never
    ? [never]
    : uniqBy(
        awaited.filter(({ label }) => labels.includes(label)),
        withOwnKey,
      );
  return {
    name: owner.address,
    source: (owner.repeat?.owner === owner ? owner.repeat : owner).site.source,
    blocks: [owner.address],
    waitsFor: never ? [] : shown.map(withOwnKey),
    awaited: [...new Set([...changes].map(({ address }) => withoutKeys(address)))],
    targets: pending.targetsFor([...changes]),
    chain: shown.slice(0, MOST_CHAINS).flatMap((cause) => chainTo(cause, starts())),
    ...(never && { never: never.label }),
  };
}

/** The engine names a line, not a call. Of several calls of one module, those that best explain the failure are waiting. */
function bestOfEachLine(reported: readonly Waiting[]): Waiting[] {
  const rankOf = ({ awaited, never }: Waiting): number => (awaited.length > 0 ? 2 : never ? 1 : 0);
  const isSameBlock = (one: Waiting, other: Waiting): boolean =>
    one.source === other.source &&
    one.name.slice(moduleOf(one.name).length) === other.name.slice(moduleOf(other.name).length);
  return reported.filter((one) => !reported.some((other) => isSameBlock(one, other) && rankOf(other) > rankOf(one)));
}

function withOwnKey(cause: Cause): string {
  const [repeat, key] =
    (cause.kind === 'apply' && [...(cause.keys ?? [])].find(([{ owner }]) => owner === cause.block)) || [];
  if (cause.kind !== 'apply' || key === undefined) return cause.label;
  const { address } = cause.block;
  return (
    formatAddress({ resource: address, key: repeat?.kind === 'count' ? Number(key) : key }) +
    cause.label.slice(address.length)
  );
}

/** Each argument on the way as it is written, with its line, and then the resource. */
function chainTo(cause: Cause, starts: readonly Step[]): string[] {
  const route = starts
    .map((start) => [...routeTo(start, cause)])
    .reduce((longest, next) => (next.length > longest.length ? next : longest), []);
  const lines = route.flatMap((step, at) => {
    const { subject } = step;
    const { name = '', site } = describe(step);
    const isArgument = isRepeat(subject) || subject.kind === 'argument' || subject.kind === 'reference';
    if (!isArgument || !isFileSite(site) || site.text === undefined) return [];
    const label = isRepeat(subject)
      ? [...(at > 0 ? [subject.owner?.address] : []), keywordOf(subject)].join(' ')
      : subject.kind === 'argument'
        ? `${subject.block.address} ${subject.name}`
        : name.replace(/, as a set$/, '');
    const flowing = site.text.replace(COMMENT, '$1').replace(/\s+/g, ' ');
    return `${site.source}  ${label} = ${flowing.length > LONGEST_TEXT ? `${flowing.slice(0, LONGEST_TEXT)}…` : flowing}`;
  });
  return cause.kind === 'apply' ? [...lines, `${cause.block.site.source ?? ''}  ${withOwnKey(cause)}`] : lines;
}

/** A file keeps its own name even if it is a link. */
function realFile(root: string, file: string): string {
  const folder = path.resolve(fs.realpathSync(root), path.dirname(file));
  return path.join(fs.existsSync(folder) ? fs.realpathSync(folder) : folder, path.basename(file));
}

/** JSON may have all of its blocks on one line, so there the engine's name for the block must fit as well. */
function isAt({ file, line = 0, context = '' }: EngineProblem, owner: BlockRecord | ImportRecord): boolean {
  const holds = (site: Site | undefined): boolean =>
    isFileSite(site) && site.file === file && site.line <= line && line <= site.endLine;
  const names =
    owner.kind === 'import' ? ['import'] : owner.call ? ['module', owner.name] : [owner.kind, owner.type, owner.name];
  const isNamed =
    !file?.endsWith('.json') || `${context}.`.replace(/\[\d+\]/g, '').startsWith([...names, ''].join('.'));
  // An override puts the count in another file than its block.
  return isNamed && (holds(owner.site) || (owner.repeat?.owner === owner && holds(owner.repeat.site)));
}
