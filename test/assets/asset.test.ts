import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { unzipSync } from 'fflate';
import { App, Asset, count, Fn, Module, Output, RawResource, Stack, TerraformData } from 'stagecraft';
import type { AssetProps } from 'stagecraft';
import { simulate } from 'stagecraft/testing';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { errorsOf, synthesize } from '../support/apps';
import { scratchDirectory } from '../support/engines';
import { readFiles, writeFiles } from '../support/project';

const CODE = { 'code/index.js': 'exports.a = 1;\n', 'code/lib/é.txt': 'text\n', 'code/run': '#!/bin/sh\n' };

let project: string;
const at = (name: string) => path.join(project, name);
const inOutput = (asset: Asset) => path.join(at('cdk.out/stacks/main'), asset.path);
const sha256 = (file: string) => createHash('sha256').update(fs.readFileSync(file));
const namesIn = (asset: Asset) => Object.keys(unzipSync(fs.readFileSync(inOutput(asset))));

function newProject() {
  project = process.env[PROJECT_VARIABLE] = writeFiles(scratchDirectory(), CODE);
  fs.chmodSync(at('code/run'), 0o755);
}
beforeEach(newProject);
afterEach(() => Reflect.deleteProperty(process.env, PROJECT_VARIABLE));

function synthesized(props: AssetProps, beforeSynth = () => {}) {
  const app = new App();
  const asset = new Asset(new Stack(app, 'main'), 'code', props);
  beforeSynth();
  app.synth();
  return asset;
}

describe('a zip', () => {
  test('has the hash of its bytes, and the same bytes in every release', () => {
    const asset = synthesized({ path: 'code', zip: true });
    expect(asset.hash).toBe(sha256(inOutput(asset)).digest('base64'));
    // Other bytes redeploy every user's functions. If they must change, raise ZIP_FORMAT.
    expect([asset.path, asset.hashHex]).toEqual([
      '../../assets/86a916b0bbfe360583052da61260d41387ddf094474f94d6aae76bee8b7851eb.zip',
      'a3acc616f526e59503f60c7e75b4680a0fc8cc14533630220b92f3a619755214',
    ]);
    expect(namesIn(asset)).toEqual(['index.js', 'lib/é.txt', 'run']);
  });

  test('depends on the run bit, and not on times, other permissions, empty folders or the checkout', () => {
    const first = synthesized({ path: 'code', zip: true });
    newProject();
    fs.utimesSync(at('code/index.js'), 1e9, 1e9);
    fs.chmodSync(at('code/index.js'), 0o600);
    fs.chmodSync(at('code/run'), 0o700);
    fs.mkdirSync(at('code/empty'));
    expect(synthesized({ path: at('code'), zip: true })).toMatchObject({ path: first.path, hash: first.hash });
    fs.chmodSync(at('code/run'), 0o600);
    expect(synthesized({ path: 'code', zip: true }).hash).not.toBe(first.hash);
  });

  test('holds an empty file, and one of many chunks', () => {
    const large = Buffer.from(Array.from({ length: 60_000 }, (_, n) => (n * n) % 9973).join());
    writeFiles(project, { 'data/empty': '', 'data/large': large });
    const files = unzipSync(fs.readFileSync(inOutput(synthesized({ path: 'data', zip: true }))));
    expect(files.empty).toHaveLength(0);
    expect(large.equals(files.large!)).toBe(true);
  });

  test('ignores as git does, and follows the links that stay inside', () => {
    writeFiles(project, { 'code/a.log': '', 'code/keep.log': '', 'code/B.LOG': '', 'code/tests/t': '' });
    fs.symlinkSync('lib', at('code/alias'));
    fs.symlinkSync('..', at('code/out'));
    const asset = synthesized({ path: 'code', zip: true, ignore: ['*.log', '!keep.log', 'tests/', '/out'] });
    expect(namesIn(asset)).toEqual(['B.LOG', 'alias/é.txt', 'index.js', 'keep.log', 'lib/é.txt', 'run']);
  });

  test("of the project's own folder has no state", () => {
    writeFiles(project, { 'terraform.main.tfstate': 'secret', '.stagecraft/plan': 'secret' });
    const asset = synthesized({ path: '.', zip: true, ignore: ['cdk.out'] });
    expect(namesIn(asset)).toEqual(Object.keys(CODE));
  });
});

