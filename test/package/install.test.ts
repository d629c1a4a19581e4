import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { app, commonJsApp, LATE_COUNT, SYNTH_CALL } from '../cli/apps';
import { isFullRun, scratchDirectory } from '../support/engines';
import { REPOSITORY, run, writeFiles } from '../support/project';

const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund'];

function mustRun(directory: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = run(directory, command, args);
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} exited ${status}\n${stderr}${stdout}`);
  return stdout;
}

/** The working tree as a repository of its own, with nothing installed or built. */
function freshClone() {
  const clone = scratchDirectory();
  const names = mustRun(REPOSITORY, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const name of names.filter((listed) => listed && fs.existsSync(path.join(REPOSITORY, listed)))) {
    fs.cpSync(path.join(REPOSITORY, name), path.join(clone, name));
  }
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  mustRun(clone, 'git', 'init');
  mustRun(clone, 'git', 'add', '.');
  mustRun(clone, 'git', ...author, 'commit', '--message', 'Copy');
  return clone;
}

let clone: string;
let started: string;
beforeAll(() => {
  clone = freshClone();
  started = mustRun(clone, 'npm', 'start');
});

test('in a fresh clone, npm start prints the stages and changes no tracked file', () => {
  expect(started).toContain('Stage 2');
  expect(mustRun(clone, 'git', 'status', '--porcelain')).toBe('');
});

test('after that, npx synth works in the clone', () => {
  expect(mustRun(clone, 'npx', '--offline', '--cache', scratchDirectory(), 'synth')).toContain('Stage 2');
});

const SOURCES: [string, () => string][] = [
  ['npm pack', () => path.join(clone, mustRun(clone, 'npm', 'pack', '--silent').trim())],
  ['a git URL', () => `git+${pathToFileURL(clone)}`],
];

// For a git URL, npm installs every development tool and builds once more, as `npm start` has just done.
describe.each(SOURCES.slice(0, isFullRun ? undefined : 1))('installed from %s', (_, specifier) => {
  let user: string;
  beforeAll(() => {
    user = writeFiles(scratchDirectory(), {
      'package.json': '{ "private": true }',
      'commonjs/main.ts': app(LATE_COUNT, SYNTH_CALL),
      'commonjs/main.js': commonJsApp(LATE_COUNT, SYNTH_CALL),
      'module/package.json': '{ "type": "module" }',
      'module/main.ts': app(LATE_COUNT, SYNTH_CALL),
      'module/main.js': app(LATE_COUNT, SYNTH_CALL),
    });
    mustRun(user, 'npm', ...INSTALL, specifier());
  });

  test.each(['commonjs/main.ts', 'commonjs/main.js', 'module/main.ts', 'module/main.js', 'node module/main.js'])(
    'npx synth runs %s',
    (command) => {
      writeFiles(user, { 'cdk.json': JSON.stringify({ app: command }) });
      const [stack] = JSON.parse(mustRun(user, 'npx', '--offline', 'synth', '--json')).stacks;
      expect(stack.counts).toMatchObject([{ known: 'apply', source: `${command.replace('node ', '')}:5` }]);
    },
  );

  test('its declarations pass strict tsc', () => {
    const tsc = path.join(REPOSITORY, 'node_modules/typescript/bin/tsc');
    // It leaves out only the compiler's own lib.*.d.ts.
    const flags = ['--noEmit', '--strict', '--skipDefaultLibCheck', '--module', 'node20'];
    const args = [tsc, ...flags, 'commonjs/main.ts', 'module/main.ts'];
    expect(run(user, 'node', args)).toMatchObject({ status: 0, stdout: '' });
  });

  test('it lists the bundled packages with their licences, in a form that npm reads', () => {
    const dist = path.join(user, 'node_modules/stagecraft/dist');
    const sbom = ['sbom', '--prefix', path.join(dist, 'bundled'), '--package-lock-only', '--sbom-format', 'cyclonedx'];
    const components: { name: string; version: string }[] = JSON.parse(mustRun(user, 'npm', ...sbom)).components;
    expect(components.map(({ name }) => name)).toEqual(expect.arrayContaining(['commander', 'lodash', 'prettier']));
    const licences = fs.readFileSync(path.join(dist, 'THIRD-PARTY-LICENSES'), 'utf8');
    for (const { name, version } of components) expect(licences).toContain(`${name} ${version} (`);
  });

  test('it holds the schema of the manifest', () => {
    const title = mustRun(user, 'node', '--print', "require('stagecraft/manifest.schema.json').title");
    expect(title).toBe('Stagecraft manifest\n');
  });
});
