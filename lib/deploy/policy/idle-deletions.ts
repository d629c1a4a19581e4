import { isWithin, moduleOf, partingOf, withoutKeys } from '../../address/address';
import type { PlanDetail } from '../../engine/plan-json';
import { deletedIn, isOnlyDeleted } from './hazards';

/**
 * A plan that targets a resource in one instance of a module also lists its deletion in each instance that is gone.
 * The apply skips those, unless it orders another change against them. It never orders two instances of one module.
 */
export function idleDeletionsIn(detail: PlanDetail, targets: readonly string[]): Set<string> {
  const isTargeted = (address: string): boolean =>
    targets.some((target) => isWithin(address, target) || isWithin(withoutKeys(address), target));
  const idle = new Set(deletedIn(detail).filter((address) => isOnlyDeleted(address, detail) && !isTargeted(address)));
  const performed = [...detail.covered].flatMap(([address, actions]) =>
    idle.has(address) || actions.every((action) => action === 'no-op') ? [] : address,
  );
  const areApart = (one: string, other: string): boolean =>
    moduleOf(one) === moduleOf(other) && partingOf(one, other) !== undefined;
  const isCertain = performed.length > 0 && [...idle].every((one) => performed.every((other) => areApart(one, other)));
  return isCertain ? idle : new Set();
}
