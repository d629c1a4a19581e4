import groupBy from 'lodash/groupBy';
import partition from 'lodash/partition';
import { isWithin, withoutKeys, withoutLastKey } from '../../../address/address';
import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { listed } from '../../../diagnostics/phrases';
import { moverIn } from '../../../program/moves';
import type { BlockRecord } from '../../../program/program';
import { isConstruct } from '../../../program/records';
import type { StackResult } from '../../../simulate/run';

// The guard for resources that are written in HCL: those of a plain root, and those inside modules.

const MOST_LISTED = 3;

const resourcesIn = ({ instances }: StackResult): [BlockRecord, string[]][] =>
  [...instances]
    .filter(([block]) => block.kind === 'resource' && !isConstruct(block))
    .map(([block, found]) => [block, found.map(({ address }) => address)]);

export const hclAddressesIn = (result: StackResult): string[] =>
  resourcesIn(result).flatMap(([, addresses]) => addresses);

/** One error for each resource that would lose instances. Each of `before` has its address now, and as it was saved. */
export function findDestroyedInHcl(
  result: StackResult,
  before: readonly { readonly saved: string; readonly address: string }[],
  isAllowed: (saved: string) => boolean,
): Diagnostic[] {
  const { modules } = result.stack;
  const resources = resourcesIn(result);
  const blocks = new Map(resources.map(([block]) => [block.address, block]));
  const free = new Set(resources.flatMap(([, addresses]) => addresses));
  const forgotten = modules.flatMap(({ removed }) => removed.filter(({ destroy }) => destroy === false));
  const move = moverIn(result.stack);
  const [stayed, moved] = partition(
    before.map((one) => ({ ...one, ...move(one.address), was: one.address })),
    ({ address, was }) => address === was,
  );
  // The engine does not move an object to an address that another has kept, nor a resource to one that has any instance.
  const occupied = new Set(stayed.map(({ address }) => withoutLastKey(address)));
  const lost = [...stayed, ...moved]
    .map((one) => ({ ...one, is: one.isWhole && occupied.has(withoutLastKey(one.address)) ? one.was : one.address }))
    .filter(({ is }) => !free.delete(is) && !forgotten.some(({ address }) => isWithin(withoutKeys(is), address)))
    .filter(({ saved }) => !isAllowed(saved));
  return Object.values(groupBy(lost, ({ is }) => withoutKeys(is))).map((group) => {
    const [first = ''] = group.map(({ is }) => is);
    const names = group.map(({ saved }) => saved);
    const type = withoutKeys(first).split('.').at(-2);
    const successors = [...free].filter((address) => blocks.get(withoutKeys(address))?.type === type);
    const hint = successors.length > 0 ? ` New instances of its type are ${listed(successors, MOST_LISTED)}.` : '';
    const remaining = blocks.get(withoutKeys(first));
    const removals = remaining ? names : [...new Set(names.map(withoutKeys))];
    return error(
      (remaining ?? blocks.get(withoutKeys(successors[0] ?? '')))?.site,
      `${listed(names, MOST_LISTED)} would be destroyed.${hint}`,
      `If it has a new address, add a moved block. If it is meant to go, pass { allowRemoved: ${JSON.stringify(removals)} }.`,
    );
  });
}
