import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { unzipSync } from 'fflate';
import { synth } from '../support/project';
import { copyOf } from './support';

test("synth gives the function a zip of its handler, as seen from the engine's folder, and that zip's hash", () => {
  const folder = copyOf({ folder: 'lambda' });
  expect(synth(folder, ['--no-check'])).toMatchObject({ status: 0, stderr: '' });
  const root = path.join(folder, 'cdk.out/stacks/greeter');
  const { resource } = JSON.parse(fs.readFileSync(path.join(root, 'main.tf.json'), 'utf8'));
  const { filename, source_code_hash: hash } = resource.aws_lambda_function.function;
  const zip = fs.readFileSync(path.join(root, filename));
  expect(Object.keys(unzipSync(zip))).toEqual(['index.mjs']);
  expect(hash).toBe(createHash('sha256').update(zip).digest('base64'));
});
