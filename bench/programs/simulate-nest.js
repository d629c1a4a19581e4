// Simulates a root of nested modules with so many instances, and prints the seconds that it took.
const { simulateRoot } = require('stagecraft/testing');

const [folder, size] = process.argv.slice(2);
simulateRoot(folder, { variables: { sites: 1 } });
const start = performance.now();
const { length } = simulateRoot(folder, { variables: { sites: size / 100 } }).instances();
if (length !== Number(size)) throw new Error(`There are ${length} instances.`);
console.log((performance.now() - start) / 1000);
