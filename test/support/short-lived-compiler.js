// Preloaded into the processes that tests start. One that loads TypeScript ends before V8's optimizer has repaid its
// cost, which is a third of the process's CPU time. The optimizer's thread would take the core of the other worker.
const Module = require('node:module');

const COMPILER = /node_modules.(typescript|ts-morph)\b/;
const load = Module.prototype.load;

Module.prototype.load = function (file) {
  if (COMPILER.test(file)) require('node:v8').setFlagsFromString('--no-opt');
  return load.call(this, file);
};
