import groupBy from 'lodash/groupBy';
import { moduleOf, partingOf, withoutKeys, withoutLastKey, withoutName } from '../../address/address';
import type { PlanDetail, StateInstance } from '../../engine/plan-json';
import { isHelper } from './overlay';

/** Some instances of one block, and the objects that used that block when they were last applied. */
export interface Dependency {
  readonly used: readonly string[];
  readonly dependents: readonly StateInstance[];
}

const typeOf = (block: string): string => withoutName(block).slice(moduleOf(block).length);

/**
 * Who uses what, by the state. The engine orders deletions by it, but only among what it plans. The state names blocks
 * alone, so any instance of a block may be the one that is used.
 */
export class DependentIndex {
  private readonly byBlock = new Map<string, StateInstance[]>();
  /** The state goes on naming a moved block by its old address, so a name that is gone may be any block of its type. */
  private readonly byType = new Map<string, StateInstance[]>();

  /** `isolated` are the module calls in which no instance can use another. */
  constructor(
    { state, declared, planned }: PlanDetail,
    private readonly isolated: readonly string[] = [],
  ) {
    const known = new Set([...declared, ...state.map(({ address }) => withoutKeys(address))]);
    const moves = planned.flatMap(({ address, movedFrom }) => (movedFrom === undefined ? [] : { address, movedFrom }));
    const movedTo = groupBy(moves, ({ movedFrom }) => withoutKeys(movedFrom));
    const add = (index: Map<string, StateInstance[]>, name: string, dependent: StateInstance): unknown =>
      index.get(name)?.push(dependent) ?? index.set(name, [dependent]);
    for (const dependent of state.filter(({ isManaged }) => isManaged)) {
      for (const name of dependent.dependsOn.filter((one) => !isHelper(one))) {
        const successors = new Set(movedTo[name]?.map(({ address }) => withoutKeys(address)));
        if (known.has(name)) successors.add(name);
        for (const block of successors) add(this.byBlock, block, dependent);
        if (successors.size === 0) add(this.byType, typeOf(name), dependent);
      }
    }
  }

  of(addresses: readonly string[], isOfInterest: (dependent: StateInstance) => boolean = () => true): Dependency[] {
    return Object.entries(groupBy([...new Set(addresses)], withoutLastKey)).flatMap(([group, used]) => {
      const block = withoutKeys(group);
      const dependents = [
        ...new Set([...(this.byBlock.get(block) ?? []), ...(this.byType.get(typeOf(block)) ?? [])]),
      ].filter(
        (dependent) =>
          withoutKeys(dependent.address) !== block &&
          !this.isolated.includes(partingOf(dependent.address, group) ?? '') &&
          isOfInterest(dependent),
      );
      return dependents.length > 0 ? { used, dependents } : [];
    });
  }
}

export const dependentsIn = (uses: readonly Dependency[]): string[] => [
  ...new Set(uses.flatMap(({ dependents }) => dependents.map(({ address }) => address))),
];
