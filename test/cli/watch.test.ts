import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Echoes } from '../../lib/cli/watch/echoes';
import { scratchDirectory } from '../support/engines';
import { project, SYNTH, writeFiles, type Files } from '../support/project';

const CDK_JSON = '{ "app": "main.ts" }';
const WAITING = 'Watching for changes';
/** `id` is an expression. */
const appWith = (id: string, before = '') => `import { App, Stack, TerraformData } from 'stagecraft';
import fs from 'node:fs';
${before}
const app = new App();
new TerraformData(new Stack(app, 's'), ${id});
app.synth();`;

const started: ChildProcess[] = [];
afterEach(() => started.splice(0).forEach((child) => child.kill('SIGTERM')));

function watching(files: Files, folder = '.') {
  const directory = path.join(project(files), folder);
  const child = spawn(process.execPath, [SYNTH, '--watch', '--no-check'], { cwd: directory });
  started.push(child);
  // A pipe closes only when every process that holds it has ended, the app among them.
  const closed = once(child, 'close');
  let printed = '';
  child.stdout.resume();
  child.stderr.on('data', (chunk) => (printed += chunk));
  async function until(holds: () => boolean) {
    while (!holds()) {
      if (child.killed || child.exitCode !== null) throw new Error(`The watch has ended.\n${printed}`);
      await sleep(20);
    }
  }
  const manifest = path.join(directory, 'cdk.out/manifest.json');
  const has = (id: string) =>
    fs.existsSync(manifest) && fs.readFileSync(manifest, 'utf8').includes(`terraform_data.${id}`);
  return {
    directory,
    has,
    write: (changed: Files) => writeFiles(directory, changed),
    built: (id: string) => until(() => has(id)),
    async says(text: string) {
      await until(() => printed.includes(text));
      printed = printed.slice(printed.indexOf(text) + text.length);
    },
    async interrupt() {
      child.kill('SIGINT');
      expect(await closed).toEqual([0, null]);
    },
  };
}

test('synthesizes after each edit, and keeps the last good output through a broken one', async () => {
  const watch = watching({ 'cdk.json': CDK_JSON, 'main.ts': appWith("'first'") });
  await watch.says(WAITING);
  watch.write({ 'main.ts': 'const = ;' });
  await watch.says('\nmain.ts changed.\n');
  await watch.says('main.ts:1: error');
  watch.write({ 'cdk.json': '{ "app": ' });
  await watch.says('cdk.json:1');
  fs.rmSync(path.join(watch.directory, 'main.ts'));
  watch.write({ 'cdk.json': CDK_JSON });
  await watch.says('main.ts does not exist');
  expect(watch.has('first')).toBe(true);

  watch.write({ 'main.ts': appWith("'second'") });
  await watch.built('second');
  expect(watch.has('first')).toBe(false);
  for (const id of ['renamed', 'again']) {
    watch.write({ 'main.ts.tmp': appWith(`'${id}'`) });
    fs.renameSync(path.join(watch.directory, 'main.ts.tmp'), path.join(watch.directory, 'main.ts'));
    await watch.built(id);
  }
  await watch.interrupt();
});

test.each([
  ['a file', CDK_JSON],
  ['a shell command', '{ "app": "node_modules/.bin/tsx main.ts && true" }'],
])('ends a run of %s that would never end, at an edit and at Ctrl-C', async (_, config) => {
  const spinning = appWith("'never'", "process.on('SIGINT', () => {}); fs.writeSync(2, 'spinning'); for (;;);");
  const watch = watching({ 'cdk.json': config, 'main.ts': spinning });
  await watch.says('spinning');
  watch.write({ 'main.ts': appWith("'fixed'") });
  await watch.built('fixed');
  watch.write({
    'main.ts': appWith(
      "'never'",
      "process.on('SIGINT', () => {}); setInterval(() => {}, 99); console.error('hanging');",
    ),
  });
  await watch.says('hanging');
  await watch.interrupt();
});

test('follows imports outside the project, also one that is missing or broken', async () => {
  const main = appWith('name', "import { name } from '../shared';");
  const watch = watching(
    { 'app/cdk.json': CDK_JSON, 'app/main.ts': main, 'shared/index.ts': "export * from './name';" },
    'app',
  );
  await watch.says(WAITING);
  watch.write({ '../shared/name.ts': 'export const = ;' });
  await watch.says('name.ts:1: error');
  watch.write({ '../shared/name.ts': "export const name = 'far';" });
  await watch.built('far');
  await watch.interrupt();
});

test('settles where the app writes a log, and still reads a data file again', async () => {
  const main = appWith("fs.readFileSync('name.txt', 'utf8')", "fs.appendFileSync('runs.log', 'x');");
  const watch = watching({ 'cdk.json': CDK_JSON, 'main.ts': main, 'name.txt': 'first', 'runs.log': '' });
  await watch.says('Every run seems to write to runs.log');
  await watch.built('first');
  watch.write({ 'name.txt': 'second' });
  await watch.built('second');
  await watch.interrupt();
});

test('takes for an echo only what changes in three runs in a row, or code that did not change', () => {
  const echoes = new Echoes(() => undefined);
  const judge = (file: string, runs: (number | undefined)[], { isCode = false, isEdit = true } = {}) =>
    runs.map((during, at) => echoes.isEcho({ file: isEdit ? file : `${file}${at}`, isEdit, during }, isCode));
  expect(judge('/log', [1, 1, 2, 3, 9, undefined, 10])).toEqual([false, false, false, true, true, false, false]);
  expect(judge('/data', [1, 3, 5])).toEqual([false, false, false]);
  expect(judge('/drafts/new', [1, 2, 3], { isEdit: false })).toEqual([false, false, true]);

  const code = path.join(scratchDirectory(), 'made.ts');
  const saved = ['a', 'b', 'c', 'd', 'd'].map((text, run) => {
    fs.writeFileSync(code, text);
    return judge(code, [run], { isCode: true })[0];
  });
  expect(saved).toEqual([false, false, false, false, true]);
});
