import fs from 'node:fs';
import path from 'node:path';
import { project, run, SYNTH } from '../support/project';
import { app, CDK_JSON, SYNTH_CALL, synthUnchecked } from './apps';

const printsContext = (props: object) => `const { App, Stack } = require('stagecraft');
const app = new App(${JSON.stringify(props)});
new Stack(app, 'web');
console.log(JSON.stringify(['a', 'b', 'c', 'd'].map((key) => app.node.tryGetContext(key))));
app.synth();`;

test('context: -c beats CDK_CONTEXT_JSON, which beats cdk.json, which beats the App', () => {
  const directory = project({
    'cdk.json': JSON.stringify({ app: 'main.js', context: { b: { deep: [1] }, c: 'file', d: 'file' } }),
    'main.js': printsContext({ context: { a: 'props', b: 'props', c: 'props', d: 'props' } }),
  });
  const { stderr } = synthUnchecked(directory, ['-c', 'd=first', '-c', 'd=x=y'], { CDK_CONTEXT_JSON: '{"c":3,"d":4}' });
  expect(JSON.parse(stderr)).toEqual(['props', { deep: [1] }, 3, 'x=y']);
});

test.each([
  ['flag', { flag: 'flag', props: 'props', env: 'env', file: 'file' }],
  ['props', { props: 'props', env: 'env', file: 'file' }],
  ['env', { env: 'env', file: 'file' }],
  ['file', { file: 'file' }],
  ['cdk.out', {}],
])('the output folder is %s, given %j', (expected, { flag, props, env, file }: Record<string, string>) => {
  const directory = project({
    'cdk.json': JSON.stringify({ app: 'main.js', output: file }),
    'main.js': printsContext({ outdir: props }),
  });
  synthUnchecked(directory, flag ? ['--output', flag] : [], { CDK_OUTDIR: env });
  expect(fs.readdirSync(directory).sort()).toEqual(['cdk.json', 'main.js', 'node_modules', expected].sort());
});

test('a direct run reads the environment and writes the folder itself', () => {
  const directory = project({ 'main.js': printsContext({}) });
  const { stdout } = run(directory, 'node', ['main.js'], { CDK_OUTDIR: 'built', CDK_CONTEXT_JSON: '{"a":1}' });
  expect(JSON.parse(stdout)).toEqual([1, null, null, null]);
  expect(fs.readdirSync(path.join(directory, 'built')).sort()).toEqual(['manifest.json', 'stacks']);
});

test.each(['{a:1}', '[1]'])('CDK_CONTEXT_JSON=%s is refused', (text) => {
  const result = synthUnchecked(project({ 'main.js': printsContext({}) }), ['--app', 'main.js'], {
    CDK_CONTEXT_JSON: text,
  });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/^error: .* CDK_CONTEXT_JSON is not/) });
});

describe('cdk.json', () => {
  const text = '{\n  "app": "main.js",\n  "context": { "a": "café" }\n}\n';
  const withConfig = (content: string | Buffer) =>
    synthUnchecked(project({ 'cdk.json': content, 'main.js': printsContext({}) }));

  test.each([
    ['a BOM and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16 LE', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['comments and a trailing comma', `// ours\n${text.replace('" }', '" }, /* end */')}`],
    ["another tool's keys", text.replace('{', '{ "watch": {}, "language": "typescript",')],
  ])('is read with %s', (_, content) => {
    expect(withConfig(content)).toMatchObject({ status: 0, stderr: '["café",null,null,null]\n' });
  });

  test.each([
    ['a missing comma', text.replace(',', ''), /^cdk.json:3: error: .*comma expected/],
    ['single quotes', text.replace('"main.js"', "'main.js'"), /^cdk.json:2: error: [^]*double quotes/],
    ['a Windows path', text.replace('main.js', 'src\\main.js'), /^cdk.json:2: error: [^]*backslash/],
    ['Latin-1', Buffer.from(text, 'latin1'), /^cdk.json:3: error: .*not valid UTF-8/],
    ['nothing', '', /^cdk.json:1: error: The file is empty/],
    ['a list', '[]', /^cdk.json:1: error: The file must hold an object/],
    ['two wrong values', '{"app": 1,\n"output": ""}', /^cdk.json:1: error: "app" must[^]*cdk.json:2: error: "output"/],
    ['a key given twice', '{"app": "a.ts",\n"app": "b.ts"}', /^cdk.json:2: error: "app" is given twice/],
    ['a misspelt app', '{"App": "main.js"}', /^cdk.json:1: warning: [^]*mean "app"[^]*error: There is no "app"/],
  ])('is refused with %s', (_, content, message) => {
    expect(withConfig(content)).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
  });

  test('a misspelt optional key is a warning', () => {
    const stderr = expect.stringMatching(/cdk.json:3: warning: "contxet" [^]*Did you mean "context"/);
    expect(withConfig(text.replace('context', 'contxet'))).toMatchObject({ status: 0, stderr });
  });

  test("CDKTF's name for a key is a warning", () => {
    const stderr = expect.stringMatching(/warning: "terraformProviders" [^]*Did you mean "providers"/);
    expect(withConfig('{ "app": "main.js", "terraformProviders": [] }')).toMatchObject({ status: 0, stderr });
  });

  test('when missing, the message offers --app and --dir', () => {
    const stderr = expect.stringMatching(/^error: There is no cdk.json in [^]*--app[^]*--dir/);
    expect(synthUnchecked(project({}))).toEqual({ status: 1, stdout: '', stderr });
  });
});

describe('usage', () => {
  test.each([
    [['--jsn'], "unknown option '--jsn'"],
    [['frobnicate'], "unknown command 'frobnicate'"],
    [['-c', 'env'], 'key=value'],
    [['--output', ''], 'must not be empty'],
    [['--app'], 'argument missing'],
  ])('%j exits 2', (args, message) => {
    expect(synthUnchecked(project({}), args)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  test('wrong usage with --json is still one document', () => {
    const { status, stdout } = synthUnchecked(project({}), ['-c', 'env', '--json']);
    expect([status, JSON.parse(stdout).errors.length]).toEqual([2, 1]);
  });

  test.each([
    ['--help', /^Usage: synth[^]*--app[^]*--output[^]*--context[^]*--json/],
    ['--version', /^\d+\.\d+\.\d+\n$/],
  ])('%s needs no project', (flag, expected) => {
    expect(synthUnchecked(project({}), [flag])).toEqual({
      status: 0,
      stdout: expect.stringMatching(expected),
      stderr: '',
    });
  });

  test('a reader that stops early is no failure', () => {
    const many = 'for (let i = 0; i < 9000; i++) new TerraformData(stack, `item${i}`, { input: i });';
    const directory = project({ 'cdk.json': CDK_JSON, 'main.ts': app(many, SYNTH_CALL) });
    const result = run(directory, 'bash', ['-o', 'pipefail', '-c', 'node "$0" --json | head -1', SYNTH]);
    expect(result).toEqual({ status: 0, stdout: '{\n', stderr: '' });
  });
});
