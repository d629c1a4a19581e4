import type * as Check from '../check';

export type { Finding } from '../check';
export { addressesOf, assertKeepsAddresses, type KeepAddressesOptions, type Version } from './addresses';
export type { Expected, ExpectedCount, StagecraftMatchers } from './matchers/interface';
export { matchers } from './matchers/matchers';
export { simulate } from './simulate';
export { forEachSize, type SizeOptions, type Sizes } from './sizes';
export type * from './types';

/** Type errors and token misuse in the given files. */
export const check: typeof Check.check = (...args) =>
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Only a test that checks should load the compiler.
  (require('../check') as typeof Check).check(...args);
