import fs from 'node:fs';
import path from 'node:path';
import { check } from '../../lib/check';
import { type Files, project, REPOSITORY, run, writeFiles } from '../support/project';

const MISUSE = "import { token } from 'stagecraft';\nexport const size = token(true) ? 1 : 2;";
const placesIn = (directory: string, entry?: string) =>
  check(entry, { directory }).map(({ file, line, kind }) => `${file}:${line} ${kind}`);

const NEWCOMER = `import fs from 'node:fs';
import path from 'path';
import { a } from './a.js';
import { b } from './b.ts';
console.log(process.env.HOME, __dirname, import.meta.url, a, b, path.sep, await Promise.resolve(new URL('a:b')));
fs.readFileSync('x', 'utf8').split(',').map((line) => line.trim());`;
const PARTS = { 'a.ts': 'export const a = 1;', 'b.ts': 'export const b = 1;' };
const OLD_OPTIONS = { target: 'es5', module: 'commonjs', moduleResolution: 'node', baseUrl: '.', strict: true };

test.each<[string, string, Files, string[]]>([
  ['no tsconfig and no types for Node', 'main.ts', { ...PARTS, 'main.ts': NEWCOMER }, []],
  [
    'a tsconfig for TypeScript 5',
    'main.ts',
    { ...PARTS, 'main.ts': NEWCOMER, 'tsconfig.json': JSON.stringify({ compilerOptions: OLD_OPTIONS }) },
    [],
  ],
  [
    'imported files alone',
    'main.mts',
    { 'main.mts': "import './a.js';", 'a.ts': MISUSE, 'b.ts': MISUSE },
    ['a.ts:2 token'],
  ],
  [
    'CommonJS, with no type errors',
    'main.js',
    { 'main.js': "const { token } = require('stagecraft');\n!token(true);\n(1).nothing();" },
    ['main.js:2 token'],
  ],
  [
    'JavaScript with checkJs',
    'main.mjs',
    { 'main.mjs': '(1).nothing();', 'tsconfig.json': '{ "compilerOptions": { "checkJs": true } }' },
    ['main.mjs:1 type'],
  ],
  [
    'an optional token without strict null checks',
    'main.ts',
    {
      'main.ts': `${MISUSE}\nexport const f = (x?: import('stagecraft').Token<string>) => (x ? 1 : 2);`,
      'tsconfig.json': '{}',
    },
    ['main.ts:2 token'],
  ],
  [
    'global declarations',
    'main.ts',
    { 'main.ts': 'REGION.length;', 'types/env.d.ts': 'declare const REGION: string;', 'tsconfig.json': '{}' },
    [],
  ],
])('%s', (_, entry, files, places) => {
  expect(placesIn(project(files), entry)).toEqual(places);
});

test('the default is the files of the nearest tsconfig', () => {
  expect(placesIn(project({ 'tsconfig.json': '{}', 'src/a.ts': MISUSE }))).toEqual(['src/a.ts:2 token']);
});

test('a missing file is an error, never a pass', () => {
  expect(() => placesIn(project({}), 'main.ts')).toThrow('Cannot check main.ts');
});

test('the examples have no findings', () => {
  const apps = fs.readdirSync(path.join(REPOSITORY, 'examples')).map((name) => `examples/${name}/main.ts`);
  const existing = apps.filter((app) => fs.existsSync(path.join(REPOSITORY, app)));
  expect(check(existing, { directory: REPOSITORY, cache: false })).toEqual([]);
});

describe('the cache', () => {
  const PROBE = `const found = require(${JSON.stringify(path.join(REPOSITORY, 'dist/testing'))}).check('main.ts').length;
console.log(JSON.stringify({ found, compiled: Object.keys(require.cache).some((file) => file.includes('ts-morph')) }));`;
  const probe = (directory: string) => JSON.parse(run(directory, process.execPath, ['-e', PROBE]).stdout);

  test('spares the compiler until an import, its resolution or the tsconfig changes', () => {
    const directory = project({ 'main.ts': "import './a';", 'a.js': MISUSE });
    expect(probe(directory)).toEqual({ found: 1, compiled: true });
    expect(probe(directory)).toEqual({ found: 1, compiled: false });
    expect(probe(writeFiles(directory, { 'a.ts': 'export const f = (x) => x;' }))).toEqual({
      found: 0,
      compiled: true,
    });
    expect(probe(writeFiles(directory, { 'a.ts': 'export const f = (y) => y;' }))).toEqual({
      found: 0,
      compiled: true,
    });
    writeFiles(directory, { 'tsconfig.json': '{ "compilerOptions": { "strict": true } }' });
    expect(probe(directory)).toEqual({ found: 1, compiled: true });
  });

  test('keeps no declaration that has changed since the last check in this process', () => {
    const declaring = (type: string) => ({ 'size.d.ts': `export declare const size: ${type};` });
    const main = "import { size } from './size';\nexport const text: string = size;";
    const directory = project({ 'main.ts': main, ...declaring('string') });
    expect(placesIn(directory, 'main.ts')).toEqual([]);
    expect(placesIn(writeFiles(directory, declaring('number')), 'main.ts')).toEqual(['main.ts:2 type']);
  });

  test('is done without where it cannot be written', () => {
    expect(placesIn(project({ 'main.ts': MISUSE, 'node_modules/.cache': '' }), 'main.ts')).toEqual(['main.ts:2 token']);
  });
});
