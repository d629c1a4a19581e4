export { check, type CheckOptions, type Finding, type FindingKind } from '../check';
export { addressesOf, assertKeepsAddresses, type KeepAddressesOptions, type Version } from './addresses';
export type { Expected, ExpectedCount, StagecraftMatchers } from './matchers/interface';
export { matchers } from './matchers/matchers';
export { simulate, simulateRoot } from './simulate';
export { forEachSize, type SizeOptions, type Sizes } from './sizes';
export type * from '../simulate/types';
export type * from './supporting-types';
