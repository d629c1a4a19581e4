import fs from 'node:fs';
import path from 'node:path';
import { readManifest } from '../../lib/manifest/read';
import { writeAssembly } from '../../lib/manifest/write';
import { scratchDirectory } from '../support/engines';
import { readFiles, writeFiles } from '../support/project';
import { assemblyOf } from './samples';

let out: string;
beforeEach(() => void (out = path.join(scratchDirectory(), 'deep/cdk.out')));
afterEach(() => jest.restoreAllMocks());

const write = (stacks: Record<string, string>) => writeAssembly(assemblyOf(out, stacks));

test('writes what the reader reads', () => {
  const assembly = assemblyOf(out, { a: 'één' });
  writeAssembly(assembly);
  expect(readFiles(out)).toEqual({
    'manifest.json': expect.any(String),
    'stacks/a/main.tf.json': assembly.configurations.get('a'),
  });
  expect(readManifest(out)).toEqual(assembly.manifest);
});

test('replaces only what changed, and the manifest last', () => {
  write({ a: 'één', b: 'old' });
  const rename = jest.spyOn(fs, 'renameSync');
  write({ a: 'één', b: 'new', c: '' });
  const replaced = rename.mock.calls.map(([, to]) => path.relative(out, String(to)));
  expect(replaced).toEqual(['stacks/b/main.tf.json', 'stacks/c/main.tf.json', 'manifest.json']);
});

test('leaves the output of a newer version alone', () => {
  write({ a: 'old' });
  const file = path.join(out, 'manifest.json');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"version": 1', '"version": 2'));
  const before = readFiles(out);
  expect(() => write({ a: 'new' })).toThrow(/version 2[^]*Upgrade/);
  expect(readFiles(out)).toEqual(before);
});

test('a full disk changes nothing', () => {
  write({ a: 'old', gone: '' });
  const before = readFiles(out);
  const { writeFileSync } = fs;
  jest.spyOn(fs, 'writeFileSync').mockImplementation((file, text) => {
    writeFileSync(file, text);
    if (String(file).includes('manifest')) throw Object.assign(new Error('ENOSPC'), { syscall: 'write' });
  });

  expect(() => write({ a: 'new', b: '' })).toThrow('Cannot write the output folder: ENOSPC');
  expect(readFiles(out)).toEqual(before);
  expect(fs.readdirSync(path.join(out, 'stacks'))).toEqual(['a', 'gone']);
});

test('of a stack that is gone, only the generated file is removed', () => {
  write({ kept: '', plain: '', withState: '', rewritten: '' });
  writeFiles(out, {
    'stacks/withState/terraform.tfstate': 'state',
    'stacks/rewritten/main.tf.json': '{}',
    'stacks/unlisted/main.tf.json': assemblyOf(out, { copy: '' }).configurations.get('copy')!,
  });
  write({ kept: '' });
  expect(Object.keys(readFiles(out))).toEqual([
    'manifest.json',
    'stacks/kept/main.tf.json',
    'stacks/rewritten/main.tf.json',
    'stacks/unlisted/main.tf.json',
    'stacks/withState/terraform.tfstate',
  ]);
  expect(fs.existsSync(path.join(out, 'stacks/plain'))).toBe(false);
});

test.each([
  ['manifest.json', '{ "name": "My web app", "version": 1 }'],
  ['manifest.json', '{ "version": "0.21.0", "stacks": {} }'],
  ['manifest.json', '{ "version": 1, "stacks": [{ "directory": "../elsewhere" }] }'],
  ['manifest.json', 'notes'],
  ['stacks/a/main.tf.json', '{ "//": "Written by hand", "resource": {} }'],
])('refuses to overwrite %s holding %s', (name, text) => {
  writeFiles(out, { [name]: text });
  expect(() => write({ first: '', a: '' })).toThrow(`${name}: error: Synthesis would overwrite this file`);
  expect(readFiles(out)).toEqual({ [name]: text });
});
