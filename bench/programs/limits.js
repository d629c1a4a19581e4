// Programs past a limit. Each must be refused, with its line and the limit. Usage: limits.js <name>
const { App, count, Fn, forEach, Output, Stack, TerraformData, token, Variable } = require('stagecraft');
const { simulate } = require('stagecraft/testing');

const item = (scope, input = 1) => new TerraformData(scope, 'item', { input });
const numbers = (length) => Array.from({ length }, (_, i) => i);
const repeated = (times, first, step) => numbers(times).reduce((value) => step(value), first);
const nest = (scope, levels, n) => (levels ? count(scope, 'c', n, (inner) => nest(inner, levels - 1, n)) : item(scope));

/** Loops inside one another. `nextOf` gives each one's collection from the item of the loop around it. */
function loopNest(stack, levels, nextOf) {
  const list = token(numbers(1000));
  const inner = (left, previous, sum) =>
    left ? nextOf(list, previous).some((next) => inner(left - 1, next, sum.plus(next))) : sum.lessThan(0);
  count(stack, 'c', list.filter((first) => inner(levels - 1, first, first)).length, (scope) => item(scope));
}

const endless = () =>
  Object.defineProperties({}, { a: { get: endless, enumerable: true }, b: { get: endless, enumerable: true } });

function cyclic() {
  const value = {};
  value.self = value;
  return value;
}

function shownGiven(stack, value) {
  const { output } = item(stack);
  new Output(stack, 'shown', { value: output });
  return [[output, value]];
}

/** Each builds on a stack, and may return what a simulation is given. */
const CASES = {
  'a count of a billion': (stack) => void count(stack, 'c', 1e9, (scope) => item(scope)),
  'three nested counts of 1,000': (stack) => void nest(stack, 3, 1000),
  'thirty nested counts of 2': (stack) => void nest(stack, 30, 2),
  'repeats nested without end': (stack) => void nest(stack, Infinity, 1),
  'a setproduct of a billion': (stack) => {
    const all = Fn.setproduct(numbers(1000), numbers(1000), numbers(1000));
    forEach(stack, 'f', all, (scope) => item(scope), { key: (one) => one.join('-') });
  },
  'three nested maps of 1,000': (stack) => {
    const list = token(numbers(1000));
    const all = list.flatMap((a) => list.flatMap((b) => list.map((c) => a.plus(b).plus(c))));
    count(stack, 'c', all.distinct().length, (scope) => item(scope));
  },
  'three nested filters of 1,000': (stack) => {
    const list = token(numbers(1000));
    const none = list.filter((a) => list.some((b) => list.some((c) => a.plus(b).plus(c).lessThan(0))));
    count(stack, 'c', none.length, (scope) => item(scope));
  },
  'three nested loops over the rest of a list': (stack) => loopNest(stack, 3, (list, item) => list.slice(item)),
  'three nested loops over a filtered list': (stack) =>
    loopNest(stack, 3, (list, item) => list.filter((other) => other.greaterThan(item))),
  'three nested loops over a growing range': (stack) => loopNest(stack, 3, (_, item) => Fn.range(item)),
  'six nested loops over the rest of a list': (stack) => loopNest(stack, 6, (list, item) => list.slice(item)),
  'a known list doubled 40 times': (stack) => {
    const list = repeated(40, token([1]), (x) => x.concat(x));
    count(stack, 'c', list.length, (scope) => item(scope));
  },
  'a known string doubled 40 times': (stack) => {
    const text = repeated(40, token('a'), (x) => token(`${x}${x}`));
    count(stack, 'c', text.length, (scope) => item(scope));
  },
  'an object that contains itself': (stack) => void item(stack, cyclic()),
  'a value 100,000 levels deep': (stack) =>
    void item(
      stack,
      repeated(100_000, 1, (x) => [x]),
    ),
  'an array of a billion': (stack) => void item(stack, new Array(1e9)),
  'getters without end': (stack) => void item(stack, endless()),
  'a default that contains itself': (stack) => void new Variable(stack, 'v', { type: 'any', default: cyclic() }),
  'a default doubled 40 times': (stack) =>
    void new Variable(stack, 'v', { type: 'any', default: repeated(40, 1, (x) => [x, x]) }),
  'simulating with a value that contains itself': (stack) => shownGiven(stack, cyclic()),
  'simulating with an array of a billion': (stack) => shownGiven(stack, new Array(1e9)),
  'simulating with a value doubled 40 times': (stack) =>
    shownGiven(
      stack,
      repeated(40, 1, (x) => [x, x]),
    ),
  'simulating a count of a billion': (stack) => {
    const { output } = item(stack);
    count(stack, 'c', output, (scope) => item(scope));
    return [[output, 1e9]];
  },
  'simulating three nested counts of 1,000': (stack) => {
    const { output } = item(stack);
    nest(stack, 3, output);
    return [[output, 1000]];
  },
  'simulating a setproduct of a billion': (stack) => {
    const { output } = item(stack);
    new Output(stack, 'all', { value: Fn.setproduct(output, output, output) });
    return [[output, numbers(1000)]];
  },
  'simulating a list doubled 40 times': (stack) => {
    const { output } = item(stack);
    new Output(stack, 'all', { value: repeated(40, output, (x) => token([x, x])) });
    return [[output, 1]];
  },
};

const NAMES_THE_LIMIT = /(more|longer) than (the limit of )?(32|256|100,000|(1|10|16),000,000)\b|contains itself/;

if (require.main === module) {
  const app = new App();
  const stack = new Stack(app, 'main');
  const given = CASES[process.argv[2]](stack);
  if (given) simulate(stack, { given });
  else app.synth();
}

module.exports = { CASES, NAMES_THE_LIMIT };
