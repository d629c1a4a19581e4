import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import attempt from 'lodash/attempt';
import { project, readFiles, synth, SYNTH, writeFiles } from '../support/project';

const filesFor = (props: object, folder = '.') => ({
  [`${folder}/cdk.json`]: '{ "app": "app.js" }',
  [`${folder}/app.js`]: `const { App, Asset, Stack, TerraformData } = require('stagecraft');
const app = new App();
const stack = new Stack(app, 'main');
new TerraformData(stack, 'user', { input: new Asset(stack, 'code', ${JSON.stringify(props)}).path });
app.synth();`,
});

test('a zip is the same in another time zone and in another output folder', () => {
  const directory = project({ ...filesFor({ path: 'code', zip: true }), 'code/a': 'a' });
  const [west, east] = ['America/Los_Angeles', 'Pacific/Kiritimati'].map((TZ) => {
    expect(synth(directory, ['--no-check', '--output', TZ], { TZ }).status).toBe(0);
    return readFiles(path.join(directory, TZ));
  });
  expect(east).toEqual(west);
});

test('a synthesized folder gets its run bits back, and is refused if an asset is missing', () => {
  const directory = project({ ...filesFor({ path: 'run' }), run: 'a' });
  fs.chmodSync(path.join(directory, 'run'), 0o755);
  expect(synth(directory, ['explain', '--no-check']).status).toBe(0);
  const [id] = fs.readdirSync(path.join(directory, 'cdk.out/assets'));
  const copy = path.join(directory, 'cdk.out/assets', id!, 'run');
  fs.chmodSync(copy, 0o644);
  expect(synth(directory, ['--app', 'cdk.out']).status).toBe(0);
  expect(fs.statSync(copy).mode & 0o777).toBe(0o755);
  fs.rmSync(copy);
  expect(synth(directory, ['--app', 'cdk.out'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('This file of the asset "main/code" is missing'),
  });
});

test('--watch runs again when an asset outside the project is edited, or built anew', async () => {
  const top = project({ ...filesFor({ path: '../code' }, 'infra'), 'code/node_modules/a': 'first' });
  const child = spawn(process.execPath, [SYNTH, '--watch', '--no-check'], { cwd: path.join(top, 'infra') });
  const closed = once(child, 'close');
  let printed = '';
  child.stdout.resume();
  child.stderr.on('data', (chunk) => (printed += chunk));
  async function copies(text: string) {
    const output = () => Object.values(readFiles(path.join(top, 'infra/cdk.out/assets')));
    // Another run may be replacing the files at this moment.
    const isDone = () => printed.endsWith('Press Ctrl-C to stop.\n') && [attempt(output)].flat().includes(text);
    for (const deadline = Date.now() + 60_000; !isDone() && Date.now() < deadline;) await sleep(20);
    expect(output()).toEqual([text]);
    printed = '';
  }
  try {
    await copies('first');
    writeFiles(top, { 'code/node_modules/a': 'second' });
    await copies('second');
    fs.rmSync(path.join(top, 'code'), { recursive: true });
    while (!printed.includes('does not exist') && child.exitCode === null) await sleep(20);
    writeFiles(top, { 'code/b': 'third' });
    await copies('third');
  } finally {
    child.kill('SIGINT');
  }
  expect(await closed).toEqual([0, null]);
});
