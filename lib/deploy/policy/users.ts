import groupBy from 'lodash/groupBy';
import { moduleOf, partingOf, withoutKeys, withoutLastKey, withoutName } from '../../address/address';
import type { PlanDetail, StateInstance } from '../../engine/plan-json';
import { isHelper } from './overlay';

/** Some instances of one block, and the objects that used that block when they were last applied. */
export interface Use {
  readonly used: readonly string[];
  readonly users: readonly StateInstance[];
}

const typeOf = (block: string): string => withoutName(block).slice(moduleOf(block).length);

/**
 * Who uses what, by the state. The engine orders deletions by it, but only among what it plans. The state names blocks
 * alone, so any instance of a block may be the one that is used.
 */
export class Users {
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
    const add = (index: Map<string, StateInstance[]>, name: string, user: StateInstance): unknown =>
      index.get(name)?.push(user) ?? index.set(name, [user]);
    for (const user of state.filter(({ isManaged }) => isManaged)) {
      for (const name of user.dependsOn.filter((one) => !isHelper(one))) {
        const successors = new Set(movedTo[name]?.map(({ address }) => withoutKeys(address)));
        if (known.has(name)) successors.add(name);
        for (const block of successors) add(this.byBlock, block, user);
        if (successors.size === 0) add(this.byType, typeOf(name), user);
      }
    }
  }

  of(addresses: readonly string[], isOfInterest: (user: StateInstance) => boolean = () => true): Use[] {
    return Object.entries(groupBy([...new Set(addresses)], withoutLastKey)).flatMap(([group, used]) => {
      const block = withoutKeys(group);
      const users = [
        ...new Set([...(this.byBlock.get(block) ?? []), ...(this.byType.get(typeOf(block)) ?? [])]),
      ].filter(
        (user) =>
          withoutKeys(user.address) !== block &&
          !this.isolated.includes(partingOf(user.address, group) ?? '') &&
          isOfInterest(user),
      );
      return users.length > 0 ? { used, users } : [];
    });
  }
}

export const usersIn = (uses: readonly Use[]): string[] => [
  ...new Set(uses.flatMap(({ users }) => users.map(({ address }) => address))),
];
