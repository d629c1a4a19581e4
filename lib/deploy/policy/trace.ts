import uniqBy from 'lodash/uniqBy';
import { formatAddress, moduleOf, withoutKeys } from '../../address/address';
import { describe, keywordOf } from '../../analysis/explain/describe';
import type { LinkedStack } from '../../analysis/link';
import { resolve, type ResolvedProgram } from '../../analysis/resolve/resolve';
import { isRepeat } from '../../analysis/vertex';
import { labelsOf, type Cause } from '../../analysis/waits/causes';
import { routeTo, type Step } from '../../analysis/waits/trail';
import { isFileSite, type Site } from '../../diagnostics/site';
import type { PlanDetail } from '../../engine/plan-json';
import { deletes, type Change, type EngineProblem } from '../../engine/report';
import { SHAPE, WHOLE } from '../../expr/flow/demand';
import type { BlockRecord, ImportRecord } from '../../program/program';
import { variablesOf, type Configuration } from './configuration';
import { PendingChanges } from './pending';
import type { Waiting } from './round';

/** A block that the engine cannot plan without knowing something: its count, or the id that it imports. */
interface LateBlock {
  readonly owner: BlockRecord | ImportRecord;
  readonly stack: LinkedStack;
  readonly starts: () => readonly Step[];
  readonly causes: readonly Cause[];
}

/** A full plan that failed only on unknown counts. */
export interface FailedPlan {
  /** Those that the manifest did not foresee. */
  readonly problems: readonly EngineProblem[];
  readonly changes: readonly Change[];
  readonly detail: PlanDetail | undefined;
}

const MOST_CHAINS = 3;
const LONGEST_TEXT = 100;
const COMMENT = /("(?:[^"\\\n]|\\.)*")|(?:#|\/\/).*/g;

/** Matches the unknown counts of a failed plan with what they wait for, since the engine names only the first link. */
export function traceFailedPlan(configuration: Configuration, { problems, changes, detail }: FailedPlan): Waiting[] {
  const { program, files } = configuration;
  const variables = detail ? variablesOf(detail) : configuration.variables;
  const isReported = ({ owner }: LateBlock): boolean => problems.some((problem) => isAt(problem, owner, configuration));
  const pending = new PendingChanges(changes, detail);

  function attempt(isConservative: boolean): Waiting[] {
    const lateBlocks = lateBlocksIn(resolve(program, { variables, files, isConservative }));
    // A failed block hides the counts behind it. What those wait for goes along, as long as it deletes nothing.
    const hidden = lateBlocks.flatMap((one) =>
      isReported(one) ? [] : one.causes.flatMap((cause) => pending.of(cause, one.stack)),
    );
    const extraTargets = pending.targetsFor(hidden.filter((change) => !deletes(change)));
    return bestOfEachLine(lateBlocks.filter(isReported).map((one) => ({ ...waitingOf(one, pending), extraTargets })));
  }

  const traced = attempt(false);
  if (traced.every(({ awaited }) => awaited.length > 0)) return traced;
  // The engine knows less than it should: it is older, or a provider computes what the configuration sets.
  return bestOfEachLine(uniqBy([...traced.filter(({ awaited }) => awaited.length > 0), ...attempt(true)], 'name'));
}

function lateBlocksIn({ stacks, counts, importCauses, tracers }: ResolvedProgram): LateBlock[] {
  return stacks.flatMap((stack) =>
    stack.modules.flatMap(({ blocks, imports }) =>
      [...blocks, ...imports].flatMap((owner): LateBlock | [] => {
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

function waitingOf({ owner, stack, causes, starts }: LateBlock, pending: PendingChanges): Waiting {
  // A deletion may be in another instance of a module than the count, so it waits until nothing else can be the cause.
  const candidates = causes.flatMap((cause) => pending.of(cause, stack));
  const writes = candidates.filter(({ action }) => action !== 'delete');
  const changes = new Set(writes.length > 0 ? writes : candidates);
  const awaited = causes.filter((cause) => pending.of(cause, stack).some((change) => changes.has(change)));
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

/** JSON may have all of its blocks on one line, so there the engine's name for the block must fit as well. */
export function isAt(problem: EngineProblem, owner: BlockRecord | ImportRecord, configuration: Configuration): boolean {
  const { file, context = '' } = problem;
  const holds = (site: Site): boolean => isWithinSite(problem, site, configuration);
  const names =
    owner.kind === 'import' ? ['import'] : owner.call ? ['module', owner.name] : [owner.kind, owner.type, owner.name];
  const isNamed =
    !file?.endsWith('.json') || `${context}.`.replace(/\[\d+\]/g, '').startsWith([...names, ''].join('.'));
  // An override puts the count in another file than its block.
  return isNamed && (holds(owner.site) || (owner.repeat?.owner === owner && holds(owner.repeat.site)));
}

export function isWithinSite(
  { file, line = 0 }: EngineProblem,
  site: Site | undefined,
  { pathOf }: Configuration,
): boolean {
  return (
    isFileSite(site) && file !== undefined && site.file === pathOf(file) && site.line <= line && line <= site.endLine
  );
}
