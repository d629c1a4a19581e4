// Jest serves this module itself, so it need not be installed.
import { expect } from '@jest/globals';
import type { StagecraftMatchers } from './matchers/interface';
import { matchers } from './matchers/matchers';

expect.extend(matchers);

/* eslint-disable @typescript-eslint/no-empty-object-type, @typescript-eslint/no-namespace -- How jest's types are extended. */
declare global {
  namespace jest {
    interface Matchers<R> extends StagecraftMatchers<R> {}
  }
}

declare module 'expect' {
  interface Matchers<R> extends StagecraftMatchers<R> {}
}
