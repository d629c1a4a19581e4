export * from './inspect';
export * from './join';
export * from './make-set';
export * from './make-value';
export { compareKeys, sameValue } from './order';
export { describe, describeType, failureAbout, show } from './show';
