import type { RepeatRecord } from '../../model/repeat';
import { isRepeat, type LinkedStack, type Vertex } from '../link';

const NONE: readonly RepeatRecord[] = [];

/** For each late repeat, the nearest other ones that its count is made from, even by way of resources. */
export function followedRepeats(
  { repeats, order, edges }: LinkedStack,
  isLate: (repeat: RepeatRecord) => boolean,
): Map<RepeatRecord, readonly RepeatRecord[]> {
  const followed = new Map<RepeatRecord, readonly RepeatRecord[]>();
  if (repeats.filter(isLate).length < 2) return followed;
  const nearest = new Map<Vertex, readonly RepeatRecord[]>();
  order.forEach((vertex) => {
    const lists = new Set((edges.get(vertex) ?? []).map((next) => nearest.get(next) ?? NONE));
    lists.delete(NONE);
    // Most vertices share the list of their one dependency, which keeps a long chain linear.
    const [first = NONE] = lists;
    const all = lists.size > 1 ? [...new Set([...lists].flat())] : first;
    if (isRepeat(vertex) && isLate(vertex)) {
      followed.set(
        vertex,
        all.filter((other) => !vertex.chain.includes(other)),
      );
      nearest.set(vertex, vertex.chain.filter(isLate));
    } else if (all.length > 0) {
      nearest.set(vertex, all);
    }
  });
  return followed;
}
