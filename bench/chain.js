// A chain of resources, each holding the last one's id, from plain JavaScript. It counts the whole process.
const path = require('node:path');
const { peer } = require('./installs');
const { atLeast, atMost, inTurns, ratios, run, scratch, spread } = require('./measure');

const TARGETS = [
  { size: 10_000, lessCpu: 6 },
  { size: 100_000, lessCpu: 12, megabytes: 250 },
];

function usageOf(program, size) {
  const command = [process.execPath, '--require', require.resolve('./report-usage'), program, String(size)];
  return JSON.parse(run(command, { cwd: scratch() }).stdout);
}

module.exports = function chain({ turns }) {
  const programs = Object.entries({
    cdktn: path.join(peer('libraries'), 'chain-cdktn.js'),
    'terraform-generator': path.join(peer('libraries'), 'chain-generator.js'),
    stagecraft: require.resolve('./programs/chain'),
    floor: require.resolve('./programs/chain-floor'),
  });
  return TARGETS.flatMap(({ size, lessCpu, megabytes }) => {
    const contenders = programs.map(([name, program]) => [name, () => usageOf(program, size)]);
    const results = inTurns(turns, Object.fromEntries(contenders));
    return programs.map(([name]) => {
      const cpuOf = (contender) => results[contender].map(({ cpu }) => cpu);
      const less = ratios(cpuOf('cdktn'), cpuOf(name));
      const memory = results[name].map((usage) => usage.megabytes);
      const targets = [atLeast(less, lessCpu), ...(megabytes ? [`MB ${atMost(memory, megabytes)}`] : [])];
      return {
        resources: size,
        by: name,
        CPU: spread(cpuOf(name), ' s'),
        memory: spread(memory, ' MB'),
        'times less CPU': spread(less),
        target: name === 'stagecraft' ? targets.join('; ') : '',
      };
    });
  });
};
