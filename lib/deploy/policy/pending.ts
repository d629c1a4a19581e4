import { isWithin, keysIn, withoutKeys, withoutLastKey } from '../../address/address';
import { resourcesBehind, type LinkedStack } from '../../analysis/link';
import type { Awaited, Cause } from '../../analysis/waits/causes';
import { hasMark, partAt, type PlanDetail } from '../../engine/plan-json';
import { deletes, type Change } from '../../engine/report';

/** The changes of a plan that can make a value unknown. */
export class PendingChanges {
  private readonly byBlock = new Map<string, Change[]>();

  private readonly unknown: ReadonlyMap<string, unknown> | undefined;

  /** Without the details, any replacement may make any attribute unknown. */
  constructor(changes: readonly Change[], detail?: PlanDetail) {
    const present = detail?.planned.filter(({ isDeposed }) => !isDeposed);
    this.unknown = present && new Map(present.map(({ address, afterUnknown }) => [address, afterUnknown]));
    for (const change of changes.filter(({ action }) => action !== 'read' && action !== 'move')) {
      const ofBlock = this.byBlock.get(withoutKeys(change.address)) ?? [];
      this.byBlock.set(withoutKeys(change.address), ofBlock);
      ofBlock.push(change);
    }
  }

  /** Of a resource, or of all that is or was in a module. */
  within(address: string): Change[] {
    return (
      this.byBlock.get(address) ??
      (address.startsWith('module.')
        ? [...this.byBlock].flatMap(([block, changes]) => (isWithin(block, address) ? changes : []))
        : [])
    );
  }

  /** Those that a cause waits for. */
  of(cause: Cause, stack: LinkedStack): Change[] {
    if (cause.kind !== 'apply') return [];
    const { block, attribute, dependency, keys } = cause;
    const own = this.within(block.address).filter(({ address }) => mayHaveKeys(address, keys));
    if (dependency === 'indirect')
      return [
        ...own,
        ...resourcesBehind([block], stack)
          .slice(1)
          .flatMap(({ address }) => this.within(address)),
      ];
    if (dependency) return own;
    const isUnknown = ({ address }: Change): boolean =>
      !this.unknown ||
      attribute === undefined ||
      block.call !== undefined ||
      hasMark(partAt(this.unknown.get(address), [attribute]));
    return own.filter((change) => change.action !== 'delete' && (!deletes(change) || isUnknown(change)));
  }

  /** Whole blocks where all their changes are wanted, since the engine is slow with many targets. */
  targetsFor(changes: readonly Change[]): string[] {
    const wanted = new Set(changes);
    const isWhole = (address: string): boolean =>
      (this.byBlock.get(withoutKeys(address)) ?? []).every((change) => wanted.has(change));
    return [...new Set(changes.map(({ address }) => (isWhole(address) ? withoutLastKey(address) : address)))];
  }
}

/** False only if the instance has another key for one of those very resources or modules. */
function mayHaveKeys(instance: string, keys: Awaited['keys']): boolean {
  return [...(keys ?? [])].every(([{ owner }, key]) =>
    keysIn(instance).every((own) => own.block !== owner?.address || String(own.key).normalize() === key.normalize()),
  );
}
