import { formatAddress } from '../address/address';
import type { LinkedStack } from '../analysis/link';
import type { MoveManifest } from '../manifest/manifest';
import type { RepeatRecord } from '../program/program';
import type { JsonObject } from './json';
import { guardNameOf, type Table } from './tables';

/** The `moved` blocks of a stack. The engine takes only one move to each address, so several become a chain. */
export function writeMoves(
  { moves, formerNames, moved = [] }: LinkedStack,
  tableOf: (repeat: RepeatRecord) => Table,
): JsonObject[] {
  const chain = (formers: readonly string[], last: string): JsonObject[] =>
    formers.map((from, at) => ({ from, to: formers[at + 1] ?? last }));
  const ofBlocks = [...(moves ?? [])].flatMap(([{ address }, all]) => {
    const own = all.filter(({ stack }) => stack === undefined);
    // Not lodash's groupBy, which would add a tenth to the library's loading time.
    const byDestination = new Map<string, typeof own>();
    for (const move of own) {
      const to = formatAddress({ resource: address, key: move.key });
      byDestination.set(to, [...(byDestination.get(to) ?? []), move]);
    }
    return [...byDestination].flatMap(([to, group]) =>
      chain(
        group.map(({ from }) => formatAddress(from)),
        to,
        // A deploy tells the moves of `moved()` by their lines.
      ).map((move, at) => (group[at]?.site?.source ? { '//': group[at].site.source, ...move } : move)),
    );
  });
  const ofGuards = [...(formerNames ?? [])].flatMap(([repeat, names]) => {
    const { guard } = tableOf(repeat);
    return guard
      ? chain(
          names.map((name) => `terraform_data.${guardNameOf(name)}`),
          `terraform_data.${guard.name}`,
        )
      : [];
  });
  return [...moved.map(({ from, to }) => ({ from, to })), ...ofBlocks, ...ofGuards];
}

/** The engine cannot move an object between states, so a deploy does. */
export function movesFromOtherStacks({ moves }: LinkedStack): MoveManifest[] {
  return [...(moves ?? [])].flatMap(([block, all]) =>
    all.flatMap(({ stack, from, key, site = block.site }) =>
      stack === undefined
        ? []
        : {
            stack,
            from: formatAddress(from),
            to: formatAddress({ resource: block.address, key }),
            source: site.source ?? '',
          },
    ),
  );
}
