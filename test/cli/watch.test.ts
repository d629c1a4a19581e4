import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { project, readFiles, SYNTH, writeFiles } from '../support/project';

const appWith = (id: string) => `import { App, Stack, TerraformData } from 'stagecraft';
const app = new App();
new TerraformData(new Stack(app, 's'), '${id}');
app.synth();`;

test('synthesizes after each edit, and keeps the last good output through a broken one', async () => {
  const directory = project({ 'cdk.json': '{ "app": "main.ts" }', 'main.ts': appWith('first') });
  const child = spawn(process.execPath, [SYNTH, '--watch', '--no-check'], { cwd: directory });
  const exited = once(child, 'exit');
  let printed = '';
  child.stderr.on('data', (chunk) => (printed += chunk));
  const nextRun = async () => {
    while (!printed.includes('Watching for changes')) await once(child.stderr, 'data');
    const text = printed;
    printed = '';
    return text;
  };
  const output = () => Object.values(readFiles(`${directory}/cdk.out`)).join();
  try {
    await nextRun();
    expect(output()).toContain('terraform_data.first');

    writeFiles(directory, { 'main.ts': 'const = ;' });
    expect(await nextRun()).toMatch(/main\.ts:1: error/);
    writeFiles(directory, { 'cdk.json': '{ "app": ' });
    expect(await nextRun()).toMatch(/cdk\.json/);
    expect(output()).toContain('terraform_data.first');

    writeFiles(directory, { 'cdk.json': '{ "app": "main.ts" }', 'main.ts': appWith('second') });
    do await nextRun();
    while (!output().includes('terraform_data.second'));
    expect(output()).not.toContain('terraform_data.first');
  } finally {
    child.kill('SIGINT');
  }
  expect(await exited).toEqual([0, null]);
});
