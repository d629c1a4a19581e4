import { toJsonSchema } from '@valibot/to-json-schema';
import Ajv from 'ajv';
import fs from 'node:fs';
import path from 'node:path';
import { App, count, Stack, TerraformData } from 'stagecraft';
import published from '../../lib/manifest/manifest.schema.json';
import { parseManifest, readManifest } from '../../lib/manifest/read';
import { manifestSchema } from '../../lib/manifest/schema';
import { scratchDirectory } from '../support/engines';
import { writeFiles } from '../support/project';
import { countOf, stackOf } from './samples';

const satisfiesPublished = new Ajv().compile(published);

test('the published schema is the one that the reader uses (else run `npm run schema`)', () => {
  expect(published).toEqual(toJsonSchema(manifestSchema));
});

test('a real manifest satisfies the published schema, and the reader drops nothing from it', () => {
  const outdir = scratchDirectory();
  const app = new App({ outdir });
  const [first, second] = [new Stack(app, 'first'), new Stack(app, 'second')];
  const { length } = new TerraformData(first, 'seed', { input: ['a'] }).output;
  count(first, 'proved', 2, (scope) => new TerraformData(scope, 'item', { input: 1 }));
  count(first, 'late', length, (scope) => new TerraformData(scope, 'item', { input: 1 }), { max: 5 });
  count(second, 'across', length, (scope) => new TerraformData(scope, 'item', { input: 1 }));
  app.synth();

  const written = JSON.parse(fs.readFileSync(path.join(outdir, 'manifest.json'), 'utf8'));
  expect(satisfiesPublished(written)).toBe(true);
  expect(readManifest(outdir)).toEqual(written);
});

test('unknown fields are tolerated', () => {
  const manifest = { version: 1, extra: 1, stacks: [{ ...stackOf('a'), extra: 2 }] };
  expect(satisfiesPublished(manifest)).toBe(true);
  expect(parseManifest(manifest, 'manifest.json')).toEqual({ version: 1, stacks: [stackOf('a')] });
});

test('a newer version is refused, whatever its shape, with what to upgrade', () => {
  expect(() => parseManifest({ version: 2, units: {} }, 'manifest.json')).toThrow(
    /version 2[^]*Upgrade the stagecraft/,
  );
});

test.each([
  ['stacks.0.stages', stackOf('a', { stages: [] })],
  ['stacks.0.directory', stackOf('a', { directory: 'stacks/..' })],
  ['stacks.0.counts.0.value', stackOf('a', { counts: [countOf('a/n', { value: -1 })] })],
])('a wrong %s is named', (field, stack) => {
  const manifest = { version: 1, stacks: [stack] };
  expect(satisfiesPublished(manifest)).toBe(false);
  expect(() => parseManifest(manifest, 'manifest.json')).toThrow(`${field}: `);
});

test.each([
  [{}, 'There is no manifest here'],
  [{ 'manifest.json': '{ "version": 1, ' }, 'Cannot read the manifest'],
  [{ 'manifest.json': 'null' }, 'not a valid Stagecraft manifest'],
])('a folder with %j is explained', (files, message) => {
  expect(() => readManifest(writeFiles(scratchDirectory(), files))).toThrow(message);
});
