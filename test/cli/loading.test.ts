import { type Files, project } from '../support/project';
import { app, CDK_JSON, commonJsApp, LATE_COUNT, SYNTH_CALL, synthUnchecked } from './apps';

const MODULE = { 'package.json': '{ "type": "module" }' };
const typed = app('interface Erased { at: number }', '', LATE_COUNT, SYNTH_CALL);
const untyped = app('', '', LATE_COUNT, SYNTH_CALL);
const required = commonJsApp('', '', LATE_COUNT, SYNTH_CALL);

test.each<[string, string, Files]>([
  ['main.ts', 'main.ts', { 'main.ts': typed }],
  ['main.ts', 'main.ts', { 'main.ts': typed, ...MODULE }],
  ['main.mts', 'main.mts', { 'main.mts': typed }],
  ['main.cts', 'main.cts', { 'main.cts': typed, ...MODULE }],
  ['main.js', 'main.js', { 'main.js': required }],
  ['main.js', 'main.js', { 'main.js': untyped }],
  ['main.js', 'main.js', { 'main.js': untyped, ...MODULE }],
  ['main.mjs', 'main.mjs', { 'main.mjs': untyped }],
  ['main.cjs', 'main.cjs', { 'main.cjs': required, ...MODULE }],
  ['my infra/the app.ts', 'my infra/the app.ts', { 'my infra/the app.ts': typed }],
  ['my infra/the app.mts', 'my infra/the app.mts', { 'my infra/the app.mts': typed }],
  ['node main.js', 'main.js', { 'main.js': required }],
  ['npx tsx main.ts', 'main.ts', { 'main.ts': typed }],
  ['cd infra && node main.mjs', 'infra/main.mjs', { 'infra/main.mjs': untyped }],
])('runs %s and records the line in %s (case %#)', (command, file, files) => {
  const { status, stdout, stderr } = synthUnchecked(project(files), ['--app', command, '--json']);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(JSON.parse(stdout)).toMatchObject({
    directory: 'cdk.out',
    stacks: [{ name: 'web', counts: [{ known: 'apply', source: `${file}:7` }] }],
  });
});

test('an ES module has top-level await and its own URL', () => {
  const main = app('console.log(await Promise.resolve(import.meta.url));', SYNTH_CALL);
  const directory = project({ ...MODULE, 'cdk.json': CDK_JSON, 'main.ts': main });
  expect(synthUnchecked(directory)).toMatchObject({ status: 0, stderr: `file://${directory}/main.ts\n` });
});

test('a CommonJS app is the main module and has its own folder', () => {
  const directory = project({ 'infra/main.ts': app('console.log(__dirname, require.main === module);', SYNTH_CALL) });
  expect(synthUnchecked(directory, ['--app', 'infra/main.ts'])).toMatchObject({
    status: 0,
    stderr: `${directory}/infra true\n`,
  });
});

test('a CommonJS app can import() TypeScript', () => {
  const main = app("void import('./size').then(({ size }) => console.log(size));", SYNTH_CALL);
  const directory = project({ 'cdk.json': CDK_JSON, 'main.ts': main, 'size.ts': 'export const size: number = 7;' });
  expect(synthUnchecked(directory)).toMatchObject({ status: 0, stderr: '7\n' });
});

test('an app of many new files loads, and finds esbuild and its environment as they are without synth', () => {
  const names = Array.from({ length: 12 }, (_, at) => `part${at}`);
  const main = app(
    `console.log([${names.map((name) => `require('./${name}').size`).join()}].join());`,
    `const esbuild = require(${JSON.stringify(require.resolve('esbuild'))});`,
    "const { code } = esbuild.transformSync('let a: 1', { loader: 'ts' });",
    'console.log(process.env.ESBUILD_WORKER_THREADS, code, esbuild.__esModule);',
    SYNTH_CALL,
  );
  // tsx keeps what it has compiled by the file's path and text, and the path is new.
  const parts = Object.fromEntries(names.map((name, at) => [`${name}.ts`, `export const size: number = ${at};`]));
  expect(synthUnchecked(project({ 'cdk.json': CDK_JSON, 'main.ts': main, ...parts }))).toMatchObject({
    status: 0,
    stderr: '0,1,2,3,4,5,6,7,8,9,10,11\nundefined let a;\n true\n',
  });
});

test.each(['ts', 'mts'])('a .%s app gets the paths of the tsconfig.json nearest to it', (extension) => {
  const directory = project({
    'infra/tsconfig.json': '{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }',
    'infra/lib/size.ts': 'export const size: number = 7;',
    [`infra/main.${extension}`]: app("import { size } from '@lib/size';", 'console.log(size);', SYNTH_CALL),
  });
  expect(synthUnchecked(directory, ['--app', `infra/main.${extension}`])).toMatchObject({ status: 0, stderr: '7\n' });
});

test.each<[string, Files]>([
  ['no tsconfig.json', {}],
  ['standard decorators', { 'tsconfig.json': '{ "compilerOptions": { "target": "esnext" } }' }],
  [
    'experimentalDecorators',
    { 'tsconfig.json': '{ "compilerOptions": { "experimentalDecorators": true, "useDefineForClassFields": false } }' },
  ],
])('decorated classes work with %s', (_, files) => {
  const main = app(
    "import { Resource, type Token, attribute, resource } from 'stagecraft';",
    "@resource('dns_zone') class Zone extends Resource<{}> { @attribute() readonly nameServers!: Token<string[]>; }",
    "const { nameServers } = new Zone(stack, 'zone', {});",
    "count(stack, 'ns', nameServers.length, (scope) => new TerraformData(scope, 'item', { input: 1 }));",
    SYNTH_CALL,
  );
  const { stdout } = synthUnchecked(project({ ...files, 'cdk.json': CDK_JSON, 'main.ts': main }));
  expect(stdout).toContain('waits for dns_zone.zone.name_servers');
});
