// Each resource holds the last one's id.
const { App, Stack, TerraformData } = require('stagecraft');

const size = Number(process.argv[2]);
const app = new App();
const stack = new Stack(app, 'main');
let last = new TerraformData(stack, 'r0');
for (let i = 1; i < size; i++) last = new TerraformData(stack, `r${i}`, { input: last.id });
app.synth();
