import type { StagedProgram } from '../../../analysis/stage';
import { addressOf, formatEntry, idOf, INDEX, resourceOf, type Declared, type Entry, type Key } from './inventory';

/** Gives the address that an entry has once the engine has made every move, as `movedFrom` says or by itself. */
export function moverOf(current: readonly Declared[], { stacks }: StagedProgram): (entry: Entry) => Entry {
  const wholeMoves = new Map<string, { stack: string; resource: string }>();
  const instanceMoves = new Map<string, { stack: string; resource: string; key: Key }>();
  const mentioned = new Set<string>();
  for (const [block, moves] of stacks.flatMap((stack) => [...(stack.moves ?? [])])) {
    const place = { stack: block.stack.name, resource: block.address };
    for (const { from, key, stack = place.stack } of moves) {
      const source = `${stack}:${addressOf(from)}`;
      if (key === undefined && from.key === undefined) wholeMoves.set(source, place);
      else instanceMoves.set(source, { ...place, key });
      mentioned.add(`${stack}:${from.resource}`).add(idOf(block));
    }
  }
  const declared = new Map(current.map((one) => [idOf(one.block), one]));

  /** The engine moves between no key and `[0]` by itself, unless a move names the resource. */
  function moveImplicitly(entry: Entry): Entry {
    const target = declared.get(resourceOf(entry));
    if (!target || entry.form !== undefined) return entry;
    if (target.form === undefined) return entry.key === 0 ? { ...entry, key: undefined } : entry;
    return entry.key === undefined && ['0', INDEX].includes(target.form) ? { ...entry, key: 0 } : entry;
  }

  return (start) => {
    if (!mentioned.has(resourceOf(start))) return moveImplicitly(start);
    let entry = start;
    for (const seen = new Set<string>(); !seen.has(formatEntry(entry));) {
      seen.add(formatEntry(entry));
      entry = { ...entry, ...(instanceMoves.get(formatEntry(entry)) ?? wholeMoves.get(resourceOf(entry))) };
    }
    return entry;
  };
}
