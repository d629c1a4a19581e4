import fs from 'node:fs';
import path from 'node:path';
import { App, blockOf, Construct, count, forEach, Module, Stack, TerraformData, Variable } from 'stagecraft';
import { explainProgram } from '../../lib/analysis/explain/explain';
import { graphOf } from '../../lib/analysis/graph';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { analyse } from '../../lib/synth/analyse';
import { applyStages, synthesize, synthesizeInto, type Build } from '../support/apps';
import { onEachEngine, scratchDirectory } from '../support/engines';
import { project, synth, writeFiles } from '../support/project';

const MODULES = {
  'network/main.tf': `variable "cidrs" { type = list(string) }
variable "extra" { default = false }
resource "terraform_data" "vpc" { input = "a,b" }
resource "terraform_data" "subnet" {
  count = length(var.cidrs)
  input = [terraform_data.vpc.id, var.cidrs[count.index]]
}
resource "terraform_data" "extra" { count = var.extra ? 1 : 0 }
output "subnets" { value = terraform_data.subnet[*].id }
output "tried" { value = try(terraform_data.subnet[*].id, []) }
output "zones" { value = split(",", terraform_data.vpc.output) }
`,
  'certificate/main.tf': `variable "names" { type = list(string) }
variable "distinct_names" { default = [] }
locals { names = coalescelist(var.distinct_names, distinct(var.names)) }
resource "terraform_data" "record" { count = length(local.names) }
`,
  'inner/main.tf': `resource "terraform_data" "pool" { input = "a,b" }
resource "terraform_data" "host" { count = length(split(",", terraform_data.pool.output)) }
`,
};

beforeAll(() => void (process.env[PROJECT_VARIABLE] = writeFiles(scratchDirectory(), MODULES)));
afterAll(() => Reflect.deleteProperty(process.env, PROJECT_VARIABLE));

const make = (scope: any) => new TerraformData(scope, 'x');
const network = (scope: any, cidrs: unknown = ['a', 'b', 'c']) =>
  new Module(scope, 'vpc', { source: './network', inputs: { cidrs } });
const lengthOf = (module: Module, output: string) => module.output<string[]>(output).length;
const certificate = (stack: Stack, more = {}) => {
  const names = [new TerraformData(stack, 'zone', { input: 'a' }).output, 'b'];
  return new Module(stack, 'acm', { source: './certificate', inputs: { names, ...more } });
};
function analysed(build: Build) {
  const app = new App();
  build(new Stack(app, 'main'), app);
  return analyse(app);
}

test('the manifest has the counts and the stages inside a module', () => {
  const { stages, stack } = synthesize((main) => certificate(main));
  expect(stages()).toEqual([['terraform_data.zone'], ['module.acm', 'module.acm.terraform_data.record']]);
  expect(stack().counts).toEqual([
    {
      ...{ path: 'main/acm/terraform_data.record', kind: 'count', known: 'apply', pass: 1, min: 1, max: 2 },
      ...{ resources: ['module.acm.terraform_data.record'], waitsFor: ['terraform_data.zone.output'] },
      ...{ source: 'certificate/main.tf:4', module: 'module.acm' },
    },
  ]);
});

test("an output's length is proved, and left to the engine to compute", () => {
  const {
    count: countAt,
    stages,
    json,
  } = synthesize((stack) => count(stack, 'route', lengthOf(network(stack), 'subnets'), make));
  expect(countAt('main/route')).toMatchObject({ known: 'synth', value: 3, waitsFor: [] });
  expect(stages()).toHaveLength(1);
  expect(json().locals).toEqual({ route: expect.stringContaining('length(module.vpc.subnets)') });
  expect(JSON.stringify(json().locals)).not.toContain('3');
});

test('an output is as late as the engine finds it', () => {
  const { count: countAt, stages } = synthesize((stack) => {
    count(
      stack,
      'given',
      lengthOf(
        network(new Construct(stack, 'other'), new Variable(stack, 'cidrs', { type: 'list(string)' }).value),
        'subnets',
      ),
      make,
    );
    const vpc = network(stack);
    for (const output of ['zones', 'tried']) count(stack, output, lengthOf(vpc, output), make);
  });
  expect(countAt('main/given')).toMatchObject({ known: 'plan', waitsFor: ['var.cidrs'] });
  expect(countAt('main/zones')).toMatchObject({ known: 'apply', waitsFor: ['module.vpc.terraform_data.vpc.output'] });
  expect(countAt('main/tried')).toMatchObject({ known: 'apply', waitsFor: ['module.vpc.terraform_data.subnet.id'] });
  expect(stages()[0]).toEqual(['module.vpc.terraform_data.vpc', 'module.vpc.terraform_data.subnet']);
});

