// Each shape at a tenth of its size and at the whole. The time leaves out start-up, which would flatter the ratio.
const path = require('node:path');
const { atMost, bytesIn, inTurns, ratios, run, scratch, spread } = require('./measure');
const { SHAPES } = require('./programs/shapes');

function synthesize(name, size) {
  const cwd = scratch();
  const { stdout } = run([process.execPath, require.resolve('./programs/shapes'), name, String(size)], { cwd });
  return { seconds: Number(stdout), bytes: bytesIn(path.join(cwd, 'cdk.out')) };
}

module.exports = function scaling({ turns }) {
  return Object.entries(SHAPES).map(([name, { size }]) => {
    const { tenth, whole } = inTurns(turns, {
      tenth: () => synthesize(name, size / 10),
      whole: () => synthesize(name, size),
    });
    const [time, output] = ['seconds', 'bytes'].map((part) =>
      ratios(...[whole, tenth].map((results) => results.map((result) => result[part]))),
    );
    return {
      shape: `${size} ${name}`,
      time: spread(
        whole.map(({ seconds }) => seconds),
        ' s',
      ),
      'times a tenth': spread(time),
      'output, times a tenth': spread(output),
      target: atMost(
        time.map((ratio, turn) => Math.max(ratio, output[turn])),
        12,
      ),
    };
  });
};
