// Deploys a root of 1,000 resources with one late count, by `synth deploy --dir` and by hand with -target, in turns.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const [engine = 'tofu', turns = '3'] = process.argv.slice(2);
const SYNTH = path.join(__dirname, '../dist/cli/main.js');

const chain = (_, i) => `resource "terraform_data" "r${i}" { input = ${i % 10 ? `terraform_data.r${i - 1}.id` : i} }`;
const ROOT = [
  ...Array.from({ length: 1000 }, chain),
  'resource "terraform_data" "size" { input = 3 }',
  'resource "terraform_data" "late" { count = terraform_data.size.output }',
].join('\n');

function seconds(commands) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
  fs.writeFileSync(path.join(cwd, 'main.tf'), ROOT);
  const start = performance.now();
  for (const [program, ...args] of commands) execFileSync(program, args, { cwd, stdio: 'ignore' });
  const elapsed = (performance.now() - start) / 1000;
  fs.rmSync(cwd, { recursive: true });
  return elapsed;
}

const rows = Array.from({ length: Number(turns) }, () => {
  const apply = [engine, 'apply', '-auto-approve'];
  const byHand = seconds([[engine, 'init'], [...apply, '-target=terraform_data.size'], apply]);
  const ours = seconds([[process.execPath, SYNTH, 'deploy', '--dir', '.', '--engine', engine, '--auto-approve']]);
  return { 'by hand, s': +byHand.toFixed(2), 'synth, s': +ours.toFixed(2), ratio: +(ours / byHand).toFixed(2) };
});
console.table(rows);