test('a count in a repeated module is added up, and one in a late module inherits its lateness', () => {
  const { counts } = explainProgram(
    analysed((stack) => {
      forEach(stack, 'each', { a: ['x'], b: ['x', 'y'] }, (scope, cidrs) => network(scope, cidrs));
      count(stack, 'late', (make(stack).output as any).length, (scope) => network(scope));
    }),
  );
  const at = (own: string) => counts.find(({ path: found }) => found === `main/${own}`);
  expect(at('each/vpc/terraform_data.subnet')).toMatchObject({ known: 'synth', value: 3 });
  expect(at('late/vpc/terraform_data.subnet')).toMatchObject({ known: 'apply', inherits: 'main/late' });
  expect(at('late/vpc/terraform_data.extra')).toMatchObject({ known: 'synth', value: 0 });
});

test('an override of an input is followed, and one of the source leaves the module unread', () => {
  const overridden = (at: string, value: unknown) =>
    synthesize((stack) => blockOf(network(stack))!.override(at, value)).stack();
  expect(overridden('cidrs', ['a']).counts[0]).toMatchObject({ known: 'synth', value: 1 });
  expect(overridden('cidrs.3', 'd').counts[0]).toMatchObject({ known: 'plan' });
  expect(overridden('source', './other')).toMatchObject({ counts: [], unread: [{ address: 'module.vpc' }] });
});

test('a module that is not installed is unread, and its outputs are late', () => {
  const build: Build = (stack) =>
    count(stack, 'it', lengthOf(new Module(stack, 'far', { source: 'example/far/away' }), 'ids'), make);
  const { stack, stages, warnings } = synthesize(build);
  expect(stack().unread).toEqual([{ address: 'module.far', source: expect.stringContaining('open-modules.test.ts:') }]);
  expect(warnings).toMatchObject([
    { message: expect.stringContaining('module.far is unread'), fix: expect.stringContaining('synth get') },
  ]);
  expect(stages()).toEqual([['module.far'], ['terraform_data.it_x']]);
  expect(graphOf(analysed(build))[0]).toMatchObject({ address: 'module.far', isUnread: true });
});

test('an output that the module does not have is named, and the module is not called unread', () => {
  const build: Build = (stack) => count(stack, 'it', lengthOf(network(stack), 'subnet'), make);
  expect(synthesize(build).warnings).toMatchObject([
    { message: expect.stringContaining('the output "subnet"'), fix: expect.stringContaining('subnets') },
  ]);
  expect(explainProgram(analysed(build)).counts[0]!.lost![0]!.reason).toContain(
    'is not an output of the copy of the module',
  );
});

test('a misspelt input is named, with the required input that is then missing', () => {
  const warningsOf = (inputs: Record<string, unknown>, change = (_: Module) => {}) =>
    synthesize((stack) => change(new Module(stack, 'm', { source: './network', inputs }))).warnings;
  expect(warningsOf({ cidr: ['a'] }).slice(0, 2)).toMatchObject([
    { message: 'module.m has no variable "cidr".', fix: expect.stringContaining('cidrs') },
    { message: 'module.m is not given "cidrs", which has no default at network/main.tf:1.' },
  ]);
  expect(warningsOf({ cidrs: ['a'], unset: undefined })).toEqual([]);
  expect(warningsOf({}, (module) => blockOf(module)!.override('cidrs', ['a']))).toEqual([]);
});

test('no input is called wrong if the stack overrides the call, or if it depends on the engine', () => {
  const overridden: Build = (stack) => {
    new Module(stack, 'm', { source: './network' });
    stack.override('module.m.cidrs', ['a']);
  };
  expect(JSON.stringify(synthesize(overridden).warnings)).not.toContain('is not given');
  writeFiles(process.env[PROJECT_VARIABLE]!, {
    'both/main.tf': 'variable "a" {}',
    'both/main.tofu': 'variable "b" {}',
  });
  expect(synthesize((stack) => new Module(stack, 'm', { source: './both', inputs: { a: 1 } })).warnings).toEqual([]);
});

