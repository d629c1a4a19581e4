// terraform-generator writes HCL as it is told to: it has no tokens, and analyses nothing.
const { TerraformGenerator } = require('terraform-generator');

const size = Number(process.argv[2]);
const generator = new TerraformGenerator();
let last = generator.resource('terraform_data', 'r0', {});
for (let i = 1; i < size; i++) last = generator.resource('terraform_data', `r${i}`, { input: last.id });
generator.write({ dir: 'cdk.out', format: false });
