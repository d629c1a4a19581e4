import { spawnSync } from 'node:child_process';

test('the compiler infers and rejects what the files of this folder say', () => {
  const args = [require.resolve('typescript/lib/tsc.js'), '--project', __dirname, '--pretty', 'false'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(stdout + stderr).toBe('');
  expect(status).toBe(0);
}, 120_000);
