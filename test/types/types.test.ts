import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { REPOSITORY } from '../support/project';

/** The next run checks only what an edit can have changed. */
const INCREMENTAL = [
  '--incremental',
  '--tsBuildInfoFile',
  path.join(REPOSITORY, 'node_modules/.cache/types.tsbuildinfo'),
];

test('the compiler infers and rejects what the files of this folder say', () => {
  const args = [require.resolve('typescript/lib/tsc.js'), '--project', __dirname, '--pretty', 'false', ...INCREMENTAL];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(stdout + stderr).toBe('');
  expect(status).toBe(0);
}, 120_000);
