// The types that public signatures name, so that a wrapper can name them too. Few tests need one.
export type { AsymmetricMatcher } from './matchers/interface';
export type { Verdict } from './matchers/verdict';
