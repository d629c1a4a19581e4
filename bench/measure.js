// What the benchmarks share: running a command, taking turns, and stating a figure with its spread.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const REPOSITORY = path.dirname(__dirname);

/** The same for every contender. Extra certificates add 70 ms to each start of node, and the rest phone home. */
const ENVIRONMENT = {
  ...process.env,
  NODE_EXTRA_CA_CERTS: undefined,
  CHECKPOINT_DISABLE: '1',
  DISABLE_VERSION_CHECK: '1',
};

let scratchRoot;

/** A new folder that holds `files`, and is removed when the benchmark ends. */
function scratch(files = {}) {
  if (!scratchRoot) {
    scratchRoot = fs.mkdtempSync(path.join(os.tmpdir(), 'stagecraft-bench-'));
    process.on('exit', () => fs.rmSync(scratchRoot, { recursive: true, force: true }));
  }
  const folder = fs.mkdtempSync(path.join(scratchRoot, 'run-'));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

/** Throws on any other exit code than `status`, so that a failure is never timed as a result. */
function run([program, ...args], { cwd, status = 0, env = ENVIRONMENT } = {}) {
  const start = performance.now();
  const ended = spawnSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 });
  const seconds = (performance.now() - start) / 1000;
  if (ended.status === status) return { seconds, stdout: ended.stdout, stderr: ended.stderr };
  throw new Error(`${[program, ...args].join(' ')} failed: ${ended.error?.message ?? ended.stderr + ended.stdout}`);
}

function bytesIn(folder, sizeOf = (stats) => (stats.isFile() ? stats.size : 0)) {
  const stats = fs.readdirSync(folder, { recursive: true }).map((name) => fs.lstatSync(path.join(folder, name)));
  // A file with two names is stored once.
  const sizes = new Map(stats.filter((one) => !one.isSymbolicLink()).map((one) => [one.ino, sizeOf(one)]));
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

/** Each contender once in each turn, starting with another each time, so that a slow minute slows them all. */
function inTurns(turns, contenders) {
  const names = Object.keys(contenders);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let turn = 0; turn < turns; turn++) {
    for (const at of names.keys()) {
      const name = names[(turn + at) % names.length];
      results[name].push(contenders[name]());
    }
  }
  return results;
}

function median(numbers) {
  const sorted = numbers.toSorted((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const rounded = (number) => String(Number(number.toPrecision(3)));

/** The median, then the least and the most. */
function spread(numbers, unit = '') {
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)].map(rounded);
  return `${rounded(median(numbers))}${unit}${least === most ? '' : ` (${least} to ${most})`}`;
}

/** Turn by turn. */
const ratios = (over, under) => over.map((number, turn) => number / under[turn]);

const atLeast = (numbers, target) => `at least ${target}: ${median(numbers) >= target ? 'met' : 'MISSED'}`;
const atMost = (numbers, target) => `at most ${target}: ${median(numbers) <= target ? 'met' : 'MISSED'}`;

module.exports = { REPOSITORY, atLeast, atMost, bytesIn, inTurns, median, ratios, run, scratch, spread };
