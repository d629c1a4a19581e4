// Simulates 1,000 instances in several shapes, each in a new process, and prints the first and the median time.
const { execFileSync } = require('node:child_process');
const { App, count, forEach, Output, Stack, TerraformData } = require('stagecraft');
const { simulate } = require('stagecraft/testing');

const INSTANCES = 1000;
const WARM_RUNS = 21;
const BUDGET_MS = 100;

const names = (length) => Array.from({ length }, (_, i) => `name-${i}`);

/** Each builds on a stack, and returns what to give. */
const SHAPES = {
  'a late list'(stack) {
    const zone = new TerraformData(stack, 'zone');
    const records = count(stack, 'ns', zone.output.length, (scope, i) => {
      return new TerraformData(scope, 'record', { input: { name: `ns-${i}`, content: zone.output.at(i) } });
    });
    new Output(stack, 'ids', { value: records.map((record) => record.id) });
    return [[zone.output, names(INSTANCES - 1)]];
  },
  'nested repeats'(stack) {
    const region = new TerraformData(stack, 'region');
    forEach(stack, 'zone', region.output, (scope, zone) => {
      const subnet = new TerraformData(scope, 'subnet', { input: zone });
      count(
        scope,
        'host',
        36,
        (scope, i) => new TerraformData(scope, 'server', { input: { name: `${zone}-${i}`, subnet: subnet.id } }),
      );
    });
    return [[region.output, names(27)]];
  },
  'separate resources'(stack) {
    let last = new TerraformData(stack, 'r0');
    for (let i = 1; i < INSTANCES; i++) last = new TerraformData(stack, `r${i}`, { input: last.id });
    return [];
  },
};

function timeOnce(shape) {
  const stack = new Stack(new App(), 'main');
  const given = SHAPES[shape](stack);
  const start = performance.now();
  const simulation = simulate(stack, { given });
  const args = simulation.instances().map((instance) => instance.args);
  void simulation.outputs;
  const elapsed = performance.now() - start;
  if (args.length !== INSTANCES) throw new Error(`"${shape}" has ${args.length} instances.`);
  return Math.round(elapsed * 10) / 10;
}

function measure(shape) {
  const first = timeOnce(shape);
  const warm = Array.from({ length: WARM_RUNS }, () => timeOnce(shape)).sort((a, b) => a - b);
  return { 'first ms': first, 'median ms': warm[WARM_RUNS >> 1] };
}

if (process.argv[2]) {
  console.log(JSON.stringify(measure(process.argv[2])));
} else {
  const run = (shape) => JSON.parse(execFileSync(process.execPath, [__filename, shape], { encoding: 'utf8' }));
  console.table(Object.fromEntries(Object.keys(SHAPES).map((shape) => [shape, run(shape)])));
  console.log(`The budget is ${BUDGET_MS} ms.`);
}
