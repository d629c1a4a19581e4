import { chainTo, traceRoot } from '../../lib/frontend/hcl/frames';
import { scratchDirectory } from '../support/engines';
import { type Files, writeFiles } from '../support/project';

const PRODUCERS = ['a', 'b', 'c'].map((name) => `resource "terraform_data" "${name}" {}`).join('\n');

async function awaitedBy(files: Files) {
  const traced = await traceRoot(writeFiles(scratchDirectory(), { 'producers.tf': PRODUCERS, ...files }), true);
  return traced.find(({ name }) => name === 'terraform_data.x')!.sources.map(({ address }) => address);
}

test.each(['a', 'b', 'c'])(
  'of conditions in a row, a count waits only for the branch that is taken: %s',
  async (mode) => {
    const main = `locals { mode = "${mode}" }
resource "terraform_data" "x" {
  count = local.mode == "a" ? terraform_data.a.output : local.mode == "b" ? terraform_data.b.output : terraform_data.c.output
}`;
    expect(await awaitedBy({ 'main.tf': main })).toEqual([`terraform_data.${mode}`]);
  },
);

test('a JSON string that is one interpolation passes on its value, so a count waits only for the part it reads', async () => {
  const main = {
    locals: { both: { n: '${terraform_data.a.output}', other: '${terraform_data.b.output}' }, alias: '${local.both}' },
    resource: { terraform_data: { x: { count: '${local.alias.n}' } } },
  };
  expect(await awaitedBy({ 'main.tf.json': JSON.stringify(main) })).toEqual(['terraform_data.a']);
});

test.each([
  ['a number with an exponent', '[1e9, 2E-3 * 1e+3, "é😀 1e3"]'],
  ['a bare name above a computed key', '[for k in ["a"] : {\n name = k\n (k) = 1e3\n}]'],
  [
    'the same, with comments and CRLF',
    '[for k in ["a"] : {\r\n name = k # c\r\n\r\n // d\r\n (upper(k)) = k\r\n (k) = 2\r\n}]',
  ],
])('a file with %s is read whole, with its lines', async (_, value) => {
  const main = `locals {
  unusual = ${value}
  sizes = { "1e3" = terraform_data.a.output, "1.0e3" = terraform_data.b.output }
}
resource "terraform_data" "x" { count = local.sizes["1e3"] }`;
  const root = writeFiles(scratchDirectory(), { 'producers.tf': PRODUCERS, 'main.tf': main });
  const { block, sources } = (await traceRoot(root, true)).find(({ name }) => name === 'terraform_data.x')!;
  expect(sources.map(({ address }) => address)).toEqual(['terraform_data.a']);
  expect(block.line).toBe(main.split('\n').length);
});

test('a Unicode escape is the character that it stands for', async () => {
  const count = String.raw`"\u0061\U0001F600" == "a😀" ? terraform_data.a.output : terraform_data.b.output`;
  expect(await awaitedBy({ 'main.tf': `resource "terraform_data" "x" { count = ${count} }` })).toEqual([
    'terraform_data.a',
  ]);
});

test('counts that read one data source each have their own chain through it', async () => {
  const main = `data "x_y" "d" { name = terraform_data.a.id }
resource "terraform_data" "x" { count = data.x_y.d.n }
resource "terraform_data" "y" { count = data.x_y.d.n + 1 }`;
  const traced = await traceRoot(writeFiles(scratchDirectory(), { 'producers.tf': PRODUCERS, 'main.tf': main }), true);
  expect(traced.flatMap(({ sources }) => sources.map(({ link }) => chainTo(link).map(({ text }) => text)))).toEqual([
    ['count = data.x_y.d.n', 'data.x_y.d name = terraform_data.a.id', 'terraform_data.a'],
    ['count = data.x_y.d.n + 1', 'data.x_y.d name = terraform_data.a.id', 'terraform_data.a'],
  ]);
});

test('data sources in a circle are traced to an end', async () => {
  const main = `data "x_y" "d" { name = [data.x_y.e.n, terraform_data.a.id] }
data "x_y" "e" { name = data.x_y.d.n }
resource "terraform_data" "x" { count = data.x_y.d.n }`;
  expect(await awaitedBy({ 'main.tf': main })).toEqual(['terraform_data.a']);
});

test('a file that is edited between two rounds is read again', async () => {
  const main = (name: string) => ({
    'main.tf': `${PRODUCERS}\nresource "terraform_data" "x" { count = terraform_data.${name}.output }`,
  });
  const root = scratchDirectory();
  for (const name of ['a', 'b']) {
    const traced = await traceRoot(writeFiles(root, main(name)), true);
    expect(traced.flatMap(({ sources }) => sources.map(({ address }) => address))).toEqual([`terraform_data.${name}`]);
  }
});
