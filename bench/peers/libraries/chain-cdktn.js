// A plain TerraformResource: cdktn's own DataResource starts the engine for each instance.
const { App, TerraformResource, TerraformStack } = require('cdktn');

class Data extends TerraformResource {
  constructor(scope, id, input) {
    super(scope, id, { terraformResourceType: 'terraform_data' });
    this.input = input;
  }

  get id() {
    return this.getStringAttribute('id');
  }

  synthesizeAttributes() {
    return { input: this.input };
  }
}

const size = Number(process.argv[2]);
const app = new App({ outdir: 'cdk.out' });
const stack = new TerraformStack(app, 'main');
let last = new Data(stack, 'r0');
for (let i = 1; i < size; i++) last = new Data(stack, `r${i}`, last.id);
app.synth();
