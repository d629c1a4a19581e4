import type { Instance } from '../model/instances';
import { currentAt, withoutKeys, type State } from '../run/state';
import type { OrderKind } from './allowances';
import type { LateDeletions } from './late-deletions';
import type { Trace, TracedOperation } from './trace';

/** `first` must end before `then` starts. Both are operations of the twin. */
export interface Order {
  first: TracedOperation;
  then: TracedOperation;
  broken: OrderKind;
}

export interface Dependencies {
  before: State;
  /** The instances of the state before, and those that are wanted. */
  old: Instance[];
  wanted: Instance[];
}

/** Everything that the instance uses, directly or not. */
export function usedBy(instances: Instance[], address: string) {
  const direct = (one: string) => instances.filter((instance) => instance.address === one).flatMap(({ uses }) => uses);
  const used = new Set(direct(address));
  for (const one of used) for (const next of direct(one)) used.add(next);
  return used;
}

/**
 * The orders that the model's dependencies fix, and that the twin's events show.
 *
 * The engine also deletes a dependent before it updates what that uses. That is left out: when an update makes an
 * instance unwanted, no deploy can know so beforehand, and nothing is gone while the instance still exists.
 */
export function requiredOrders(twin: Trace, dependencies: Dependencies, late: LateDeletions): Order[] {
  return twin.operations.flatMap((first) =>
    twin.operations.flatMap((then) => {
      const broken = first.end < then.start && kindOf(first, then, twin, dependencies, late);
      return broken ? [{ first, then, broken }] : [];
    }),
  );
}

function kindOf(
  first: TracedOperation,
  then: TracedOperation,
  twin: Trace,
  dependencies: Dependencies,
  late: LateDeletions,
): OrderKind | false {
  const { before, wanted } = dependencies;
  const deletedBy = ({ action, id }: TracedOperation) =>
    action === 'delete' ? before.objects.find((object) => object.id === id) : undefined;
  const usesNow = (dependent: TracedOperation, used: TracedOperation) =>
    wanted.some(({ address, uses }) => address === dependent.address && uses.includes(used.address));
  const [firstDeleted, thenDeleted] = [deletedBy(first), deletedBy(then)];

  // The engine gives an object that an earlier run deposed no place among the dependents.
  if (firstDeleted?.isDeposed) return false;
  if (first.address === then.address)
    return [first, then].some(({ action }) => action === 'create') && !thenDeleted?.isDeposed
      ? 'replaced in the wrong order'
      : false;
  if (!thenDeleted) return !firstDeleted && usesNow(then, first) && 'written before what it uses';

  const usesOld = usesOldObject(first, then, dependencies);
  if (firstDeleted) return usesOld && late.kindOf(first.address, then.address);

  const successor = twin.operations.find(({ action, address }) => action === 'create' && address === then.address);
  const isCreatedFirst = successor ? successor.end < then.start : thenDeleted.createBeforeDestroy;
  // Once the dependent's own old object is gone, only its successor can use the other.
  const isOldGone = twin.operations.some(
    (one) => one.address === first.address && one.action === 'delete' && one.end < first.start,
  );
  if (usesOld && !isOldGone) return (isCreatedFirst || thenDeleted.isDeposed) && 'old object deleted under a dependent';
  return (
    isCreatedFirst && !thenDeleted.isDeposed && usesNow(first, then) && 'old object deleted before a new dependent'
  );
}

/** Whether the present object of one instance uses the object that is deleted, and the engine knows so. */
function usesOldObject(dependent: TracedOperation, deletion: TracedOperation, { before, old, wanted }: Dependencies) {
  const object = currentAt(before, dependent.address);
  if (!object || !usedBy(old, dependent.address).has(deletion.address)) return false;
  if (before.objects.some(({ id, isDeposed }) => id === deletion.id && isDeposed))
    return JSON.stringify([object.address, object.input, object.triggers]).includes(deletion.id!);
  // A move leaves the state's dependencies stale. The engine adds those of the configuration, for a wanted instance.
  return (
    object.dependencies.includes(withoutKeys(deletion.printed)) ||
    usedBy(wanted, dependent.address).has(deletion.address)
  );
}
