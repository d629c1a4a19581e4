// Loaded before a CommonJS app, to install tsx, which compiles each changed file with esbuild. esbuild first starts a
// thread, which takes 80 ms, and then needs 2 ms for a file. With no thread a file takes 13 ms. So tsx gets a copy of
// esbuild that starts the thread only when more than a few files have changed. The app's own esbuild is untouched.
import Module, { createRequire } from 'node:module';
import type * as Esbuild from 'esbuild';

const THREADS_VARIABLE = 'ESBUILD_WORKER_THREADS';
const MOST_FILES_WITHOUT_THREAD = 6;
/** With no thread, esbuild's output must fit in a buffer. */
const LONGEST_FILE_WITHOUT_THREAD = 500_000;

const tsxFile = require.resolve('tsx/cjs');
const load = createRequire(tsxFile);
const esbuildFile = load.resolve('esbuild');

function quickStartingEsbuild(): typeof Esbuild {
  process.env[THREADS_VARIABLE] = '0';
  const withoutThread = load(esbuildFile) as typeof Esbuild;
  Reflect.deleteProperty(process.env, THREADS_VARIABLE);
  let files = 0;
  return {
    ...withoutThread,
    transformSync(code, options) {
      const isQuicker = ++files <= MOST_FILES_WITHOUT_THREAD && code.length <= LONGEST_FILE_WITHOUT_THREAD;
      return (isQuicker ? withoutThread : (load(esbuildFile) as typeof Esbuild)).transformSync(code, options);
    },
  };
}

if (process.env[THREADS_VARIABLE] !== undefined || load.cache[esbuildFile]) {
  load(tsxFile);
} else {
  const exports = quickStartingEsbuild();
  load.cache[esbuildFile] = Object.assign(new Module(esbuildFile), { loaded: true, exports });
  load(tsxFile);
  Reflect.deleteProperty(load.cache, esbuildFile);
}
