import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { scratchDirectory } from '../support/engines';
import { project, readFiles, run, SYNTH, writeFiles } from '../support/project';
import { app, CDK_JSON, commonJsApp, SYNTH_CALL, synthUnchecked } from './apps';

const NEGATIVE_COUNT = "count(stack, 'bad', -1, (scope) => new TerraformData(scope, 'item', { input: 1 }));";

function expectFailure({ status, stdout, stderr }: ReturnType<typeof synthUnchecked>, message: RegExp) {
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^ {2}fix: \S/m);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
}

describe.each(['main.ts', 'main.mts'])('in %s', (file) => {
  test.each([
    ['an Error', "throw new RangeError('too far');", /:5: error: The app threw RangeError: too far/],
    ['a rejected promise', "void Promise.reject(new Error('late'));", /:5: error: The app threw Error: late/],
    ['a thrown object', 'throw { code: 7 };', /: error: .* not an Error: \{ code: 7 \}/],
    ['a thrown null', 'throw null;', /: error: .* not an Error: null/],
    ['a rejected string', "void Promise.reject('nope');", /: error: .* not an Error: nope/],
    ['a duplicate id', "new Stack(app, 'web');", /:5: error: The id 'web' is already used[^]*another id/],
    ['an encoded token', 'encodeURIComponent(`a/${seed.id}`);', /:5: error: [^]*Fn\.urlencode/],
    ['a syntax error', 'const = 1;', /:5: error: Syntax error: Expected identifier/],
    ['a missing file', "import './gone';", /:5: error: Cannot find the module '(\.\/)?gone'[^]*Check the path/],
    ['a missing package', "import '@acme/gone/deep';", /:5: error: Cannot find the module[^]*npm install @acme\/gone`/],
    ['a bad count', NEGATIVE_COUNT, /:5: error: .*-1/],
    ['an exit code', 'process.exitCode = 3;', /: error: The app exited with code 3/],
    ['a kill', "process.kill(process.pid, 'SIGKILL');", /: error: The app was stopped by SIGKILL/],
  ])('%s is reported with its place, cause and fix', (_, line, message) => {
    const directory = project({ [file]: app(line, SYNTH_CALL) });
    expectFailure(synthUnchecked(directory, ['--app', file]), new RegExp(`^${file}${message.source}`));
    expect(fs.existsSync(path.join(directory, 'cdk.out'))).toBe(false);
  });
});

test.each([
  ['main.ts', app(), /^main.ts: error: The app ended without a successful call to app.synth\(\)/],
  ['main.ts', app('await 1;'), /^main.ts:5: error: Syntax error: Top-level await[^]*\.mts/],
  ['main.mts', app('await new Promise(() => {});'), /^main.mts: error: [^]*never settles/],
  ['main.mts', app("import { Nope } from 'stagecraft';", 'new Nope();'), /^main.mts:5: error: .*'Nope'/],
  ['main.js', commonJsApp('const = 1;'), /^main.js:5: error: Syntax error/],
  ['main.mjs', app('const = 1;'), /^main.mjs:5: error: Syntax error/],
])('explains a broken %s (case %#)', (file, text, message) => {
  expectFailure(synthUnchecked(project({ [file]: text }), ['--app', file]), message);
});

test.each([
  ['node main.js', NEGATIVE_COUNT, /^main.js:5: error: .*-1/],
  ['npx tsx main.js', NEGATIVE_COUNT, /^main.js:5: error: .*-1/],
  ['NODE_OPTIONS= node main.js', NEGATIVE_COUNT, /^main.js:5: error: .*-1/],
  ['node main.js', "throw new Error('boom');", /^main.js:5: error: The app threw Error: boom/],
  ['node main.js', "require('./gone');", /^main.js:5: error: Cannot find the module/],
  ['node main.js && exit 4', '', /^cdk.json:1: error: The app `.*` exited with code 4/],
  ['mian.ts', '', /^cdk.json:1: error: The app's file mian.ts does not exist/],
  ['no-such-folder/my app.ts', '', /^cdk.json:1: error: .* neither an existing source file nor a command/m],
])('explains the failure of the app `%s` (case %#)', (command, line, message) => {
  const files = { 'cdk.json': JSON.stringify({ app: command }), 'main.js': commonJsApp(line, SYNTH_CALL) };
  expectFailure(synthUnchecked(project(files)), message);
});

test('an app that throws after app.synth() leaves the last good output', () => {
  const directory = project({ 'cdk.json': CDK_JSON, 'main.ts': app(SYNTH_CALL) });
  synthUnchecked(directory);
  const good = readFiles(path.join(directory, 'cdk.out'));

  writeFiles(directory, { 'main.ts': app("new Stack(app, 'more');", SYNTH_CALL, "throw new Error('after');") });
  expectFailure(synthUnchecked(directory), /^main.ts:7: error: The app threw Error: after/);
  expect(readFiles(path.join(directory, 'cdk.out'))).toEqual(good);
});

test('an output folder that cannot be made is named', () => {
  const directory = project({ 'cdk.json': CDK_JSON, 'main.ts': app(SYNTH_CALL), taken: 'a file' });
  expectFailure(
    synthUnchecked(directory, ['--output', 'taken/out']),
    /^taken\/out: error: Cannot write the output folder/,
  );
});

test("an app's own handler keeps the error", () => {
  const main = app("process.on('uncaughtException', () => app.synth());", "throw new Error('handled');");
  expect(synthUnchecked(project({ 'cdk.json': CDK_JSON, 'main.ts': main }))).toMatchObject({ status: 0, stderr: '' });
});

test('a program that the app starts still prints its own error', () => {
  const main = commonJsApp(
    "require('child_process').spawnSync('node', ['tool.js'], { stdio: 'inherit' });",
    SYNTH_CALL,
  );
  const directory = project({ 'main.js': main, 'tool.js': "throw new Error('from the tool');" });
  const stderr = expect.stringContaining('Error: from the tool');
  expect(synthUnchecked(directory, ['--app', 'node main.js'])).toMatchObject({ status: 0, stderr });
});

test('a message cannot drive the terminal', () => {
  const directory = project({ 'cdk.json': CDK_JSON, 'main.ts': app("throw new Error('\\x1b[2Jgone');") });
  expect(synthUnchecked(directory).stderr).toContain('Error: \\u001b[2Jgone');
});

test('STAGECRAFT_DEBUG adds the stack', () => {
  const main = app("function inner() { throw new Error('boom'); }", 'inner();');
  const { stderr } = synthUnchecked(project({ 'cdk.json': CDK_JSON, 'main.ts': main }), [], { STAGECRAFT_DEBUG: '1' });
  expect(stderr).toMatch(/at inner .*main.ts:5[^]*main.ts:6/);
});

test('--json reports a failure as one document', () => {
  const directory = project({ 'cdk.json': CDK_JSON, 'main.ts': app("console.log('noise');", 'throw new Error();') });
  const { status, stdout } = synthUnchecked(directory, ['--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    errors: [{ source: 'main.ts:6', fix: expect.any(String) }],
    warnings: [],
  });
});

test('stopping synth stops the app and leaves nothing behind', async () => {
  const main = app(SYNTH_CALL, 'console.log(`${process.pid}`);', 'setInterval(() => {}, 1000);');
  const [cwd, temporary] = [project({ 'cdk.json': CDK_JSON, 'main.ts': main }), scratchDirectory()];
  const child = spawn(process.execPath, [SYNTH], { cwd, env: { ...process.env, TMPDIR: temporary } });
  const [appPid] = await once(child.stderr, 'data');

  child.kill('SIGTERM');

  expect(await once(child, 'exit')).toEqual([1, null]);
  expect(() => process.kill(Number(appPid), 0)).toThrow('ESRCH');
  expect(fs.readdirSync(temporary).filter((name) => name.startsWith('stagecraft'))).toEqual([]);
  expect(fs.existsSync(path.join(cwd, 'cdk.out'))).toBe(false);
});

describe('run directly with node', () => {
  const runDirectly = (line: string) => run(project({ 'main.js': commonJsApp(line, SYNTH_CALL) }), 'node', ['main.js']);

  test('bad input has no stack trace', () => {
    expectFailure(runDirectly(NEGATIVE_COUNT), /^main.js:5: error: .*-1/);
  });

  test('any other error is left to Node', () => {
    expect(runDirectly("throw new Error('boom');").stderr).toMatch(/Error: boom\n\s+at /);
  });
});
