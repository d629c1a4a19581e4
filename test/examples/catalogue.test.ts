import fs from 'node:fs';
import path from 'node:path';
import type { Manifest } from 'stagecraft';
import { check } from 'stagecraft/testing';
import { scratchDirectory } from '../support/engines';
import { REPOSITORY, synth } from '../support/project';
import { EXAMPLES } from './catalogue';
import { copyOf, EXAMPLES_FOLDER, synthesizeExample, titled } from './support';

// The AWS example has its tests in test/aws, the Lambda needs AWS to deploy, and the HCL module is no app.
const folders = fs
  .readdirSync(EXAMPLES_FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !['aws', 'hcl-module', 'lambda'].includes(entry.name))
  .map((entry) => entry.name)
  .sort();
const defaults = EXAMPLES.filter((example) => !example.variant);

const readManifest = (outdir: string): Manifest =>
  JSON.parse(fs.readFileSync(path.join(outdir, 'manifest.json'), 'utf8'));
const stagesOf = ({ stacks }: Manifest) => stacks.map(({ name, stages }) => ({ name, stages }));

test('the catalogue has every example folder', () => {
  expect(defaults.map((example) => example.folder).sort()).toEqual(folders);
});

test('the docs link to every example folder', () => {
  const page = fs.readFileSync(path.join(REPOSITORY, 'docs/examples.md'), 'utf8');
  const linked = [...page.matchAll(/\(\.\.\/examples\/([\w-]+)\/stack\.ts\)/g)].map((match) => match[1]);
  expect([...new Set(linked)].sort()).toEqual([...folders, 'lambda'].sort());
});

test.each(titled(EXAMPLES))('%s has the listed stages and counts', (_title, example) => {
  const { stacks } = synthesizeExample(example).manifest;
  const found = stacks.map(({ name, stages, counts }) => [
    name,
    stages.length,
    Object.fromEntries(counts.map((count) => [count.path.slice(name.length + 1), count.known])),
  ]);
  expect(found).toEqual(Object.entries(example.stacks).map(([name, { stages, counts }]) => [name, stages, counts]));
});

test.each(titled(defaults))('synth in the folder %s builds the listed program, with no warning', (_title, example) => {
  const folder = copyOf(example);
  expect(synth(folder, ['--no-check'])).toMatchObject({ status: 0, stderr: '' });
  expect(stagesOf(readManifest(path.join(folder, 'cdk.out')))).toEqual(stagesOf(synthesizeExample(example).manifest));
});

// One compiler for all the folders, where `synth` would start one in each.
test('every folder passes the check that synth makes, against the built package', () => {
  const apps = [...defaults, { folder: 'lambda' }].map((example) => path.join(copyOf(example), 'main.ts'));
  expect(check(apps, { directory: scratchDirectory(), cache: false })).toEqual([]);
});

test("the repository's cdk.json shows a proved count beside a late one", () => {
  const outdir = path.join(scratchDirectory(), 'cdk.out');
  expect(synth(REPOSITORY, ['--output', outdir])).toMatchObject({ status: 0 });
  expect(readManifest(outdir).stacks[0]!.counts).toMatchObject([{ known: 'synth', value: 2 }, { known: 'apply' }]);
});
