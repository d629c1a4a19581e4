import { formatAddress, isWithin, joinKeys, keysIn, withoutKeys, type Key } from '../address/address';
import { error, StagecraftError } from '../diagnostics/diagnostic';
import { addressingOf } from '../program/addressing';
import { afterMove } from '../program/moves';
import type { BlockRecord, MovedRecord, StackProgram } from '../program/program';
import { deployedAddresses, type StateAccess } from './deployed';
import { isInlined } from './source/moves';
import type { Source } from './source/source';

/** The moves that take each object of an inlined module to its construct. */
export async function movesFromModules(
  source: Source,
  stack: StackProgram,
  access: StateAccess,
): Promise<MovedRecord[]> {
  const { inlining, paths, root } = source;
  const [, ...modules] = inlining.modules();
  const blocks = modules.flatMap((module) =>
    module.blocks.filter((block) => block.kind === 'resource' && !inlining.classOf(block)),
  );
  // In a repeated module an instance gets another key, and a `moved` block can give that to one instance only.
  const needsKeys = (block: BlockRecord): boolean => paths.homeOf(block).caller?.repeat !== undefined;
  const whole = blocks
    .filter((block) => !needsKeys(block))
    .map((block) => ({ from: block.address, to: paths.addressOf(block) }));
  const hasHistory =
    modules.some(({ moved = [], removed }) => moved.length + removed.length > 0) ||
    [...(root.moved ?? []).flatMap(({ from, to }) => [from, to]), ...root.removed.map(({ address }) => address)].some(
      (one) => isInlined(one, source),
    );
  if (!hasHistory && !blocks.some(needsKeys)) return whole;

  const deployed = await deployedAddresses(source.settings.backend, access);
  const made = new Map(stack.blocks.map((block) => [block.address, block]));
  const keyed = deployed.flatMap((address): MovedRecord | [] => {
    if (hasPendingMove(address, source)) refuse(address);
    if (!isInlined(address, source)) return [];
    const block = blocks.find((one) => isWithin(withoutKeys(address), one.address)) ?? refuse(address);
    const construct = made.get(paths.addressOf(block));
    if (!needsKeys(block) || !construct?.repeat) return [];
    const keys = new Map(keysIn(address).map(({ block: at, key }) => [withoutKeys(at), key]));
    const levels = (block.repeat?.chain ?? []).map(({ owner, kind }): Key => {
      const key = keys.get(owner?.address ?? '');
      return key !== undefined && (typeof key === 'string') === (kind === 'forEach') ? key : refuse(address);
    });
    if (block.repeat?.owner !== block && keys.has(block.address)) refuse(address);
    const { kind } = addressingOf(construct.repeat);
    const counted = levels.filter((_, at) => construct.repeat?.chain[at]?.kind !== 'when');
    // An instance that a `when` could not have is about to be destroyed, and would take another's address.
    if (levels.some((key, at) => construct.repeat?.chain[at]?.kind === 'when' && key !== 0)) refuse(address);
    const key = kind === 'joined' ? joinKeys(counted) : kind === 'key' ? String(counted[0]) : (counted[0] ?? 0);
    return { from: instanceOf(block, address), to: formatAddress({ resource: construct.address, key }) };
  });
  return [...whole, ...new Map(keyed.map((move) => [move.from, move])).values()];
}

/** The start of an address, up to the instance of a block. For a resource that is all of it. */
function instanceOf(block: BlockRecord, address: string): string {
  const dots = [...address.matchAll(/"(?:[^"\\]|\\.)*"|\./g)].filter(([found]) => found === '.');
  return address.slice(0, dots[block.address.split('.').length - 1]?.index);
}

/** Whether a `moved` block that the conversion leaves out has yet to move this object. */
function hasPendingMove(address: string, source: Source): boolean {
  return source.inlining.modules().some(({ caller, moved = [] }) => {
    if (!caller) return moved.some((move) => isInlined(move.to, source) && afterMove(move, address) !== undefined);
    const rest =
      isWithin(withoutKeys(address), caller.address) && address.slice(instanceOf(caller, address).length + 1);
    return rest && moved.some((move) => afterMove(move, rest) !== undefined);
  });
}

function refuse(address: string): never {
  const message = `The state has ${address}, which the root would move or destroy in its next apply. So it is not known which construct that object belongs to.`;
  throw new StagecraftError([
    error(
      undefined,
      message,
      'Apply the root first, in every workspace, and convert it then. Or convert without --constructs.',
    ),
  ]);
}
