import { link } from '../../lib/analysis/link';
import { traceFailedPlan } from '../../lib/deploy/policy/trace';
import { lowerRoot } from '../../lib/frontend/hcl/root';
import { scratchDirectory } from '../support/engines';
import { type Files, writeFiles } from '../support/project';

const NAMES = ['a', 'b', 'c'];
const PRODUCERS = NAMES.map((name) => `resource "terraform_data" "${name}" {}`).join('\n');

/** What a deploy makes of a first plan that fails on every count. */
function trace(files: Files, directory = scratchDirectory()) {
  const program = lowerRoot(writeFiles(directory, { 'producers.tf': PRODUCERS, ...files }), { readsTofu: true });
  const problems = program.stacks[0]!.repeats.map(({ site: { file, line }, owner }: any) => ({
    file,
    line,
    context: `resource.${owner.address}`,
  }));
  const changes = NAMES.map((name) => ({ address: `terraform_data.${name}`, action: 'create' }));
  const pathOf = (file: string) => file;
  const configuration = {
    program: link(program),
    isSynthesized: false,
    files: undefined,
    variables: new Map(),
    destroysRemoved: false,
    pathOf,
  };
  return traceFailedPlan(configuration, { problems, changes, detail: undefined } as any);
}

const awaitedBy = (files: Files, directory?: string) =>
  trace(files, directory).find(({ name }) => name === 'terraform_data.x')!.awaited;

test.each(['a', 'b', 'c'])('of conditions in a row, a count waits only for the branch that is taken: %s', (mode) => {
  const main = `locals { mode = "${mode}" }
resource "terraform_data" "x" {
  count = local.mode == "a" ? terraform_data.a.output : local.mode == "b" ? terraform_data.b.output : terraform_data.c.output
}`;
  expect(awaitedBy({ 'main.tf': main })).toEqual([`terraform_data.${mode}`]);
});

test('a JSON string that is one interpolation passes on its value, so a count waits only for the part it reads', () => {
  const main = {
    locals: { both: { n: '${terraform_data.a.output}', other: '${terraform_data.b.output}' }, alias: '${local.both}' },
    resource: { terraform_data: { x: { count: '${local.alias.n}' } } },
  };
  expect(awaitedBy({ 'main.tf.json': JSON.stringify(main) })).toEqual(['terraform_data.a']);
});

test.each([
  ['a number with an exponent', '[1e9, 2E-3 * 1e+3, "é😀 1e3"]'],
  ['a bare name above a computed key', '[for k in ["a"] : {\n name = k\n (k) = 1e3\n}]'],
  [
    'the same, with comments and CRLF',
    '[for k in ["a"] : {\r\n name = k # c\r\n\r\n // d\r\n (upper(k)) = k\r\n (k) = 2\r\n}]',
  ],
])('a file with %s is read whole, with its lines', (_, value) => {
  const main = `locals {
  unusual = ${value}
  sizes = { "1e3" = terraform_data.a.output, "1.0e3" = terraform_data.b.output }
}
resource "terraform_data" "x" { count = local.sizes["1e3"] }`;
  const [waiting] = trace({ 'main.tf': main });
  expect(waiting).toMatchObject({
    awaited: ['terraform_data.a'],
    source: expect.stringMatching(`main.tf:${main.split('\n').length}$`),
  });
});

test('a Unicode escape is the character that it stands for', () => {
  const count = String.raw`"\u0061\U0001F600" == "a😀" ? terraform_data.a.output : terraform_data.b.output`;
  expect(awaitedBy({ 'main.tf': `resource "terraform_data" "x" { count = ${count} }` })).toEqual(['terraform_data.a']);
});

test('counts that read one data source each have their own chain through it', () => {
  const main = `data "x_y" "d" { name = terraform_data.a.id }
resource "terraform_data" "x" { count = data.x_y.d.n }
resource "terraform_data" "y" { count = data.x_y.d.n + 1 }`;
  const traced = trace({ 'main.tf': main });
  expect(traced.map(({ chain }) => chain!.map((line) => line.split('  ')[1]))).toEqual([
    ['count = data.x_y.d.n', 'data.x_y.d name = terraform_data.a.id', 'terraform_data.a.id'],
    ['count = data.x_y.d.n + 1', 'data.x_y.d name = terraform_data.a.id', 'terraform_data.a.id'],
  ]);
});

test('data sources in a circle, which the engine refuses, are traced to nothing', () => {
  const main = `data "x_y" "d" { name = [data.x_y.e.n, terraform_data.a.id] }
data "x_y" "e" { name = data.x_y.d.n }
resource "terraform_data" "x" { count = data.x_y.d.n }`;
  expect(awaitedBy({ 'main.tf': main })).toEqual([]);
});

test('a branch is chosen by any condition that can be computed', () => {
  const main = `variable "sizes" { default = [1, 2] }
resource "terraform_data" "x" { count = sum(var.sizes) > 2 ? terraform_data.a.output : terraform_data.b.output }`;
  expect(awaitedBy({ 'main.tf': main })).toEqual(['terraform_data.a']);
});

test('where the engine knows less than the configuration says, the resource itself is awaited', () => {
  const main = 'resource "terraform_data" "x" { count = false && terraform_data.b.output ? 1 : 0 }';
  expect(awaitedBy({ 'main.tf': main })).toEqual(['terraform_data.b']);
});

test('a file that is edited between two rounds is read again', () => {
  const root = scratchDirectory();
  for (const name of ['a', 'b']) {
    const main = `resource "terraform_data" "x" { count = terraform_data.${name}.output }`;
    expect(awaitedBy({ 'main.tf': main }, root)).toEqual([`terraform_data.${name}`]);
  }
});
