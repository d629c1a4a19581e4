import type { CountManifest, UnreadModule } from '../manifest/manifest';
import type { LinkedStack } from './link';
import type { Count } from './resolve/counts';

/** A proved count has a value, and any other its bounds, where it has some. `isExact` gives both. */
export function sizeOf(
  { known, size: { total } }: Count,
  isExact = false,
): Pick<CountManifest, 'value' | 'min' | 'max'> {
  if (known === 'synth') return { value: total.min };
  const isBounded = Number.isSafeInteger(total.max);
  return {
    ...(isExact && { value: total.min }),
    ...((total.min > 0 || isBounded) && { min: total.min }),
    ...(isBounded && { max: total.max }),
  };
}

export function unreadModulesOf({ modules }: LinkedStack): UnreadModule[] {
  return modules.flatMap(({ blocks }) =>
    blocks.filter(({ call }) => call?.unread).map(({ address, site }) => ({ address, source: site.source ?? '' })),
  );
}
