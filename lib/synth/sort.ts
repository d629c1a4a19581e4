export interface Sorted<Vertex> {
  /** Each vertex after those that it depends on, and otherwise in the order given. */
  readonly order: readonly Vertex[];
  /** Each is a route in which every vertex depends on the next, and the last on the first. They share no vertex. */
  readonly cycles: readonly (readonly Vertex[])[];
}

/** A topological sort that does not recurse, since a chain may be 100,000 long. */
export function sortByDependency<Vertex>(
  vertices: readonly Vertex[],
  dependenciesOf: (vertex: Vertex) => readonly Vertex[],
): Sorted<Vertex> {
  const DONE = -1;
  const order: Vertex[] = [];
  const cycles: Vertex[][] = [];
  const positions = new Map<Vertex, number>();
  const isDone = (vertex: Vertex): boolean => positions.get(vertex) === DONE;
  const route: { vertex?: Vertex; next: readonly Vertex[]; at: number }[] = [{ next: vertices, at: 0 }];
  /** The deepest position on the route that is part of a reported cycle. */
  let reported = 0;
  for (let top = route.at(-1); top; top = route.at(-1)) {
    const vertex = top.next[top.at++];
    if (vertex === undefined) {
      route.pop();
      reported = Math.min(reported, route.length - 1);
      if (top.vertex === undefined) continue;
      positions.set(top.vertex, DONE);
      order.push(top.vertex);
      continue;
    }
    const position = positions.get(vertex);
    if (position === undefined) {
      const next = dependenciesOf(vertex);
      const isReady = next.every(isDone);
      positions.set(vertex, isReady ? DONE : route.length);
      if (isReady) order.push(vertex);
      else route.push({ vertex, next, at: 0 });
    } else if (position > reported) {
      cycles.push(route.slice(position).map((step) => step.vertex as Vertex));
      reported = route.length - 1;
    }
  }
  return { order, cycles };
}
