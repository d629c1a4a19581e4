import { project, synth } from '../support/project';

const MODULE = `variable "size" { type = number }
resource "aws_vpc" "this" {}
resource "aws_subnet" "this" {
  count  = var.size * length(aws_vpc.this.ranges)
  vpc_id = aws_vpc.this.id
}
output "big" { value = 9007199254740993 * var.size }`;
const ROOT = `variable "size" { default = 1 }
module "net" {
  source   = "../net"
  for_each = toset(["a=b"])
  size     = var.size
}
output "big" { value = module.net["a=b"].big }`;
const APP = `import { App, Module, Output, Stack, TerraformData, Variable } from 'stagecraft';
const app = new App();
const stack = new Stack(app, 'main');
new Module(stack, 'net', { source: './net', inputs: { size: new Variable(stack, 'size', { type: 'number' }).value } });
new Output(stack, 'key', { value: new Variable(stack, 'secret', { type: 'string', default: 'hunter22', sensitive: true }).value, sensitive: true });
new TerraformData(new Stack(app, 'other'), 'x');
app.synth();`;

let folder: string;
beforeAll(() => void (folder = project({ 'net/main.tf': MODULE, 'root/main.tf': ROOT, 'main.ts': APP })));

const ofRoot = (...flags: string[]) => synth(folder, ['simulate', '--dir', 'root', ...flags]);
const RANGES = ['--given', 'module.net["a=b"].aws_vpc.this.ranges=["x"]'];

test('prints a root as a tree', () => {
  expect(ofRoot(...RANGES, '--var', 'size=2', '--args').stdout).toBe(`root  3 instances
└─ module.net["a=b"]
   ├─ aws_vpc.this  stage 1
   ├─ aws_subnet.this[0]  stage 2
   │    vpc_id = "<module.net[\\"a=b\\"].aws_vpc.this.id>"
   └─ aws_subnet.this[1]  stage 2
        vpc_id = "<module.net[\\"a=b\\"].aws_vpc.this.id>"

Outputs:
  big = 18014398509481986
`);
});

test('prints JSON with every digit', () => {
  const { stdout } = ofRoot(...RANGES, '--json', '--given', 'module.net.aws_vpc.this.id="vpc-1"');
  expect(JSON.parse(stdout).instances[1]).toMatchObject({
    address: 'module.net["a=b"].aws_subnet.this[0]',
    args: { vpc_id: 'vpc-1' },
  });
  expect(stdout).toContain('"big": 9007199254740993');
});

test.each([
  [[], `fix: Give it with --given 'module.net["a=b"].aws_vpc.this.ranges=<json>'`],
  [['--given', 'module.net.aws_vpc.this.id=vpc-1'], 'is not JSON'],
  [['--given', 'nothing'], '--given takes an address'],
  [['--state', 'none.tfstate'], 'There is no such state file'],
  [['--state', 'main.ts'], 'This is not a state'],
  [['--var', 'other=1'], 'other'],
])('with %j it says what is wrong', (flags, message) => {
  expect(ofRoot(...flags)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
});

test('simulates an app with its modules, and hides what is sensitive', () => {
  const flags = ['--app', 'main.ts', '--no-check', '--json', '--var', 'size=2'];
  const { stdout } = synth(folder, ['simulate', ...flags, '--given', 'module.net.aws_vpc.this.ranges=[1]']);
  const { instances, outputs } = JSON.parse(stdout);
  expect(instances.map(({ stack, address }: any) => `${stack}:${address}`)).toEqual([
    'main:module.net',
    'main:module.net.aws_vpc.this',
    'main:module.net.aws_subnet.this[0]',
    'main:module.net.aws_subnet.this[1]',
    'other:terraform_data.x',
  ]);
  expect(outputs).toEqual({ main: { key: '(sensitive value)' }, other: {} });
  expect(JSON.parse(synth(folder, ['simulate', 'other', ...flags]).stdout).instances).toHaveLength(1);
});
