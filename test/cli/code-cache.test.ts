import fs from 'node:fs';
import path from 'node:path';
import { dependencies } from '../../package.json';
import { scratchDirectory } from '../support/engines';
import { type Files, REPOSITORY, run, writeFiles } from '../support/project';
import { app, CDK_JSON, LATE_COUNT, SYNTH_CALL } from './apps';

const CONSTRUCTS = JSON.stringify(require.resolve('constructs'));
const SUCCESS = { status: 0, stdout: expect.stringContaining('web/late'), stderr: '' };

/** A project with its own copy of the package, and so its own cache. `files` may replace a dependency. */
function installed(files: Files = {}) {
  const main = app(LATE_COUNT, SYNTH_CALL);
  const directory = writeFiles(scratchDirectory(), { 'cdk.json': CDK_JSON, 'main.ts': main, ...files });
  const own = path.join(directory, 'node_modules/stagecraft');
  for (const name of ['dist', 'package.json'])
    fs.cpSync(path.join(REPOSITORY, name), path.join(own, name), { recursive: true });
  for (const name of Object.keys(dependencies)) {
    const link = path.join(directory, 'node_modules', name);
    fs.mkdirSync(path.dirname(link), { recursive: true });
    if (!fs.existsSync(link)) fs.symlinkSync(path.join(REPOSITORY, 'node_modules', name), link, 'junction');
  }
  const cache = path.join(directory, 'node_modules/.cache/stagecraft/code');
  return {
    own,
    cacheFiles: () => fs.readdirSync(cache).map((name) => path.join(cache, name)),
    synth: () => run(directory, process.execPath, [path.join(own, 'dist/cli/main.js'), '--no-check']),
  };
}

test('a second run gives the same output, and leaves the cache as it is', () => {
  const { synth, cacheFiles } = installed();
  const changed = () => cacheFiles().map((file) => fs.statSync(file).mtimeMs);
  const first = synth();
  const before = changed();
  expect(first).toEqual(SUCCESS);
  expect(synth()).toEqual(first);
  expect(changed()).toEqual(before);
});

test.each<[string, (code: Buffer) => Buffer]>([
  ['emptied', () => Buffer.alloc(0)],
  ['cut short', (code) => code.subarray(0, code.length >> 1)],
  ['overwritten in the middle', (code) => code.fill(7, code.length >> 2, code.length >> 1)],
])('a cache that was %s is not run', (_, damage) => {
  const { synth, cacheFiles } = installed();
  synth();
  for (const file of cacheFiles()) fs.writeFileSync(file, damage(fs.readFileSync(file)));
  expect(synth()).toEqual(SUCCESS);
});

test('a patch that keeps the length of a file takes effect', () => {
  const { synth, own } = installed();
  expect(synth().stdout).toContain('waits for');
  for (const name of fs.readdirSync(path.join(own, 'dist/cli'))) {
    const file = path.join(own, 'dist/cli', name);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('waits for', 'WAITS FOR'));
  }
  expect(synth().stdout).toContain('WAITS FOR');
});

test.each<[string, Files]>([
  ['the cache folder cannot be made', { 'node_modules/.cache': 'a file' }],
  [
    'a dependency has become an ES module',
    {
      'node_modules/constructs/package.json': '{ "type": "module", "main": "index.js" }',
      'node_modules/constructs/index.js': `export * from ${CONSTRUCTS};`,
    },
  ],
  [
    'a package inside a dependency calls import()',
    {
      'node_modules/constructs/index.js': `require('inner'); module.exports = require(${CONSTRUCTS});`,
      'node_modules/constructs/node_modules/inner/index.js': "void import('node:os');",
    },
  ],
])('synth works when %s', (_, files) => {
  expect(installed(files).synth()).toEqual(SUCCESS);
});
