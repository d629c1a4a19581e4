import { App, count, Fn, forEach, Output, Stack, TerraformData, Variable, when } from '../../lib';
import { compare } from '../../lib/convert/compare/compare';
import { Catalogue } from '../../lib/convert/source/catalogue';
import { foldersFor } from '../../lib/convert/source/folder';
import { readSource } from '../../lib/convert/source/source';
import { analyse } from '../../lib/synth/analyse';
import { scratchDirectory } from '../support/engines';
import { writeFiles } from '../support/project';

const HCL = `variable "list" { type = list(string) }
resource "terraform_data" "a" {
  count = length(var.list) > 0 ? 1 : 0
  input = [for i, item in var.list : item if i > 0]
}
resource "terraform_data" "b" {
  input      = var.list == []
  depends_on = [terraform_data.a]
}
output "ids" { value = [terraform_data.a[0].id, var.list[*]] }`;

/** What the comparison says of a stack that is the HCL above, but for one slip. */
function differencesWith(slip: string) {
  const directory = writeFiles(scratchDirectory(), { 'main.tf': HCL });
  const folders = foldersFor(true);
  const source = readSource({ directory, folders, readsTofu: true, constructs: false });
  const app = new App();
  const stack = new Stack(app, 'main', { backend: source.settings.backend });
  const list = new Variable(stack, 'list', { type: 'list(string)', ...(slip === 'default' && { default: [] }) }).value;
  const input =
    slip === 'index'
      ? list.filter((_, i) => i.atLeast(0))
      : list.for((item, i) => ({ value: item, if: i.greaterThan(0) }));
  const build = (scope: any) => new TerraformData(scope, 'data', { input }, { logicalId: slip === 'name' ? 'c' : 'a' });
  const a = when(stack, 'a', list.length.greaterThan(slip === 'count' ? 1 : 0), build);
  const isEmpty = slip === 'equals' ? list.equals([]) : list.isIdenticalTo([]);
  new TerraformData(stack, 'b', { input: isEmpty }, { dependsOn: slip === 'order' ? [] : [a] });
  const id = slip === 'null' ? a.map((one) => one.id) : a.get((one) => one.id);
  new Output(stack, 'ids', { value: [id, slip === 'splat' ? list.map((item) => item) : list.splat()] });
  if (slip === 'extra')
    forEach(stack, 'x', ['a'], (scope) => count(scope, 'y', Fn.min(1), (inner) => new TerraformData(inner, 'z')));
  const { stacks, secretOutputs } = analyse(app);
  const catalogue = new Catalogue(folders, source.inlining, directory);
  return compare({ ...source, catalogue }, { stack: stacks[0]!, secretOutputs }).differences;
}

test('the same configuration has no difference', () => {
  expect(differencesWith('none')).toEqual([]);
});

test.each([
  ['default', 'In var.list, the default is only in the TypeScript.', 1],
  ['count', 'In terraform_data.a, the count or for_each differs.', 2],
  ['index', 'In terraform_data.a, the argument "input" differs.', 4],
  ['equals', 'In terraform_data.b, the argument "input" differs.', 7],
  ['order', 'In terraform_data.b, the depends_on is only in the HCL.', 6],
  ['null', 'In output.ids, the value differs.', 10],
  ['splat', 'In output.ids, the value differs.', 10],
])('a slip in the %s is found, with both lines', (slip, message, line) => {
  expect(differencesWith(slip)).toEqual([
    {
      message,
      hcl: expect.stringMatching(`main.tf:${line}$`),
      typescript: expect.stringMatching(/compare\.test\.ts:\d+$/),
    },
  ]);
});

test.each([
  ['name', 'terraform_data.a is only in the HCL.'],
  ['extra', 'terraform_data.x_y_z is only in the TypeScript.'],
])('a block that one side lacks is found: %s', (slip, message) => {
  expect(differencesWith(slip)).toContainEqual(expect.objectContaining({ message }));
});
