import groupBy from 'lodash/groupBy';
import { formatAddress, isWithin, moduleOf, splitKey, withoutKeys } from '../../../address/address';
import { splitCall, withoutLastKey } from '../../../address/address';
import { error, type Diagnostic } from '../../../diagnostics/diagnostic';
import { listed } from '../../../diagnostics/phrases';
import type { BlockRecord, Module, MovedRecord } from '../../../program/program';
import { isConstruct } from '../../../program/records';
import { keyedBy } from '../../../simulate/addresses';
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
export function findHclLosses(
  result: StackResult,
  before: readonly { readonly saved: string; readonly address: string }[],
): Diagnostic[] {
  const { modules } = result.stack;
  const resources = resourcesIn(result);
  const blocks = new Map(resources.map(([block]) => [block.address, block]));
  const free = new Set(resources.flatMap(([, addresses]) => addresses));
  const forgotten = modules.flatMap(({ removed }) => removed.filter(({ destroy }) => destroy === false));
  const move = moverIn(modules, blocks);
  const journeys = before.map((one) => ({ ...one, is: move(one.address) }));
  // The engine does not move an object to an address that another has kept.
  const lost = [
    ...journeys.filter((one) => one.is === one.address),
    ...journeys.filter((one) => one.is !== one.address),
  ].filter(({ is }) => !free.delete(is) && !forgotten.some(({ address }) => isWithin(withoutKeys(is), address)));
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

/** Gives the address that an instance has once the engine has made every move. */
function moverIn(modules: readonly Module[], blocks: ReadonlyMap<string, BlockRecord>): (address: string) => string {
  const prefixOf = ({ caller }: Module): string => (caller ? `${caller.address}.` : '');
  const movesIn = new Map(modules.map((module) => [prefixOf(module), module.moved ?? []]));
  const mentioned = new Set(
    [...movesIn].flatMap(([prefix, moves]) =>
      moves.flatMap(({ from, to }) => [from, to].map((one) => prefix + withoutKeys(one))),
    ),
  );

  /** A module's own moves come before those of its caller, which may take the instance out of their reach. */
  function step(rest: string, prefix = ''): string | undefined {
    const inner = splitCall(rest);
    const moved = inner && step(inner.rest, `${prefix}${inner.call}.`);
    if (inner && moved !== undefined) return `${inner.call}.${moved}`;
    const move = movesIn.get(moduleOf(prefix))?.find((one) => takes(one, rest));
    return move && move.to + rest.slice(move.from.length);
  }

  return (start) => {
    let address = start;
    for (const seen = new Set<string>(); !seen.has(address); address = step(address) ?? address) seen.add(address);
    const block = blocks.get(withoutKeys(address));
    if (!block || mentioned.has(block.address)) return address;
    // The engine moves between no key and `[0]` by itself, unless a move names the resource.
    const { resource, key } = splitKey(address);
    const kind = keyedBy(block)?.kind;
    if (key === undefined && kind === 'count') return formatAddress({ resource, key: 0 });
    return key === 0 && kind === undefined ? withoutLastKey(address) : address;
  };
}

/** A move with a last key on either side is of one instance, and any other of all. */
function takes({ from, to }: MovedRecord, address: string): boolean {
  const isOfAll = [from, to].every((side) => splitKey(side).key === undefined);
  return isWithin(address, from) && (isOfAll || address.charAt(from.length) !== '[');
}
