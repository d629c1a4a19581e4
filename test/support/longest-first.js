const Sequencer = require('@jest/test-sequencer').default;

// With no timings yet, jest goes by file size. These are small and slow, and one started last leaves a core idle.
const LONGEST_FIRST = [
  /hcl[/\\]cases\.engine|examples[/\\](lifecycle|examples)\.engine/,
  /package[/\\]install\.|aws[/\\]|twins[/\\]sample\./,
  /package[/\\](testing|init)\./,
  /cli[/\\](failures|watch|check|loading)\.|examples[/\\]catalogue\.|types[/\\]types\.|docs[/\\]samples\./,
];

function rankOf({ path }) {
  const rank = LONGEST_FIRST.findIndex((pattern) => pattern.test(path));
  return rank < 0 ? LONGEST_FIRST.length : rank;
}

module.exports = class LongestFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((one, other) => rankOf(one) - rankOf(other));
  }
};
