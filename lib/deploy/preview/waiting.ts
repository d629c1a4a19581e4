import { isWithin, moduleOf, splitCall, withoutKeys } from '../../address/address';
import type { ArgumentPreview, BlockPreview } from '../../manifest/assembly';
import type { CountManifest, StackManifest } from '../../manifest/manifest';
import type { Waiting } from '../policy/round';
import type { HclBlock } from './hcl-blocks';

/** A block that the engine could not plan. */
export interface WaitingBlock {
  readonly address: string;
  readonly source: string | undefined;
  /** Attributes, resources, other waiting blocks, or `stack <name>`. Empty if that could not be traced. */
  readonly waitsFor: readonly string[];
  readonly chain?: readonly string[] | undefined;
  /** Of its instances, once deployed. There is no `max` if nothing bounds them. */
  readonly min: number;
  readonly max: number | undefined;
  /** How many instances the state has. */
  readonly existing: number;
  /** Absent unless the app was run. */
  readonly arguments?: readonly ArgumentPreview[] | undefined;
}

export interface Evidence {
  /** What the plan failed on. It hides whatever depends on these. */
  readonly waiting: readonly Waiting[];
  /** The stacks whose outputs could not be read. */
  readonly missingUpstream: readonly string[];
  /** The blocks that the plan covers, without keys. */
  readonly planned: ReadonlySet<string>;
  /** The address of each instance in the state. */
  readonly existing: readonly string[];
  readonly manifest: Pick<StackManifest, 'stages' | 'counts' | 'gates'> | undefined;
  readonly previews: readonly BlockPreview[] | undefined;
  /** Absent for a stack that has only constructs, and for files that cannot be read. */
  readonly inHcl?: ReadonlyMap<string, HclBlock> | undefined;
}

/** Every block that a plan says nothing about, or nothing that can be trusted. */
export function waitingBlocks(evidence: Evidence): WaitingBlock[] {
  const { waiting, missingUpstream, planned, manifest, previews, inHcl } = evidence;
  const { stages = [], counts = [], gates = [] } = manifest ?? {};
  const existing = groupBy([...new Set(evidence.existing.flatMap(withCallsAround))], (address) => [
    withoutKeys(address),
  ]);
  const countsOf = groupBy(counts, ({ resources }) => resources);
  const gatesOf = groupBy(gates, ({ resources }) => resources);
  const causesOf = groupBy(waiting, ({ blocks }) => blocks);
  const previewOf = new Map(previews?.map((preview) => [preview.address, preview]));
  const guards = new Set(counts.flatMap(({ guard }) => guard ?? []));
  const providers = new Set(gates.filter(({ kind }) => kind === 'provider').map(({ path }) => path));
  // With no previews to say what depends on what, whatever the plan leaves out may be waiting.
  const declared = previews
    ? previewOf.keys()
    : stages.flatMap(({ resources }) => resources.filter((address) => !moduleOf(address)));

  const found = new Map<string, WaitingBlock>();
  const untrusted = new Set<string>();
  for (const address of new Set([...declared, ...causesOf.keys()])) {
    const preview = previewOf.get(address);
    const causes = causesOf.get(address) ?? [];
    const needs = preview?.needs.filter((other) => found.has(other)) ?? [];
    const upstream = missingUpstream.filter((name) => !previews || preview?.upstream.includes(name));
    // A provider with no server may plan as if nothing existed.
    if (causes.some(({ name }) => providers.has(name)) || needs.some((other) => untrusted.has(other)))
      untrusted.add(address);
    else if (planned.has(address) || guards.has(address)) continue;
    if (previews && causes.length + needs.length + upstream.length === 0) continue;

    const around = countsOf.get(address) ?? [];
    const isDeclared = manifest !== undefined && !address.startsWith('module.');
    const { min, max } = (around.length === 0 && inHcl?.get(address)) || boundsOf(around, isDeclared);
    if (max === 0 && !existing.has(address)) continue;
    const late = [...around.filter(({ known }) => known === 'apply'), ...(gatesOf.get(address) ?? [])];
    const awaited = (causes.length > 0 ? causes : late).flatMap(({ waitsFor }) => waitsFor);
    const behind = needs.filter((other) => !awaited.some((label) => label.startsWith(`${other}.`)));
    found.set(address, {
      address,
      source: preview?.source ?? causes[0]?.source ?? late[0]?.source,
      waitsFor: [...new Set([...awaited, ...behind, ...upstream.map((name) => `stack ${name}`)])],
      chain: causes[0]?.chain,
      min,
      max,
      existing: existing.get(address)?.length ?? 0,
      arguments: preview?.arguments,
    });
  }

  const calls = [...found.keys()].filter((address) => address.startsWith('module.'));
  const skipped = [...(inHcl ?? [])].flatMap(([address, { source, behind, min, max }]): WaitingBlock | [] => {
    const isListed = found.has(address) || calls.some((call) => isWithin(address, call));
    const isAbsent = max === 0 && !existing.has(address);
    if (isListed || isAbsent || behind.length === 0 || planned.has(address) || guards.has(address)) return [];
    return { address, source, waitsFor: behind, min, max, existing: existing.get(address)?.length ?? 0 };
  });
  return [...found.values(), ...skipped];
}

/** The instance, and each instance of a module that it is in. */
function withCallsAround(address: string): string[] {
  const { call, rest } = splitCall(address) ?? {};
  return call && rest ? [call, ...withCallsAround(rest).map((inner) => `${call}.${inner}`)] : [address];
}

/** The innermost repeat's numbers are totals over all the repeats around it. */
function boundsOf(around: readonly CountManifest[], isDeclared: boolean): Pick<WaitingBlock, 'min' | 'max'> {
  const [innermost] = around.toSorted((one, other) => other.path.length - one.path.length);
  if (!innermost) return isDeclared ? { min: 1, max: 1 } : { min: 0, max: undefined };
  return { min: innermost.value ?? innermost.min ?? 0, max: innermost.value ?? innermost.max };
}

function groupBy<Item>(items: readonly Item[], keysOf: (item: Item) => readonly string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const group = groups.get(key) ?? [];
      group.push(item);
      groups.set(key, group);
    }
  }
  return groups;
}
