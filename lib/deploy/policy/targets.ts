import groupBy from 'lodash/groupBy';
import { isWithin, withoutKeys, withoutLastKey } from '../../address/address';

/** A target with this key keeps a block in the engine's graph, and selects none of its instances. */
const NO_INSTANCE = '["stagecraft: none"]';

export const isSelected = (address: string, targets: readonly string[]): boolean =>
  targets.some((target) => isWithin(address, target) || isWithin(withoutKeys(address), target));

/**
 * The targets that select some instances of each block and leave out the others. The engine takes all of a block that
 * a target depends on, unless a target names that block too. What reads an instance that is left out sees the state.
 */
export function targetsOf(kept: Iterable<string>, leftOut: Iterable<string>): string[] {
  const [selected, others] = [[...new Set(kept)], [...leftOut]];
  const partial = new Set(others.map(withoutLastKey));
  const named = new Set(selected.map(withoutKeys));
  return [
    // The engine is slow with many targets.
    ...Object.entries(groupBy(selected, withoutLastKey)).flatMap(([group, instances]) =>
      partial.has(group) ? instances : group,
    ),
    ...[...new Set(others.map(withoutKeys))].flatMap((block) => (named.has(block) ? [] : block + NO_INSTANCE)),
  ];
}