test('a module with a file that cannot be opened is unread', () => {
  const folder = writeFiles(process.env[PROJECT_VARIABLE]!, { 'loop/main.tf': '' });
  fs.symlinkSync('self.tf', path.join(folder, 'loop/self.tf'));
  expect(synthesize((stack) => new Module(stack, 'm', { source: './loop' })).warnings).toMatchObject([
    { message: expect.stringMatching(/^loop\/self.tf cannot be read .* module.m is unread/) },
  ]);
});

test('a warning about a line of HCL is in the words of HCL', () => {
  const counts = ['length(timestamp())', 'length(element([], 0))', 'length(file("${path.module}/absent"))'];
  writeFiles(process.env[PROJECT_VARIABLE]!, {
    'wrong/main.tf': counts.map((one, at) => `resource "terraform_data" "r${at}" { count = ${one} }\n`).join(''),
  });
  const { warnings } = synthesize((stack) => new Module(stack, 'm', { source: './wrong' }));
  expect(warnings).toHaveLength(3);
  expect(JSON.stringify(warnings)).not.toMatch(/Fn\.|ifElse|at a string/);
});

test("explain gives the remedies at the caller's line, and each works", () => {
  const explained = (more = {}) => explainProgram(analysed((stack) => certificate(stack, more))).counts[0]!;
  expect(explained().inputs).toMatchObject(
    ['names', 'distinct_names'].map((input) => ({ input, source: expect.stringContaining('open-modules.test.ts:') })),
  );
  expect(explained({ names: ['a', 'b'] })).toMatchObject({ known: 'synth', value: 2 });
  expect(explained({ distinct_names: ['a', 'b'] })).toMatchObject({ known: 'synth', value: 2 });
  expect(
    explainProgram(analysed((stack) => new Module(stack, 'm', { source: './inner' }))).counts[0]!.inputs,
  ).toBeUndefined();
});

test('the graph has the blocks of a module that have instances, and the edge that causes the stage', () => {
  const blocks = graphOf(analysed((stack) => [certificate(stack), network(stack)]));
  expect(
    blocks.map(({ path: ids, stage, instances, waitsFor }) => [ids.join('/'), stage, instances, waitsFor]),
  ).toEqual([
    ['zone', 1, undefined, []],
    ['acm/record', 2, null, [0]],
    ['vpc/vpc', 2, undefined, []],
    ['vpc/subnet', 2, 3, []],
  ]);
});

test('an app with no module loads no HCL parser', () => {
  const loadsParser = (line: string) => {
    const main = `const { App, Module, Stack, Variable } = require('stagecraft');
const app = new App();
const stack = new Stack(app, 's');
new Variable(stack, 'v', { type: 'list(string)' });
${line}
app.synth();
const texts = Object.keys(require.cache).filter((file) => file !== __filename).map((file) => require('fs').readFileSync(file, 'utf8'));
console.log(texts.some((text) => text.includes('This heredoc is never closed')));`;
    return synth(project({ ...MODULES, 'main.js': main }), ['--app', 'node main.js', '--no-check'], {
      [PROJECT_VARIABLE]: undefined,
    }).stderr;
  };
  expect(['', "new Module(stack, 'm', { source: './inner' });"].map(loadsParser)).toEqual(['false\n', 'true\n']);
});

onEachEngine('the stages of an app with modules', (engine) => {
  test('deploy with the engine alone', () => {
    const folder = writeFiles(scratchDirectory(), MODULES);
    const { directory, manifest } = synthesizeInto(folder, (stack) => {
      certificate(stack);
      new Module(stack, 'inner', { source: './inner' });
      count(stack, 'route', lengthOf(network(stack), 'subnets'), make);
      count(stack, 'pair', 2, (scope) => count(scope, 'zone', lengthOf(network(scope), 'zones'), make));
    });
    expect(manifest.stacks[0]!.stages).toHaveLength(2);
    expect(Object.keys(applyStages(engine, directory).main!.instances)).toHaveLength(1 + 3 + 4);
    const { resources } = JSON.parse(fs.readFileSync(path.join(folder, 'terraform.main.tfstate'), 'utf8'));
    const sizeOf = (name: string) => resources.find((one: any) => one.name === name).instances.length;
    expect(['record', 'host'].map(sizeOf)).toEqual([2, 2]);
  });
});
