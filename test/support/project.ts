import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratchDirectory } from './engines';

export const REPOSITORY = path.resolve(__dirname, '../..');
/** The built program. `npm test` builds it; before a bare `npx jest`, run `npm run build`. */
export const SYNTH = path.join(REPOSITORY, 'dist/cli/main.js');

export type Files = Record<string, string | Buffer>;

export function writeFiles(directory: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), content);
  }
  return directory;
}

/** The text of every file below a folder, by relative path. */
export function readFiles(directory: string) {
  const names = fs.readdirSync(directory, { recursive: true, encoding: 'utf8' }).sort();
  const files = names.filter((name) => fs.statSync(path.join(directory, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(directory, name), 'utf8')]));
}

/** A user's project in a scratch folder, with the built package linked into it. */
export function project(files: Files) {
  const directory = writeFiles(scratchDirectory(), files);
  fs.mkdirSync(path.join(directory, 'node_modules/.bin'), { recursive: true });
  fs.symlinkSync(REPOSITORY, path.join(directory, 'node_modules/stagecraft'), 'junction');
  fs.symlinkSync(path.join(REPOSITORY, 'node_modules/.bin/tsx'), path.join(directory, 'node_modules/.bin/tsx'));
  return directory;
}

export function run(directory: string, command: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  // Only npm reaches the network.
  const certificates = command === 'npm' && { NODE_EXTRA_CA_CERTS: process.env.STAGECRAFT_TEST_CA_CERTS };
  const options = {
    cwd: directory,
    env: { ...process.env, ...certificates, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  } as const;
  const { status, stdout, stderr } = spawnSync(command, args, options);
  return { status, stdout, stderr };
}

export function synth(directory: string, args: string[] = [], env: NodeJS.ProcessEnv = {}) {
  return run(directory, process.execPath, [SYNTH, ...args], env);
}
