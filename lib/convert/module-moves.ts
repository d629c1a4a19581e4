import { formatAddress, isWithin, joinKeys, keysIn, withoutKeys, type Key } from '../address/address';
import { error, StagecraftError, warning, type Diagnostic } from '../diagnostics/diagnostic';
import { addressingOf } from '../program/addressing';
import { afterMove } from '../program/moves';
import type { BlockRecord, MovedRecord, StackProgram } from '../program/program';
import { deployedAddresses, type StateAccess } from './deployed';
import { isInlined } from './source/moves';
import type { Source } from './source/source';

/** A move into a module of its own name would go on for ever. */
const MOST_MOVES = 1000;

/** The moves that take each object of an inlined module to its construct. */
export async function movesFromModules(
  source: Source,
  stack: StackProgram,
  access: StateAccess,
): Promise<MovedRecord[]> {
  const { inlining, paths } = source;
  const [, ...modules] = inlining.modules();
  const blocks = modules.flatMap((module) =>
    module.blocks.filter((block) => block.kind === 'resource' && !inlining.classOf(block)),
  );
  // In a repeated module an instance gets another key, and a `moved` block can give that to one instance only.
  const needsKeys = (block: BlockRecord): boolean => paths.homeOf(block).caller?.repeat !== undefined;
  const whole = blocks
    .filter((block) => !needsKeys(block))
    .map((block) => ({ from: block.address, to: paths.addressOf(block) }));
  const deployed = await deployedAddresses(source, access);
  const made = new Map(stack.blocks.map((block) => [block.address, block]));
  const byKey = deployed.flatMap((address): MovedRecord | [] => {
    if (hasPendingMove(address, source)) refuse(address);
    if (!isInlined(address, source)) return [];
    const block = blocks.find((one) => isWithin(withoutKeys(address), one.address)) ?? refuse(address);
    const keys = new Map(keysIn(address).map(({ block: at, key }) => [withoutKeys(at), key]));
    const keyed = (block.repeat?.chain ?? []).filter(({ kind }) => kind !== 'when');
    const levels = keyed.map(({ owner, kind }): Key => {
      const key = keys.get(owner?.address ?? '');
      return key !== undefined && (typeof key === 'string') === (kind === 'forEach') ? key : refuse(address);
    });
    // The engine would move between no key and `[0]` by itself, but not once another move names the object.
    if ([...keys.keys()].some((at) => isWithin(block.address, at) && !keyed.some(({ owner }) => owner?.address === at)))
      refuse(address);
    const construct = made.get(paths.addressOf(block));
    if (!needsKeys(block) || !construct?.repeat) return [];
    const { kind } = addressingOf(construct.repeat);
    const counted = levels.filter((_, at) => construct.repeat?.chain[at]?.kind !== 'when');
    // An instance that a `when` could not have is about to be destroyed, and would take another's address.
    if (levels.some((key, at) => construct.repeat?.chain[at]?.kind === 'when' && key !== 0)) refuse(address);
    const key = kind === 'joined' ? joinKeys(counted) : kind === 'key' ? String(counted[0]) : (counted[0] ?? 0);
    return { from: instanceOf(block, address), to: formatAddress({ resource: construct.address, key }) };
  });
  return [...whole, ...new Map(byKey.map((move) => [move.from, move])).values()];
}

/** No objects may also mean that the wrong state was read. */
export function aboutUndeployed({ inlining }: Source, moves: readonly MovedRecord[]): Diagnostic[] {
  return inlining.modules().flatMap(({ caller, blocks }) => {
    const isEmpty =
      caller &&
      caller.repeat?.chain.length === 1 &&
      caller.repeat.owner === caller &&
      blocks.some(({ kind }) => kind === 'resource');
    if (!isEmpty || moves.some(({ from }) => isWithin(withoutKeys(from), caller.address))) return [];
    return warning(
      caller.site,
      `The state that was read has no object of ${caller.address}, so moves.ts has no move for it.`,
      'If it has been deployed, that was to another state. Convert again with the --backend-config of that state.',
    );
  });
}

/** The start of an address, up to the instance of a block. For a resource that is all of it. */
function instanceOf(block: BlockRecord, address: string): string {
  const dots = [...address.matchAll(/"(?:[^"\\]|\\.)*"|\./g)].filter(([found]) => found === '.');
  return address.slice(0, dots[block.address.split('.').length - 1]?.index);
}

/** Whether a `moved` block that the conversion leaves out has yet to move this object. */
function hasPendingMove(address: string, source: Source): boolean {
  const [root, ...modules] = source.inlining.modules();
  const reached = new Set([address]);
  for (const one of reached)
    for (const move of root?.moved ?? []) reached.add((reached.size < MOST_MOVES && afterMove(move, one)) || one);
  if (reached.size > 1 && [...reached].some((one) => isInlined(one, source))) return true;
  return modules.some(({ caller, moved = [] }) => {
    const rest =
      caller && isWithin(withoutKeys(address), caller.address) && address.slice(instanceOf(caller, address).length + 1);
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
