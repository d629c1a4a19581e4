import type { Evaluator } from '../expr/eval/evaluate';
import type { Expr } from '../expr/syntax/node';
import { anyElementOf, familyOf, typeOf } from '../expr/values';
import type { CountManifest, GateManifest, HoldManifest, StackManifest } from '../manifest/manifest';
import type { BlockRecord } from '../frontend/constructs/block';
import type { RepeatRecord } from '../frontend/constructs/repeat';
import { providerOf } from '../analysis/link';
import { pathOf } from '../program/program';
import type { Cause } from '../analysis/resolve/causes';
import { nearestResources } from '../analysis/resolve/delays';
import { generalValue } from '../analysis/resolve/entries';
import { stageOf, type StagedProgram, type StagedStack } from '../analysis/stage';
import { followedRepeats } from './follows';
import type { Table } from './tables';

export const directoryOf = (stack: { readonly name: string }): string => `stacks/${stack.name}`;

export function writeStackManifest(
  stack: StagedStack,
  program: StagedProgram,
  tableOf: (repeat: RepeatRecord) => Table,
): StackManifest {
  const stages = Array.from({ length: stack.stageCount }, () => ({ resources: [] as string[] }));
  const multiplied = new Map<RepeatRecord, string[]>(stack.repeats.map((repeat) => [repeat, []]));
  stack.blocks.forEach((block) => {
    stages[stageOf(block, stack)]?.resources.push(block.address);
    for (const level of block.repeat?.chain ?? []) multiplied.get(level)?.push(block.address);
  });
  for (const repeat of stack.repeats) {
    const { guard } = tableOf(repeat);
    if (guard) stages[stageOf(repeat, stack)]?.resources.push(`terraform_data.${guard.name}`);
  }
  const followed = followedRepeats(stack, (repeat) => tableOf(repeat).wanted !== undefined);
  const gates = gatesOf(stack, program);
  return {
    name: stack.record.name,
    directory: directoryOf(stack.record),
    dependsOn: [...stack.after.keys()].map((other) => other.name),
    stages,
    counts: stack.repeats.map((repeat) =>
      countOf(repeat, tableOf(repeat), multiplied.get(repeat) ?? [], followed.get(repeat) ?? [], program),
    ),
    ...(gates.length > 0 && { gates }),
  };
}

function countOf(
  repeat: RepeatRecord,
  table: Table,
  resources: readonly string[],
  followed: readonly RepeatRecord[],
  { evaluator }: StagedProgram,
): CountManifest {
  const { count, guard, claimGuards, wanted } = table;
  const { known, pass, instances, total, causes } = count;
  const isBounded = Number.isSafeInteger(total.max);
  return {
    path: pathOf(repeat),
    kind: repeat.kind,
    known,
    pass,
    ...(instances && { value: total.min }),
    ...(!instances && (total.min > 0 || isBounded) && { min: total.min }),
    ...(!instances && isBounded && { max: total.max }),
    resources,
    waitsFor: labelsOf(causes, known),
    source: repeat.site.source ?? '',
    ...(guard && { guard: `terraform_data.${guard.name}` }),
    ...(claimGuards.length > 0 && { claims: claimGuards }),
    ...(followed.length > 0 && { follows: followed.map(pathOf) }),
    // A module takes no precondition, so nothing would stop a held instance of it that is gone.
    ...(wanted &&
      !resources.some((address) => address.startsWith('module.')) && {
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

function gatesOf(stack: StagedStack, { importCauses }: StagedProgram): GateManifest[] {
  const gate = (
    kind: GateManifest['kind'],
    owner: BlockRecord | StagedStack['providers'][number],
    blocks: readonly BlockRecord[],
    waitsFor: string[],
  ): GateManifest[] => {
    if (waitsFor.length === 0) return [];
    return [
      {
        path: pathOf(owner),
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
      awaited.length > 0 ? stack.blocks.filter((block) => providerOf(block, stack) === provider) : [],
      awaited,
    );
  });
  const importers = stack.blocks.filter((block) => importCauses.has(block));
  return [
    ...ofProviders,
    ...importers.flatMap((block) => gate('import', block, [block], labelsOf(importCauses.get(block) ?? [], 'apply'))),
  ];
}

function labelsOf(causes: readonly Cause[], kind: string): string[] {
  return causes.filter((cause) => cause.kind === kind).map((cause) => cause.label);
}
