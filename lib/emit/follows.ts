import type { LinkedStack } from '../analysis/link';
import { isRepeat, type Vertex } from '../analysis/vertex';
import type { RepeatRecord } from '../program/program';

const NONE: readonly RepeatRecord[] = [];

/** For each late repeat, the nearest other ones that its count is made from, even by way of resources. */
export function followedRepeats(
  { repeats, order, edges }: LinkedStack,
  isLate: (repeat: RepeatRecord) => boolean,
): Map<RepeatRecord, readonly RepeatRecord[]> {
  const followed = new Map<RepeatRecord, readonly RepeatRecord[]>();
  if (repeats.filter(isLate).length < 2) return followed;
  const nearest = new Map<Vertex, readonly RepeatRecord[]>();
  const withoutImplied = (all: ReadonlySet<RepeatRecord>): RepeatRecord[] => {
    const implied = new Set([...all].flatMap((repeat) => followed.get(repeat) ?? NONE));
    return [...all].filter((repeat) => !implied.has(repeat));
  };
  order.forEach((vertex) => {
    const lists = new Set((edges.get(vertex) ?? []).map((next) => nearest.get(next) ?? NONE));
    lists.delete(NONE);
    // Most vertices share the list of their one dependency, which keeps a long chain linear.
    const [first = NONE] = lists;
    const all = lists.size > 1 ? withoutImplied(new Set([...lists].flat())) : first;
    if (isRepeat(vertex) && isLate(vertex)) {
      // What an enclosing repeat follows may have been left out as implied.
      const others = all.flatMap((other) => (vertex.chain.includes(other) ? (followed.get(other) ?? NONE) : other));
      followed.set(vertex, [...new Set(others)]);
      nearest.set(vertex, vertex.chain.filter(isLate));
    } else if (all.length > 0) {
      nearest.set(vertex, all);
    }
  });
  return followed;
}
