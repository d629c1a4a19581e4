const Sequencer = require('@jest/test-sequencer').default;

// With no timings yet, jest goes by file size. These are small and take minutes, and one started last leaves a core idle.
const LONG = /hcl[/\\]cases\.engine|examples[/\\](lifecycle|examples)\.engine/;

module.exports = class LongestFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((one, other) => LONG.test(other.path) - LONG.test(one.path));
  }
};
