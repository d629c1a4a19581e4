const jsc = {
  target: 'es2022',
  parser: { syntax: 'typescript', decorators: true },
  transform: { decoratorVersion: '2022-03' },
};

module.exports = { globalSetup: './jest.setup.cjs', transform: { '\\.ts$': ['@swc/jest', { jsc }] } };
