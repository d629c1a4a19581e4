import { distance } from 'fastest-levenshtein';
import type { Declared, Entry } from './inventory';

export interface Lost {
  readonly was: Entry;
  /** Where the moves that there are leave it. */
  readonly is: Entry;
}

/** The instances of a resource that nothing in state would fill. */
export interface UnfilledResource {
  readonly declared: Declared;
  readonly free: readonly Entry[];
  /** Nothing in state would fill any of them. */
  readonly isNew: boolean;
}

const MOST_COMPARED_CHARACTERS = 300;
const WEIGHT = { sameAddress: 8, sameStack: 1, args: 3, name: 2 };

/** Pairs the lost instances of each resource with a resource of their type, the most alike first. */
export function findSuccessors(
  groups: readonly Lost[][],
  vacancies: readonly UnfilledResource[],
): Map<Lost[], UnfilledResource> {
  const candidates = groups.flatMap((group) =>
    vacancies.flatMap((vacancy) => {
      const [lost, free] = [group[0]?.is, vacancy.free[0]];
      if (!lost || !free || lost.resource.split('.').at(-2) !== vacancy.declared.block.type) return [];
      const score =
        WEIGHT.sameAddress * Number(lost.resource === free.resource) +
        WEIGHT.sameStack * Number(lost.stack === free.stack) +
        WEIGHT.args * similarity(lost.likeness?.(), free.likeness?.()) +
        WEIGHT.name * similarity(lost.resource.split('.').at(-1), vacancy.declared.block.name);
      return [{ group, vacancy, score }];
    }),
  );
  const successors = new Map<Lost[], UnfilledResource>();
  const open = new Set(vacancies);
  for (const { group, vacancy } of candidates.sort((one, other) => other.score - one.score)) {
    if (!successors.has(group) && open.delete(vacancy)) successors.set(group, vacancy);
  }
  return successors;
}

/** Pairs instances that have the same arguments, then those with the same key, then the rest in order. */
export function pairInstances(lost: readonly Entry[], free: readonly Entry[]): Map<Entry, Entry> {
  const traits = [
    (entry: Entry) => entry.likeness && `${String(entry.key)} ${entry.likeness() ?? ''}`,
    (entry: Entry) => entry.likeness?.(),
    (entry: Entry) => String(entry.key),
    () => 'any',
  ];
  const pairs = new Map<Entry, Entry>();
  const open = new Set(free);
  for (const traitOf of traits) {
    const waiting = new Map<string | undefined, Entry[]>();
    for (const entry of open) waiting.set(traitOf(entry), [...(waiting.get(traitOf(entry)) ?? []), entry]);
    waiting.delete(undefined);
    for (const entry of lost) {
      const match = pairs.has(entry) ? undefined : waiting.get(traitOf(entry))?.shift();
      if (match && open.delete(match)) pairs.set(entry, match);
    }
  }
  return pairs;
}

/** From 0 to 1. */
function similarity(one: string | undefined, other: string | undefined): number {
  if (!one || !other) return 0;
  if (one === other) return 1;
  const [a, b] = [one.slice(0, MOST_COMPARED_CHARACTERS), other.slice(0, MOST_COMPARED_CHARACTERS)];
  return 0.9 * (1 - distance(a, b) / Math.max(a.length, b.length));
}
