// Compiles lib/ into dist/ unless that is up to date. Types are checked by `npm run typecheck`.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

process.chdir(path.dirname(__dirname));

const PROGRAM = 'cli/main.js';
const sources = fs.readdirSync('lib', { recursive: true }).map((name) => path.join('lib', name));
const inputs = [
  'lib',
  ...sources,
  'scripts/bundle.js',
  'scripts/bundle-types.js',
  'scripts/library-loader.js',
  'scripts/third-party.js',
  'tsconfig.json',
  'tsconfig.build.json',
  'package-lock.json',
];
const changedAt = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const builtAt = changedAt(path.join('dist', PROGRAM));

/** Into a new folder, so that dist/ never holds half a build or the output of a deleted file. */
async function build() {
  const draft = `dist-${process.pid}`;
  const types = `${draft}-types`;
  const startedAt = new Date();
  try {
    const args = [require.resolve('typescript/bin/tsc'), '-p', 'tsconfig.build.json', '--noCheck', '--outDir', types];
    // The compiler ends before V8's optimizer has repaid its cost.
    execFileSync(process.execPath, ['--no-opt', ...args], { stdio: ['ignore', 2, 2] });
    await require('./bundle')(draft, types);
    fs.chmodSync(path.join(draft, PROGRAM), 0o755);
    fs.utimesSync(path.join(draft, PROGRAM), startedAt, startedAt);
    if (fs.existsSync('dist')) fs.renameSync('dist', `${draft}-old`);
    fs.renameSync(draft, 'dist');
  } catch (thrown) {
    console.error(`The build failed: ${thrown.message}`);
    process.exitCode = 1;
  } finally {
    for (const folder of [draft, types, `${draft}-old`]) fs.rmSync(folder, { recursive: true, force: true });
  }
}

if (inputs.some((file) => changedAt(file) > builtAt)) void build();
