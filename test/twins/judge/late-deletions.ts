import { isDeepStrictEqual } from 'node:util';
import type { Instance, Trigger } from '../model/instances';
import { awaitedBy, blockNamed, findBlock, headOf, type Block, type Program } from '../model/program';
import { currentAt, type State } from '../run/state';
import type { OrderKind } from './allowances';
import { usedBy } from './orders';
import type { Trace } from './trace';

/** Says what it would mean if an instance were deleted after one that it uses: a fault, or what cannot be avoided. */
export class LateDeletions {
  constructor(
    private readonly program: Program,
    private readonly before: State,
    private readonly old: Instance[],
    private readonly twin: Trace,
  ) {}

  kindOf(dependent: string, used: string): OrderKind {
    if (this.isKnownToGo(dependent)) return 'deleted after what it uses';
    if (this.has('create', dependent)) return 'found replaced too late';

    // What the count waits for must be replaced to learn the count, and what uses that must be deleted even sooner.
    const awaited = awaitedBy(this.program, blockNamed(this.program, this.instanceAt(dependent)!.block));
    const reveals = (address: string) =>
      awaited.has(this.instanceAt(address)?.block ?? '') && this.has('delete', address) && this.has('create', address);
    const isForced = [used, ...usedBy(this.old, used)].some(reveals);
    return isForced ? 'found unwanted too late' : 'found unwanted after an unrelated deletion';
  }

  /** Whether its object is deleted or replaced whatever the late counts turn out to be. */
  private isKnownToGo(address: string): boolean {
    const [instance, object] = [this.instanceAt(address), currentAt(this.before, address)];
    const block = instance && findBlock(this.program, instance.block);
    if (!block || !object || object.isTainted || object.triggers.version !== `v${block.version}`) return true;
    const entries = headOf(this.program, block).repeat?.entries;
    if (entries && !(instance.keys[0]! in entries)) return true;
    return instance.triggers.some((trigger) => this.fires(trigger, block));
  }

  private fires({ address, block: name, on }: Trigger, block: Block) {
    if (on === 'lifecycle' && !block.uses.some((use) => use.block === name && use.how === 'replace_triggered_by'))
      return false;
    if (this.has('delete', address))
      return (on !== 'lifecycle' || this.has('create', address)) && this.isKnownToGo(address);
    const literalsIn = (state: State) => ['note', 'items'].map((field) => currentAt(state, address)?.input[field]);
    const isEdited = !isDeepStrictEqual(literalsIn(this.before), literalsIn(this.twin.final));
    return on !== 'id' && this.has('update', address) && isEdited;
  }

  private instanceAt(address: string) {
    return this.old.findLast((instance) => instance.address === address);
  }

  /** Whether the twin does this to the instance. Deleting an object that was deposed earlier does not count. */
  private has(action: string, address: string) {
    const id = currentAt(this.before, address)?.id;
    return this.twin.operations.some(
      (one) => one.action === action && one.address === address && (action !== 'delete' || one.id === id),
    );
  }
}
