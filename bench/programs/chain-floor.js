// The least that writing the chain can cost: plain objects, JSON.stringify and one write.
const fs = require('node:fs');

const size = Number(process.argv[2]);
const blocks = { r0: {} };
for (let i = 1; i < size; i++) blocks[`r${i}`] = { input: `\${terraform_data.r${i - 1}.id}` };
fs.mkdirSync('cdk.out');
fs.writeFileSync('cdk.out/main.tf.json', JSON.stringify({ resource: { terraform_data: blocks } }, undefined, 2));
