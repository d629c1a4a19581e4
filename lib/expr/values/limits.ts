/** Past these, synthesis refuses at once. Each is far above what an engine can deploy. */
export const LIMITS = {
  /** Instances of one repeat, over all instances of the repeats around it. */
  instances: 100_000,
  /** Repeats inside one another. */
  repeatNesting: 32,
  /** Levels of a value, and steps applied one on another to the item of a loop or a repeat. */
  nesting: 256,
  /** Items, at any depth, of one value that is written out or computed at synthesis. */
  items: 1_000_000,
  /** Passes of all the loops that go into one value. */
  loopPasses: 10_000_000,
  /** UTF-16 units of one string computed at synthesis. */
  text: 16_000_000,
} as const;
