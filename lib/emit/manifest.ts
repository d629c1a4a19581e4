import { nearestResources, providerOf } from '../analysis/link';
import { sizeOf, unreadModulesOf } from '../analysis/report';
import type { Count } from '../analysis/resolve/counts';
import { stageOf, type StagedProgram, type StagedStack } from '../analysis/stage';
import { generalValue } from '../analysis/values';
import { labelsOf } from '../analysis/waits/causes';
import type { Evaluator } from '../expr/eval/evaluate';
import type { Expr } from '../expr/syntax/node';
import { anyElementOf, familyOf, typeOf } from '../expr/values';
import { stackDirectory, type CountManifest, type GateManifest, type HoldManifest } from '../manifest/manifest';
import type { StackManifest } from '../manifest/manifest';
import type { BlockRecord, RepeatRecord } from '../program/program';
import { isConstruct } from '../program/records';
import { followedRepeats } from './follows';
import { movesFromOtherStacks } from './moves';
import type { Table } from './tables';

export function writeStackManifest(
  stack: StagedStack,
  program: StagedProgram,
  tableOf: (repeat: RepeatRecord) => Table,
): StackManifest {
  const stages = Array.from({ length: stack.stageCount }, () => ({ resources: [] as string[] }));
  const multiplied = new Map<RepeatRecord, string[]>(stack.repeats.map((repeat) => [repeat, []]));
  // Only these can be given to `-target`.
  const inChecks = new Set(stack.checks?.map(({ data }) => data));
  stack.blocks.forEach((block) => {
    if (block.kind === 'resource' || !(block.mode ?? inChecks.has(block)))
      stages[stageOf(block, stack)]?.resources.push(block.address);
    for (const level of block.repeat?.chain ?? []) multiplied.get(level)?.push(block.address);
  });
  const inner = [...stack.homes.keys()].filter(({ mode }) => !mode);
  for (const block of inner) stages[stageOf(block, stack)]?.resources.push(block.address);
  for (const repeat of stack.repeats) {
    const { guard } = tableOf(repeat);
    if (guard) stages[stageOf(repeat, stack)]?.resources.push(`terraform_data.${guard.name}`);
  }
  const followed = followedRepeats(stack, (repeat) => isConstruct(repeat) && tableOf(repeat).wanted !== undefined);
  const gates = gatesOf(stack, inner, program);
  const { varFiles = [] } = stack.record;
  const unread = unreadModulesOf(stack);
  const moves = movesFromOtherStacks(stack);
  return {
    name: stack.record.name,
    directory: stackDirectory(stack.record.name),
    dependsOn: [...stack.after.keys()].map((other) => other.name),
    stages,
    counts: [
      ...stack.repeats.map((repeat) =>
        countOf(repeat, tableOf(repeat), multiplied.get(repeat) ?? [], followed.get(repeat) ?? [], program),
      ),
      ...countsInModules(stack, program),
    ],
    ...(gates.length > 0 && { gates }),
    ...(unread.length > 0 && { unread }),
    ...(moves.length > 0 && { moves }),
    ...(varFiles.length > 0 && { varFiles }),
  };
}

function entryOf(repeat: RepeatRecord, count: Count, resources: readonly string[]): CountManifest {
  const { path, kind, site } = repeat;
  const { known, pass, causes } = count;
  return {
    path,
    kind,
    known,
    pass,
    ...sizeOf(count),
    resources,
    waitsFor: labelsOf(causes, known),
    source: site.source ?? '',
  };
}

function countsInModules({ modules }: StagedStack, { counts }: StagedProgram): CountManifest[] {
  return modules.flatMap(({ caller, repeats }) =>
    (caller ? repeats : []).flatMap((repeat) => {
      const count = counts.get(repeat);
      return count && repeat.owner
        ? { ...entryOf(repeat, count, [repeat.owner.address]), module: caller?.address }
        : [];
    }),
  );
}

function countOf(
  repeat: RepeatRecord,
  table: Table,
  resources: readonly string[],
  followed: readonly RepeatRecord[],
  { evaluator }: StagedProgram,
): CountManifest {
  const { count, guard, claimGuards, wanted } = table;
  return {
    ...entryOf(repeat, count, resources),
    ...(guard && { guard: `terraform_data.${guard.name}` }),
    ...(claimGuards.length > 0 && { claims: claimGuards }),
    ...(followed.length > 0 && { follows: followed.map(({ path }) => path) }),
    ...(wanted && {
      hold: {
        table: localOf(table.table),
        wanted: localOf(wanted),
        ...(repeat.kind === 'forEach' && { items: itemsOf(repeat, evaluator) }),
      },
    }),
  };
}

const localOf = (expr: Expr): string => (expr.kind === 'reference' ? expr.attribute.replace('local.', '') : '');

function itemsOf({ source }: RepeatRecord, evaluator: Evaluator): HoldManifest['items'] {
  const value = generalValue(source, evaluator);
  const family = value && familyOf(value);
  if (family === 'mapping') return 'values';
  return value && family && typeOf(anyElementOf(value)).kind === 'string' ? 'keys' : 'either';
}

export function gatesOf(
  stack: StagedStack,
  inner: readonly BlockRecord[],
  { importCauses }: StagedProgram,
): GateManifest[] {
  const gate = (
    kind: GateManifest['kind'],
    owner: BlockRecord | StagedStack['providers'][number],
    blocks: readonly BlockRecord[],
    waitsFor: string[],
  ): GateManifest[] => {
    if (waitsFor.length === 0) return [];
    return [
      {
        path: owner.path,
        kind,
        resources: blocks.map((block) => block.address),
        waitsFor,
        source: owner.site.source ?? '',
      },
    ];
  };
  const ofProviders = stack.providers.flatMap((provider) => {
    const awaited = nearestResources(stack.dependencies.get(provider) ?? [], stack).map((block) => block.address);
    return gate(
      'provider',
      provider,
      awaited.length > 0 ? stack.blocks.concat(inner).filter((block) => providerOf(block, stack) === provider) : [],
      awaited,
    );
  });
  const importers = stack.blocks.filter((block) => importCauses.has(block));
  return [
    ...ofProviders,
    ...importers.flatMap((block) => gate('import', block, [block], labelsOf(importCauses.get(block) ?? [], 'apply'))),
  ];
}
