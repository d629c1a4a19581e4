export interface Sorted<Vertex> {
  /** Each vertex after those that it depends on, and otherwise in the order given. */
  readonly order: readonly Vertex[];
  /** Each is a route in which every vertex depends on the next, and the last on the first. They share no vertex. */
  readonly cycles: readonly (readonly Vertex[])[];
}

/** An empty map for the sort's own use. */
interface Positions<Vertex> {
  get(vertex: Vertex): number | undefined;
  set(vertex: Vertex, position: number): unknown;
}

/** A topological sort that does not recurse, since a chain may be 100,000 long. */
export function sortByDependency<Vertex>(
  vertices: readonly Vertex[],
  dependenciesOf: (vertex: Vertex) => readonly Vertex[],
  positions: Positions<Vertex> = new Map(),
): Sorted<Vertex> {
  const DONE = -1;
  const order: Vertex[] = [];
  const cycles: Vertex[][] = [];
  const isDone = (vertex: Vertex): boolean => positions.get(vertex) === DONE;

  function descend(start: Vertex): void {
    const route = [{ vertex: start, next: dependenciesOf(start), at: 0 }];
    positions.set(start, 0);
    /** The deepest position on the route that is part of a reported cycle. */
    let reported = -1;
    for (let top = route.at(-1); top; top = route.at(-1)) {
      const vertex = top.next[top.at++];
      if (vertex === undefined) {
        route.pop();
        reported = Math.min(reported, route.length - 1);
        finish(top.vertex);
        continue;
      }
      const position = positions.get(vertex);
      if (position === undefined) {
        positions.set(vertex, route.length);
        route.push({ vertex, next: dependenciesOf(vertex), at: 0 });
      } else if (position > reported) {
        cycles.push(route.slice(position).map((step) => step.vertex));
        reported = route.length - 1;
      }
    }
  }

  function finish(vertex: Vertex): void {
    positions.set(vertex, DONE);
    order.push(vertex);
  }

  vertices.forEach((vertex) => {
    if (isDone(vertex)) return;
    if (dependenciesOf(vertex).every(isDone)) finish(vertex);
    else descend(vertex);
  });
  return { order, cycles };
}
