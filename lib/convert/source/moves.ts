import { isWithin, splitKey, withoutKeys } from '../../address/address';
import type { BlockRecord, MovedRecord } from '../../program/program';
import type { Source } from './source';

/** Whether an address lies in a module that becomes a construct. */
export function isInlined(address: string, { root, inlining }: Source): boolean {
  return root.blocks.some((block) => inlining.classOf(block) && isWithin(withoutKeys(address), block.address));
}

/** The root's own moves, less those of objects that `--constructs` moves again. */
export const keptMovesOf = (source: Source): MovedRecord[] =>
  (source.root.moved ?? []).filter(({ to }) => !isInlined(to, source));

/** The one former address of a block, if `movedFrom` can say all that the `moved` blocks say of it. */
export function formerAddressOf(block: BlockRecord, source: Source): string | undefined {
  const moves = keptMovesOf(source);
  const [move, another] = moves.filter(({ to }) => withoutKeys(to) === block.address);
  if (!move || another || move.to !== block.address || splitKey(move.from).key !== undefined) return undefined;
  const isPlain = /^(module|[\w-]*_[\w-]*)\.[\w-]+$/.test(move.from);
  return isPlain && !moves.some(({ to }) => isWithin(to, move.from)) ? move.from : undefined;
}