test('an asset that cannot be read causes no warning where its path is used', () => {
  const errors = errorsOf((stack) => {
    const { path: folder } = new Asset(stack, 'site', { path: '.' });
    new RawResource(stack, 'page', 'local_file', { source: `${folder}/${Fn.timestamp()}` });
  });
  expect(errors.map(({ message }) => message)).toEqual([expect.stringMatching(/would hold the output folder/)]);
});

describe('a copy', () => {
  test('of a file keeps its name and its run bit', () => {
    const asset = synthesized({ path: 'code/run' });
    expect(path.basename(asset.path)).toBe('run');
    expect(asset.hashHex).toBe(sha256(at('code/run')).digest('hex'));
    expect(fs.statSync(inOutput(asset)).mode & 0o777).toBe(0o755);
  });

  test('of a folder has its files, and another hash once one is renamed', () => {
    const asset = synthesized({ path: 'code' });
    expect(readFiles(inOutput(asset))).toEqual(readFiles(at('code')));
    fs.renameSync(at('code/run'), at('code/start'));
    expect(synthesized({ path: 'code' }).hash).not.toBe(asset.hash);
  });
});

describe('the output folder', () => {
  test('loses stale assets, and nothing else', () => {
    const old = synthesized({ path: 'code' });
    writeFiles(inOutput(old), { 'mine.txt': 'mine' });
    const zip = synthesized({ path: 'code', zip: true });
    expect(fs.readdirSync(inOutput(old))).toEqual(['mine.txt']);
    fs.rmSync(path.join(inOutput(old), 'mine.txt'));
    fs.rmdirSync(inOutput(old));
    expect(fs.existsSync(inOutput(zip))).toBe(true);
    new App().synth();
    expect(fs.readdirSync(at('cdk.out')).filter((name) => name.startsWith('assets'))).toEqual([]);
  });

  test('gets a damaged asset back', () => {
    const asset = synthesized({ path: 'code', zip: true });
    fs.writeFileSync(inOutput(asset), Buffer.alloc(fs.statSync(inOutput(asset)).size));
    synthesized({ path: 'code', zip: true });
    expect(sha256(inOutput(asset)).digest('hex')).toBe(asset.hashHex);
  });

  test.each([true, false])('stays as it was if a file changes during synthesis (zip: %s)', (zip) => {
    synthesized({ path: 'code/run' });
    const before = readFiles(at('cdk.out'));
    const edit = () => void writeFiles(project, { 'code/run': 'other' });
    expect(() => synthesized({ path: 'code', zip }, edit)).toThrow(/asset.test.ts:\d+: error: code\/run changed while/);
    expect(readFiles(at('cdk.out'))).toEqual(before);
  });

  test("keeps another program's assets.json", () => {
    writeFiles(project, { 'cdk.out/assets.json': '{}' });
    expect(() => synthesized({ path: 'code' })).toThrow('not one that Stagecraft wrote');
    new App().synth();
    expect(fs.readFileSync(at('cdk.out/assets.json'), 'utf8')).toBe('{}');
  });
});

const link = (target: string, name: string) => () => fs.symlinkSync(target, at(name));
const nothing = () => {};

