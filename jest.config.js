/** @type {import('jest').Config} */
module.exports = {
  roots: ['<rootDir>/test', '<rootDir>/examples'],
  testMatch: ['**/*.test.ts'],
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  globalTeardown: '<rootDir>/test/support/global-teardown.ts',
  testSequencer: '<rootDir>/test/support/longest-first.js',
  ...(process.env.STAGECRAFT_TEST_QUICK && {
    // Its own cache: the timings of a quick run would put the files of a full one in the wrong order.
    id: 'stagecraft-quick',
    reporters: ['<rootDir>/test/support/quick-reporter.js', 'default'],
  }),
  // Many tests start an engine or npm. This only ends one that hangs.
  testTimeout: 300_000,
  maxWorkers: '100%',
  moduleNameMapper: {
    '^stagecraft$': '<rootDir>/lib/index.ts',
    '^stagecraft/testing$': '<rootDir>/lib/testing/index.ts',
    '^stagecraft/testing/jest$': '<rootDir>/lib/testing/jest.ts',
  },
  // This library comes only as ES modules. The build bundles it.
  transformIgnorePatterns: ['/node_modules/(?!@exodus/bytes/)'],
  transform: {
    '@exodus/bytes/.*\\.js$': '@swc/jest',
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2022',
          parser: { syntax: 'typescript', decorators: true },
          transform: { decoratorVersion: '2022-03' },
        },
      },
    ],
  },
};
