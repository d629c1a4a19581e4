// Deploys a root of 1,000 resources with one late count: by `synth deploy --dir`, and by hand with -target.
const path = require('node:path');
const { REPOSITORY, atMost, inTurns, ratios, run, scratch, spread } = require('./measure');

const SYNTH = path.join(REPOSITORY, 'dist/cli/main.js');
const TARGET = '-target=terraform_data.size';

const chain = (_, i) => `resource "terraform_data" "r${i}" { input = ${i % 10 ? `terraform_data.r${i - 1}.id` : i} }`;
const ROOT = [
  ...Array.from({ length: 1000 }, chain),
  'resource "terraform_data" "size" { input = 3 }',
  'resource "terraform_data" "late" { count = terraform_data.size.output }',
].join('\n');

/** A step is a command, or a command and the exit code that it should have. */
function deployWith(...steps) {
  const cwd = scratch({ 'main.tf': ROOT });
  return steps.reduce((sum, step) => sum + run(step.command ?? step, { cwd, status: step.status }).seconds, 0);
}

module.exports = function staging({ turns, engine }) {
  const init = [engine, 'init'];
  const apply = [engine, 'apply', '-auto-approve'];
  const saved = (...flags) => [
    [engine, 'plan', '-out=saved', ...flags],
    [engine, 'apply', 'saved'],
  ];
  const failingPlan = { command: [engine, 'plan', '-out=saved'], status: 1 };
  const { ours, ...others } = inTurns(turns, {
    ours: () => deployWith([process.execPath, SYNTH, 'deploy', '--dir', '.', '--engine', engine, '--auto-approve']),
    'by hand: apply -target, apply': () => deployWith(init, [...apply, TARGET], apply),
    'by hand: the same with saved plans': () => deployWith(init, ...saved(TARGET), ...saved()),
    'floor: those after the failing plan': () => deployWith(init, failingPlan, ...saved(TARGET), ...saved()),
  });
  return Object.entries(others).map(([name, seconds]) => ({
    against: name,
    'its time': spread(seconds, ' s'),
    ours: spread(ours, ' s'),
    'times as long': spread(ratios(ours, seconds)),
    target: name.startsWith('by hand') ? atMost(ratios(ours, seconds), 1.5) : '',
  }));
};
