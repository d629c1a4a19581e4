/** What stands in the place of a secret, in the engine's own words. */
export const HIDDEN = '(sensitive value)';

/** A shorter value would be found in text that has nothing to do with it, and hiding that would give it away. */
export const SHORTEST_SECRET = 5;
