/** Any item of a collection. */
export const ANY = 0;
/** Through nested lists and sets, however deep, to whatever is not one: the items that `flatten` gives. */
export const FLAT = 1;

export type PathStep = string | typeof ANY | typeof FLAT;

/**
 * A part of a value, and how much of it is asked for: its `type` alone, its `shape` (a collection's length and keys, or
 * all of a primitive), or the `whole`. The shape of each collection on the way there is always asked for too.
 */
export interface Demand {
  readonly path: readonly PathStep[];
  readonly extent: 'type' | 'shape' | 'whole';
}

export const SHAPE: Demand = { path: [], extent: 'shape' };
export const WHOLE: Demand = { path: [], extent: 'whole' };

/** Bounds the number of distinct demands on one node. Asking for the whole of a shorter path is always safe. */
const LONGEST_PATH = 12;

/** The same part, asked of a collection that holds the value at `step`. */
export function within(step: PathStep, { path, extent }: Demand): Demand {
  if (path.length < LONGEST_PATH) return { path: [step, ...path], extent };
  return { path: [step, ...path.slice(0, -1)], extent: 'whole' };
}

/** What a demand on a list asks of its items, or nothing if its length will do. */
export function ofListItems(demand: Demand): Demand | undefined {
  return demand.path[0] === FLAT ? demand : ofItems(demand);
}

/** What a demand on a map asks of its values, or nothing if its keys will do. */
export function ofMapValues(demand: Demand): Demand | undefined {
  return ofItems(pastLists(demand));
}

/** The demand on a value that is known not to be a list. */
export function pastLists(demand: Demand): Demand {
  return demand.path[0] === FLAT ? pastLists({ path: demand.path.slice(1), extent: demand.extent }) : demand;
}

function ofItems({ path, extent }: Demand): Demand | undefined {
  if (path.length > 0) return { path: path.slice(1), extent };
  return extent === 'whole' ? WHOLE : undefined;
}

/** Whether knowing that the value is a string, a number or a bool meets the demand. */
export function isMetByPrimitiveType(demand: Demand): boolean {
  return demand.extent === 'type' && pastLists(demand).path.length === 0;
}

export function demandKey({ path, extent }: Demand): string {
  return path.length === 0 ? extent : extent + JSON.stringify(path);
}
