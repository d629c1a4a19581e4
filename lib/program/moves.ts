import maxBy from 'lodash/maxBy';
import {
  formatAddress,
  isWithin,
  moduleOf,
  respell,
  splitCall,
  splitKey,
  withoutKeys,
  withoutLastKey,
} from '../address/address';
import { addressingOf } from './addressing';
import type { BlockRecord, Module, MovedRecord, StackProgram } from './program';
import { isConstruct, modulesIn } from './records';

/** Where an instance of a state is once the engine has made every move. */
export interface Arrival {
  readonly address: string;
  /** Its whole resource moved, which the engine does only if the new address has no instance at all. */
  readonly isWhole: boolean;
}

/** A move with a last key on either side is of one instance, and any other of all. */
const isOfAll = ({ from, to }: MovedRecord): boolean => [from, to].every((side) => splitKey(side).key === undefined);

/** The address after one move, or undefined if the move is not of this instance. */
export function afterMove(move: MovedRecord, address: string): string | undefined {
  const [from, instance] = [respell(move.from), respell(address)];
  const isTaken = isWithin(instance, from) && (isOfAll(move) || instance.charAt(from.length) !== '[');
  return isTaken ? respell(move.to) + instance.slice(from.length) : undefined;
}

/** Follows the moves within one stack: those of its constructs, the `moved` blocks of its HCL, and the engine's own. */
export function moverIn(stack: StackProgram): (address: string) => Arrival {
  const modules = modulesIn(stack);
  const prefixOf = ({ caller }: Module): string => (caller ? `${caller.address}.` : '');
  const ofConstructs = [...(stack.moves ?? [])].flatMap(([{ address }, moves]) =>
    moves.flatMap(({ from, key, stack: other }) =>
      other === undefined ? { from: formatAddress(from), to: formatAddress({ resource: address, key }) } : [],
    ),
  );
  const movesIn = new Map(
    modules.map((module) => [prefixOf(module), [...(module.moved ?? []), ...(module.caller ? [] : ofConstructs)]]),
  );
  const mentioned = new Set(
    [...movesIn].flatMap(([prefix, moves]) =>
      moves.flatMap(({ from, to }) => [from, to].map((one) => prefix + withoutKeys(one))),
    ),
  );
  const blocks = new Map(modules.flatMap((module) => module.blocks.map((block) => [block.address, block] as const)));

  /** A module's own moves come before those of its caller, which may take the instance out of their reach. */
  function step(rest: string, prefix = ''): Arrival | undefined {
    const inner = splitCall(rest);
    const moved = inner && step(inner.rest, `${prefix}${inner.call}.`);
    if (inner && moved) return { ...moved, address: `${inner.call}.${moved.address}` };
    const move = maxBy(
      movesIn.get(moduleOf(prefix))?.filter((one) => afterMove(one, rest) !== undefined),
      ({ from }) => from.length,
    );
    return move && { address: afterMove(move, rest) ?? rest, isWhole: isOfAll(move) };
  }

  return (start) => {
    let arrival: Arrival = { address: start, isWhole: false };
    for (const seen = new Set<string>(); !seen.has(arrival.address); arrival = step(arrival.address) ?? arrival)
      seen.add(arrival.address);
    const block = blocks.get(withoutKeys(arrival.address));
    return block && !mentioned.has(block.address) ? { ...arrival, address: implied(arrival.address, block) } : arrival;
  };
}

/** The engine moves between no key and `[0]` by itself, unless a move names the resource. */
function implied(address: string, block: BlockRecord): string {
  const { repeat } = block;
  const own = repeat?.owner === block ? { count: 'index', forEach: 'key', when: 'none' }[repeat.kind] : 'none';
  const kind = repeat && isConstruct(block) ? addressingOf(repeat).kind : own;
  const { resource, key } = splitKey(address);
  if (key === undefined && kind === 'index') return formatAddress({ resource, key: 0 });
  return key === 0 && kind === 'none' ? withoutLastKey(address) : address;
}
