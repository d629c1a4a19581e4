import groupBy from 'lodash/groupBy';
import { moduleOf, partingOf, withoutKeys, withoutLastKey, withoutName } from '../../address/address';
import type { PlanDetail } from '../../engine/plan-json';

/** An object that a plan would delete, and the instances outside that plan that still use it. */
export interface Hazard {
  readonly deleted: string;
  readonly users: readonly string[];
}

export function deletedIn({ covered }: PlanDetail): string[] {
  return [...covered].filter(([, actions]) => actions.includes('delete')).map(([address]) => address);
}

/** Those whose present object goes. After a halted replacement only the deposed one may, under the same address. */
export function endedIn(detail: PlanDetail): string[] {
  const stays = (action: string): boolean => action === 'no-op' || action === 'update';
  return deletedIn(detail).filter((address) => !detail.covered.get(address)?.some(stays));
}

/** Nothing stays or is created at this address. */
export function isOnlyDeleted(address: string, { covered }: PlanDetail): boolean {
  return covered.get(address)?.every((action) => action === 'delete') ?? false;
}

const typeOf = (block: string): string => withoutName(block).slice(moduleOf(block).length);

/**
 * The engine orders deletions only among what it plans, and says nothing of the rest. `isolated` are the module calls
 * in which no instance can use another.
 */
export function findHazards(
  detail: PlanDetail,
  harmless: ReadonlySet<string>,
  isolated: readonly string[] = [],
): Hazard[] {
  const deleted = deletedIn(detail);
  const users = new Map(deleted.map((address) => [withoutKeys(address), new Set<string>()]));
  // The state goes on naming a moved block by its old address, so a name that is gone may be any block of its type.
  const known = new Set([...detail.declared, ...detail.state.map(({ address }) => withoutKeys(address))]);
  const meantBy = (name: string): string[] =>
    known.has(name) ? [name] : [...users.keys()].filter((block) => typeOf(block) === typeOf(name));
  for (const { address, isManaged, dependsOn } of detail.state) {
    if (!isManaged || detail.covered.has(address) || harmless.has(address)) continue;
    for (const used of dependsOn.flatMap(meantBy)) users.get(used)?.add(address);
  }
  // The state names blocks alone, so any instance of a block may be the one that is used.
  return Object.entries(groupBy(deleted, withoutLastKey)).flatMap(([block, instances]) => {
    const found = [...(users.get(withoutKeys(block)) ?? [])].filter(
      (user) => !isolated.includes(partingOf(user, block) ?? ''),
    );
    return found.length > 0 ? instances.map((address) => ({ deleted: address, users: found })) : [];
  });
}

/** The instances of one block share one list of users. */
export function instancesAtRisk(hazards: readonly Hazard[]): string[] {
  return [...new Set([...new Set(hazards.map(({ users }) => users))].flat())];
}

/** The blocks that the hazards put at risk, fit for `-target`. Inside a module only an address with its keys selects anything. */
export function usersOf(hazards: readonly Hazard[]): string[] {
  return [...new Set(instancesAtRisk(hazards).map(withoutLastKey))];
}
