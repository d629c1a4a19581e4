// Preloaded into the processes that tests start. One that loads TypeScript ends before V8's optimizer has repaid its
// cost, which is a third of the process's CPU time. The optimizer's thread would take the core of the other worker.
const Module = require('node:module');

const COMPILER = /node_modules.(typescript|@?ts-morph)\b/;
const SYNTH = /(cli.main\.js|bin.synth)$/;
const stopOptimizer = () => require('node:v8').setFlagsFromString('--no-opt');
const load = Module.prototype.load;

// From its start, since its cached code is valid for one set of flags.
if (SYNTH.test(process.argv[1] ?? '')) stopOptimizer();

Module.prototype.load = function (file) {
  if (COMPILER.test(file)) stopOptimizer();
  return load.call(this, file);
};
