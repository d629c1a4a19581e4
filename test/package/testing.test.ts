import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { isFullRun, scratchDirectory } from '../support/engines';
import { REPOSITORY, run, writeFiles } from '../support/project';

const TOOLS = ['jest', 'ts-jest', '@swc/jest', '@jest/globals', '@types/node', 'expect', 'fast-check', 'typescript'];
const EXAMPLES = path.join(REPOSITORY, 'examples');
const SWC = {
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript', decorators: true },
    transform: { decoratorVersion: '2022-03' },
  },
};
const COMPILER = {
  target: 'es2022',
  module: 'commonjs',
  strict: true,
  skipLibCheck: true,
  types: ['node'],
  rootDir: '.',
};

const NODE_TEST = `
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { App, Stack, TerraformData } from 'stagecraft';
import { addressesOf, assertKeepsAddresses, matchers, simulate } from 'stagecraft/testing';

test('with no jest', () => {
  const stack = new Stack(new App(), 'main');
  new TerraformData(stack, 'one', { input: 1 });
  assert.deepEqual(simulate(stack).instances(TerraformData)[0].args, { input: 1 });
  assert.deepEqual(addressesOf(stack), ['main:terraform_data.one']);
  assert.throws(() => assertKeepsAddresses(stack, ['main:terraform_data.old']), /movedFrom/);
  assert.ok(matchers.toHaveStages(stack, 1).pass);
  const loaded = Object.keys(createRequire(import.meta.url).cache);
  assert.deepEqual(loaded.filter((file) => /node_modules.(@?jest|@?ts-morph)/.test(file)), []);
});`;

const TYPED_IMPORTS = `
import { expect } from '@jest/globals';
import { App } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import 'stagecraft/testing/jest';
expect(simulate(new App())).toHaveStages(1);`;

/** Parts of the library load on demand, here after jest has forgotten the rest. */
const RESETS_MODULES = `
const { App, Fn, Output, Stack } = require('stagecraft');
const { simulate, simulateRoot } = require('stagecraft/testing');
beforeEach(() => jest.resetModules());

test('constructs', () => {
  const stack = new Stack(new App(), 'main');
  new Output(stack, 'size', { value: Fn.try(Fn.tonumber('x'), 5) });
  expect(simulate(stack).outputs).toEqual({ size: 5 });
});
test('HCL', () => expect(simulateRoot('caught').outputs).toEqual({ size: 5 }));
test('errors', () => expect(() => simulateRoot('uncaught').outputs).toThrow(/main.tf:1: error: .*Expected a number/));`;

function mustRun(directory: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = run(directory, command, args);
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} exited ${status}\n${stderr}${stdout}`);
  return stdout;
}

let user: string;
beforeAll(() => {
  user = writeFiles(scratchDirectory(), {
    'package.json': '{ "private": true }',
    'tsconfig.json': JSON.stringify({ compilerOptions: COMPILER }),
    'plain.mjs': NODE_TEST,
    'imports.ts': TYPED_IMPORTS,
    'imports.mts': TYPED_IMPORTS,
  });
  const tarball = mustRun(REPOSITORY, 'npm', 'pack', '--silent', '--pack-destination', user).trim();
  mustRun(user, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`);
  for (const tool of TOOLS) {
    const link = path.join(user, 'node_modules', tool);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    fs.symlinkSync(path.join(REPOSITORY, 'node_modules', tool), link, 'junction');
  }
  fs.cpSync(EXAMPLES, path.join(user, 'examples'), { recursive: true });
  // The AWS example has its tests in test/aws.
  fs.rmSync(path.join(user, 'examples/aws'), { recursive: true });
});

test.each([
  // ts-jest checks the types too, which takes several times as long.
  ['ts-jest', {}, isFullRun ? Infinity : 2],
  ['@swc/jest', SWC, Infinity],
])("the examples' tests pass under %s", (transformer, options, most) => {
  const folders = fs
    .readdirSync(path.join(user, 'examples'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .slice(0, most);
  const config = JSON.stringify({
    transform: { '\\.ts$': [transformer, options] },
    cacheDirectory: scratchDirectory(),
    roots: folders.map(({ name }) => `<rootDir>/examples/${name}`),
  });
  const report = JSON.parse(mustRun(user, 'node', 'node_modules/jest/bin/jest.js', '-i', '--json', '--config', config));
  expect(report).toMatchObject({ success: true, numPassedTestSuites: folders.length });
});

test('the library works after jest.resetModules()', () => {
  writeFiles(user, {
    'resets.spec.js': RESETS_MODULES,
    'caught/main.tf': 'output "size" { value = try(tonumber("x"), 5) }',
    'uncaught/main.tf': 'output "size" { value = tonumber("x") }',
  });
  const config = JSON.stringify({ transform: {}, testMatch: ['<rootDir>/resets.spec.js'] });
  const report = JSON.parse(mustRun(user, 'node', 'node_modules/jest/bin/jest.js', '--json', '--config', config));
  expect(report).toMatchObject({ success: true, numPassedTests: 3 });
});

test('node:test uses the core from an ES module, which loads neither jest nor the compiler', () => {
  expect(mustRun(user, 'node', '--test', '--test-reporter=tap', 'plain.mjs')).toContain('# pass 1');
});

test.each(['stagecraft', 'stagecraft/testing'])('the types of %s declare just the values that it exports', (name) => {
  const names = Object.keys(createRequire(path.join(user, 'package.json'))(name));
  const source = `import * as all from '${name}';
export const values: Record<keyof typeof all, 1> = { ${names.map((one) => `${one}: 1`).join()} };`;
  writeFiles(user, { 'values.ts': source });
  const args = 'node_modules/typescript/bin/tsc --ignoreConfig --noEmit --skipLibCheck --module node20 values.ts';
  expect(run(user, 'node', args.split(' '))).toMatchObject({ status: 0, stdout: '' });
});

test.each([
  ['node10', '--module commonjs --moduleResolution node10 --ignoreDeprecations 6.0 imports.ts'],
  ['ES modules', '--module node20 imports.mts'],
])('the types resolve under %s', (_, flags) => {
  const args = `node_modules/typescript/bin/tsc --ignoreConfig --noEmit --strict --skipLibCheck ${flags}`.split(' ');
  expect(run(user, 'node', args)).toMatchObject({ status: 0, stdout: '' });
});
