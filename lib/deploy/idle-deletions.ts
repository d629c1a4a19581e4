import { isWithin, moduleOf, withoutKeys } from '../engine/addresses';
import type { PlanDetail } from '../engine/plan-json';
import { areInSiblingModules, deletedIn, isOnlyDeleted } from './hazards';

/**
 * A plan that targets a resource in one instance of a module also lists its deletion in each instance that is gone.
 * The apply skips those, unless another of its changes has to be ordered against them.
 */
export function idleDeletionsIn(detail: PlanDetail, targets: readonly string[]): Set<string> {
  const isTargeted = (address: string): boolean =>
    targets.some((target) => [address, withoutKeys(address)].some((one) => isWithin(one, target)));
  const idle = new Set(
    deletedIn(detail).filter(
      (address) =>
        isOnlyDeleted(address, detail) &&
        !isTargeted(address) &&
        targets.some((target) => areInSiblingModules(target, address)),
    ),
  );
  if (idle.size === 0) return idle;
  const uses = new Map(detail.state.map(({ address, dependsOn }) => [address, new Set(dependsOn)]));
  const areOrdered = (one: string, other: string): boolean =>
    !(moduleOf(one) === moduleOf(other) && areInSiblingModules(one, other)) &&
    Boolean(uses.get(one)?.has(withoutKeys(other)) || uses.get(other)?.has(withoutKeys(one)));
  const performed = [...detail.covered].flatMap(([address, actions]) =>
    idle.has(address) || actions.every((action) => action === 'no-op') ? [] : address,
  );
  for (const change of performed)
    for (const address of idle) if (areOrdered(change, address) && idle.delete(address)) performed.push(address);
  return idle;
}