test.each<[string, () => unknown, object, RegExp, RegExp]>([
  ['a missing path', nothing, { path: 'dist' }, /needs dist, which does not exist/, /run that build/],
  ['a path through a file', nothing, { path: 'code/run/x' }, /does not exist/, /Check the path/],
  ['a link that leaves', link('../..', 'code/lib/up'), {}, /link code\/lib\/up, which leaves/, /'\/lib\/up' to ignore/],
  ['a broken link', link('gone', 'code/l'), {}, /target gone does not exist/, /Point the link/],
  ['a link to a folder above it', link('..', 'code/lib/l'), {}, /loop of links at code\/lib\/l/, /Remove the link/],
  ['a link to itself', link('l', 'code/l'), {}, /loop of links at code\/l/, /Point the link/],
  ['an empty folder', () => fs.mkdirSync(at('e/f'), { recursive: true }), { path: 'e' }, /would be empty/, /build/],
  ['a folder that is all ignored', nothing, { ignore: ['*'] }, /no file that is not ignored/, /ignore patterns/],
  ['a pipe', () => execFileSync('mkfifo', [at('code/p')]), {}, /code\/p, which is a pipe/, /'\/p' to ignore/],
  ['the output folder inside it', nothing, { path: '.' }, /would hold the output folder/, /'\/cdk.out' to ignore/],
  ['a path in the output', () => writeFiles(project, { 'cdk.out/a': '' }), { path: 'cdk.out/a' }, /deleted/, /Keep/],
  ['too large a zip', () => fs.truncateSync(at('code/run'), 2 ** 32), { zip: true }, /a zip holds at most/, /split/],
  ['a token for a path', nothing, { path: `a/${Fn.timestamp()}` }, /must be a plain string/, /Write it out/],
  ['a misspelt prop', nothing, { exclude: [] }, /"exclude" is not known/, /path, zip, ignore/],
])('%s gets the line and a fix', (_, arrange, props, message, fix) => {
  arrange();
  expect(errorsOf((stack) => new Asset(stack, 'code', { path: 'code', ...props }))).toEqual([
    {
      severity: 'error',
      source: expect.stringMatching(/asset.test.ts:\d+$/),
      message: expect.stringMatching(message),
      fix: expect.stringMatching(fix),
    },
  ]);
});

test('a simulation sees one asset in every instance of a repeat, and writes nothing', () => {
  const stack = new Stack(new App(), 'main');
  const made = count(stack, 'each', 2, (scope) => {
    const asset = new Asset(scope, 'code', { path: 'code', zip: true });
    return new TerraformData(scope, 'user', { input: asset.hash });
  });
  new Output(stack, 'hashes', { value: made.map((one) => one.output) });
  const { hash } = new Asset(stack, 'same', { path: 'code', zip: true });
  expect(simulate(stack, { echo: true }).outputs.hashes).toEqual([hash, hash]);
  expect(fs.readdirSync(project)).toEqual(['code']);
});

test('a simulated module can read an asset', () => {
  writeFiles(project, {
    'module/main.tf': `variable "zip" {}\nvariable "folder" {}
output "seen" { value = [filebase64sha256(var.zip), join(",", fileset(var.folder, "**")), file("\${var.folder}/run")] }`,
  });
  const stack = new Stack(new App(), 'main');
  const zip = new Asset(stack, 'zip', { path: 'code', zip: true });
  const inputs = { zip: zip.path, folder: new Asset(stack, 'folder', { path: 'code' }).path };
  new Output(stack, 'seen', { value: new Module(stack, 'm', { source: './module', inputs }).output('seen') });
  expect(simulate(stack, { modules: true }).outputs.seen).toEqual([zip.hash, 'index.js,lib/é.txt,run', '#!/bin/sh\n']);
});

test("what starts at the project's folder leaves an asset's path as it is", () => {
  const asset = synthesized({ path: 'code/run' });
  const { json } = synthesize((stack) => {
    new RawResource(stack, 'copy', 'local_file', {
      filename: 'copy',
      source: asset.path,
      content: Fn.file(asset.path),
    });
  });
  expect(json().resource.local_file.copy).toMatchObject({ source: asset.path, content: `\${file("${asset.path}")}` });
});
