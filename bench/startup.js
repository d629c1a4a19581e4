// The whole command on ten resources in TypeScript, against `cdktf synth` as `cdktf init` sets it up.
const fs = require('node:fs');
const path = require('node:path');
const { ownInstall, peer } = require('./installs');
const { REPOSITORY, atLeast, inTurns, median, ratios, run, scratch, spread } = require('./measure');

const OURS = `import { App, Stack, TerraformData } from 'stagecraft';

const app = new App();
const stack = new Stack(app, 'main');
let last = new TerraformData(stack, 'r0');
for (let i = 1; i < 10; i++) last = new TerraformData(stack, \`r\${i}\`, { input: last.id });
app.synth();
`;

const THEIRS = `import { App, TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';

class Data extends TerraformResource {
  constructor(scope: Construct, id: string, private readonly input?: string) {
    super(scope, id, { terraformResourceType: 'terraform_data' });
  }
  get id() {
    return this.getStringAttribute('id');
  }
  protected synthesizeAttributes() {
    return { input: this.input };
  }
}

const app = new App();
const stack = new TerraformStack(app, 'main');
let last = new Data(stack, 'r0');
for (let i = 1; i < 10; i++) last = new Data(stack, \`r\${i}\`, last.id);
app.synth();
`;

const textOf = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

/** A project that has been synthesized once. Both commands start without `npx`; cdktf then runs its app as its template says, type check included. */
function project(installed, program, files, ...args) {
  const cwd = scratch({ 'package.json': '{ "private": true }', ...files });
  fs.symlinkSync(path.join(installed, 'node_modules'), path.join(cwd, 'node_modules'), 'junction');
  const file = path.join(installed, 'node_modules', program);
  const synth = () => run([process.execPath, file, ...args], { cwd }).seconds;
  synth();
  const afterEdit = () => {
    fs.appendFileSync(path.join(cwd, 'main.ts'), `void ${Math.random()};\n`);
    return synth();
  };
  const underWatch = () =>
    median(JSON.parse(run([process.execPath, require.resolve('./programs/save-under-watch'), file], { cwd }).stdout));
  return { synth, afterEdit, underWatch };
}

module.exports = function startup({ turns }) {
  const cdktf = project(
    peer('cdktf'),
    'cdktf-cli/bundle/bin/cdktf',
    {
      'main.ts': THEIRS,
      'tsconfig.json': textOf(peer('cdktf'), 'node_modules/@cdktf/cli-core/templates/typescript/tsconfig.json'),
      'cdktf.json': '{ "language": "typescript", "app": "npx ts-node main.ts", "sendCrashReports": "false" }',
    },
    'synth',
  );
  const template = (name) => [name, textOf(REPOSITORY, 'template', name)];
  const files = { 'main.ts': OURS, ...Object.fromEntries(['cdk.json', 'tsconfig.json'].map(template)) };
  const ours = (...args) => project(ownInstall(), 'stagecraft/dist/cli/main.js', files, ...args);

  const contenders = [
    ['cdktf synth', cdktf.synth],
    ['synth --no-check', ours('--no-check').synth],
    ['synth, no file changed', ours().synth],
    ['synth --no-check, after an edit', ours('--no-check').afterEdit, 25],
    ['synth, after an edit', ours().afterEdit, 7],
    ['a save under synth --watch', ours().underWatch, 20],
    ['floor: node with no program', () => run([process.execPath, '--eval', '0']).seconds],
  ];
  const results = inTurns(turns, Object.fromEntries(contenders));
  return contenders.map(([command, , target]) => {
    const faster = ratios(results['cdktf synth'], results[command]);
    const time = spread(results[command], ' s');
    return { command, time, 'times faster': spread(faster), target: target ? atLeast(faster, target) : '' };
  });
};
