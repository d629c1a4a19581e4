// Synthesizes chains of resources, each holding the last one's id, and prints how time and memory grow.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const SIZES = [1000, 10_000, 100_000];

function synthesize(size) {
  const { App, Stack, TerraformData } = require('stagecraft');
  const outdir = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
  const app = new App({ outdir });
  const stack = new Stack(app, 'main');
  let last = new TerraformData(stack, 'r0');
  for (let i = 1; i < size; i++) last = new TerraformData(stack, `r${i}`, { input: last.id });
  app.synth();
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  fs.rmSync(outdir, { recursive: true });
  return { 'CPU s': Math.round((userCPUTime + systemCPUTime) / 1e4) / 100, 'peak MB': Math.round(maxRSS / 1024) };
}

if (process.argv[2]) {
  console.log(JSON.stringify(synthesize(Number(process.argv[2]))));
} else {
  const run = (size) => JSON.parse(execFileSync(process.execPath, [__filename, String(size)], { encoding: 'utf8' }));
  console.table(Object.fromEntries(SIZES.map((size) => [size, run(size)])));
}
