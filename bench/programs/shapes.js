// Programs on which a synthesizer can go quadratic or worse. Usage: shapes.js <name> <size>
const { App, Construct, count, Output, Stack, TerraformData, token, Variable } = require('stagecraft');

const item = (scope, input = 1) => new TerraformData(scope, 'item', { input });
const late = (stack) => new TerraformData(stack, 'first', { input: 'a,b' }).output;

/** Each count is the length of the one before. The construct tree has them in the order of `arrange`. */
function counts(stack, size, first, arrange = (scopes) => scopes) {
  const scopes = Array.from({ length: size }, (_, i) => new Construct(stack, `s${i}`));
  arrange(scopes).reduce((length, scope) => count(scope, 'c', length, (inner) => item(inner)).length, first);
}

function doubled(stack, times, first, double) {
  let value = first;
  for (let i = 0; i < times; i++) value = double(value);
  item(stack, value);
  new Output(stack, 'value', { value });
}

const SHAPES = {
  'proved counts': { size: 10_000, build: (stack, size) => counts(stack, size, 2) },
  'proved counts, last first': { size: 10_000, build: (stack, size) => counts(stack, size, 2, (all) => all.reverse()) },
  'counts from a variable': {
    size: 10_000,
    build: (stack, size) => counts(stack, size, new Variable(stack, 'n', { type: 'number' }).value),
  },
  'late counts, last first': {
    size: 10_000,
    build: (stack, size) => counts(stack, size, late(stack).split(',').length, (all) => all.reverse()),
  },
  'counts along one growing sum': {
    size: 10_000,
    build(stack, size) {
      let n = late(stack).length;
      for (let i = 0; i < size; i++) count(stack, `c${i}`, (n = n.plus(1)), (scope) => item(scope));
    },
  },
  stages: {
    size: 1000,
    build(stack, size) {
      let names = late(stack).split(',');
      for (let i = 1; i < size; i++) {
        const made = count(stack, `c${i}`, names.length, (scope, at) => item(scope, names.at(at)));
        names = made.map(({ output }) => output).distinct();
      }
    },
  },
  stacks: {
    size: 200,
    build(first, size) {
      let names = late(first).split(',');
      for (let i = 1; i < size; i++) {
        const stack = new Stack(first.node.scope, `s${i}`);
        const made = count(stack, 'c', names.length, (scope, at) => item(scope, names.at(at)));
        names = made.map(({ output }) => output);
      }
    },
  },
  'doublings of a string': {
    size: 40,
    build: (stack, size) => doubled(stack, size, late(stack), (x) => token(`${x}${x}`)),
  },
  'doublings of a list': {
    size: 40,
    build: (stack, size) => doubled(stack, size, late(stack).split(','), (x) => x.concat(x)),
  },
  'doublings of a count': {
    size: 40,
    build(stack, size) {
      let n = late(stack).length;
      for (let i = 0; i < size; i++) n = n.plus(n);
      count(stack, 'c', n, (scope) => item(scope));
    },
  },
};

if (require.main === module) {
  const [name, size] = process.argv.slice(2);
  const start = performance.now();
  const app = new App();
  SHAPES[name].build(new Stack(app, 'main'), Number(size));
  app.synth();
  console.log((performance.now() - start) / 1000);
}

module.exports = { SHAPES };
