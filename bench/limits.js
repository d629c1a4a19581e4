// How long each program past a limit takes to be refused, start-up included.
const { atMost, run, scratch, spread } = require('./measure');
const { CASES, NAMES_THE_LIMIT } = require('./programs/limits');

function refusal(name) {
  const command = [
    process.execPath,
    '--require',
    require.resolve('./report-usage'),
    require.resolve('./programs/limits'),
  ];
  const { seconds, stdout, stderr } = run([...command, name], { cwd: scratch(), status: 1 });
  if (!/limits\.js:\d+: error: /.test(stderr) || !NAMES_THE_LIMIT.test(stderr))
    throw new Error(`"${name}" was not refused with its line and the limit:\n${stderr}`);
  return { seconds, ...JSON.parse(stdout) };
}

module.exports = function limits({ turns }) {
  return Object.keys(CASES).map((name) => {
    const results = Array.from({ length: turns }, () => refusal(name));
    const [seconds, memory] = ['seconds', 'megabytes'].map((part) => results.map((result) => result[part]));
    return { program: name, time: spread(seconds, ' s'), memory: spread(memory, ' MB'), target: atMost(seconds, 1) };
  });
};
