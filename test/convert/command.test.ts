import fs from 'node:fs';
import path from 'node:path';
import { scratchDirectory } from '../support/engines';
import { readFiles, synth, writeFiles, type Files } from '../support/project';

function convert(files: Files, ...flags: string[]) {
  const directory = writeFiles(scratchDirectory(), files);
  const result = synth(directory, ['convert', 'infra', '--to', 'new/ts', ...flags]);
  const read = (name: string) => fs.readFileSync(path.join(directory, 'new/ts', name), 'utf8');
  return { ...result, directory, read };
}

function refusal(files: Files, ...flags: string[]) {
  const { status, stderr, directory } = convert(files, ...flags);
  expect(status).toBe(1);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(readFiles(directory)).toEqual(files);
  expect(fs.existsSync(path.join(directory, 'new'))).toBe('new/ts/mine' in files);
  return stderr;
}

test.each([
  [
    'bad syntax',
    { 'infra/main.tf': '\nresource "terraform_data" "a" {\n' },
    /^infra\/main\.tf:2: error: The "\{" on this line/,
  ],
  [
    'bad syntax in a module',
    { 'infra/main.tf': 'module "m" { source = "./m" }', 'infra/m/a.tf': '\n\nx = ' },
    /^infra\/m\/a\.tf:3: error: Expected an expression/,
  ],
  [
    'a name that is not declared',
    { 'infra/main.tf': '\noutput "a" { value = var.b }' },
    /^infra\/main\.tf:2: error: var\.b is not declared/,
  ],
  [
    'a circle',
    { 'infra/a.tf': 'locals {\n a = local.b\n b = local.a\n}' },
    /^infra\/a\.tf:2: .* in a circle: local\.a, local\.b/,
  ],
  [
    'a destination that is not empty',
    { 'infra/a.tf': '', 'new/ts/mine': 'kept' },
    /new\/ts is not empty: it holds mine/,
  ],
  ['a folder with no HCL', { 'infra/a.txt': '' }, /infra is not a folder with a \.tf/],
])('%s is refused, and nothing is written', (_, files, message) => {
  expect(refusal(files)).toMatch(message);
});

test('each thing that cannot be converted is named', () => {
  const stderr = refusal({
    'infra/main.tf': `variable "key" {}
terraform {
  backend "s3" { key = var.key }
  experiments = []
}
novelty "a" {}
resource "terraform_data" "a" {
  lifecycle { prevent_destroy = var.key }
}`,
  });
  const lines = [...stderr.matchAll(/^infra\/main\.tf:(\d+): error: This cannot be converted/gm)];
  expect(lines.map(([, line]) => Number(line)).sort()).toEqual([3, 4, 6, 8]);
});

test('raw and a path in the state are reported, and a module that has lost its files is a difference', () => {
  const { status, stdout, stderr, read } = convert({
    'infra/main.tf': `module "reader" { source = "./reader" }
output "text" { value = urldecode(module.reader.text) }
resource "terraform_data" "a" { input = "\${path.module}/a.txt" }`,
    'infra/reader/main.tf': 'output "text" { value = file("${path.root}/a.txt") }',
  });
  expect(stderr).toMatch(
    /^infra\/main\.tf:2: warning: This is converted with raw, because the function urldecode\(\)/m,
  );
  expect(stderr).toMatch(/^infra\/main\.tf:3: warning: The input of terraform_data\.a holds a relative path/m);
  expect(read('stack.ts')).toContain('raw<any>`urldecode(${reader.text})`');
  expect(stdout).toMatch(
    /found 1 difference[^]*module\.reader uses path\.root.*\n +infra\/reader\/main\.tf:1: output "text".*\n +new\/ts\/stack\.ts:\d+: const reader = new Reader/,
  );
  expect(status).toBe(1);
});

test('each path that no longer leads where it did is a difference', () => {
  const { stdout } = convert(
    {
      'infra/main.tf': `module "m" {
  source = "./m"
  flag   = "flag.txt"
}
resource "terraform_data" "keyed" { for_each = toset(["\${path.module}/a"]) }
resource "terraform_data" "templated" { input = templatefile("a.tftpl", {}) }
locals { script = "\${path.module}/a.sh" }
resource "terraform_data" "run" {
  provisioner "local-exec" { command = local.script }
  provisioner "local-exec" { command = "\${path.module}/a.sh" }
}`,
      'infra/a.tftpl': '${fileexists("flag.txt")}',
      'infra/m/main.tf': 'variable "flag" {}\nresource "terraform_data" "a" { count = fileexists(var.flag) ? 1 : 0 }',
    },
    '--json',
  );
  expect(JSON.parse(stdout).differences.map(({ hcl }: any) => hcl)).toEqual([
    'infra/main.tf:5',
    'infra/main.tf:6',
    'infra/main.tf:8',
    'infra/m/main.tf:2',
  ]);
});

test("a damaged record of the root's backend stops it, since the record may name another state", () => {
  const files = {
    'infra/main.tf': 'resource "terraform_data" "a" {}',
    'infra/.terraform/terraform.tfstate': '{ "back',
  };
  expect(refusal(files)).toMatch(/terraform\.tfstate: error: The engine's record of its backend cannot be read/);
});

test("the state that the root was initialised for is the stack's, and a module keeps a guard that nothing reads", () => {
  const { status, stderr, read } = convert(
    {
      'infra/main.tf': `terraform {\n backend "local" {}\n}
module "guard" { source = "./guard" }
module "app" { source = "./app" }
resource "terraform_data" "app_db" {}`,
      'infra/.terraform/terraform.tfstate': JSON.stringify({
        backend: { type: 'local', config: { path: 'prod.tfstate' } },
      }),
      'infra/app/main.tf': 'resource "terraform_data" "db" {}',
      'infra/guard/main.tf':
        'variable "env" {\n default = "a"\n validation {\n condition = var.env == "a"\n error_message = "No."\n }\n}',
    },
    '--constructs',
  );
  expect(read('stack.ts')).toContain("path: '../../infra/prod.tfstate'");
  expect(read('moves.ts')).toContain("to: 'terraform_data.app_module_db'");
  expect(stderr).toContain('module.guard stays a module, because one of its variables has a validation');
  expect(status).toBe(0);
});

test.each([
  ['another key', 'module.m.terraform_data.a["a"]', { module: 'module.m', name: 'a', key: 'a' }],
  ['a first count', 'module.m.terraform_data.b', { module: 'module.m', name: 'b' }],
  ['a chain into the module', 'terraform_data.old', { name: 'old' }],
])(
  'with --constructs, an object that the root has yet to move stops it: %s',
  (_, address, { key, ...resource }: any) => {
    const resources = [
      { ...resource, mode: 'managed', type: 'terraform_data', instances: [{ index_key: key, attributes: {} }] },
    ];
    const moved = (from: string, to: string) => `moved {\n from = ${from}\n to = ${to}\n}\n`;
    const files = {
      'infra/main.tf': `module "m" { source = "./m" }
${moved('terraform_data.old', 'terraform_data.mid')}${moved('terraform_data.mid', 'module.m.terraform_data.b[0]')}`,
      'infra/m/main.tf': `resource "terraform_data" "a" { for_each = toset(["b"]) }
resource "terraform_data" "b" { count = 1 }
${moved('terraform_data.a["a"]', 'terraform_data.a["b"]')}`,
      'infra/terraform.tfstate.d/prod/terraform.tfstate': JSON.stringify({
        version: 4,
        lineage: 'x',
        serial: 1,
        resources,
      }),
    };
    expect(refusal(files, '--constructs')).toContain(`The state has ${address}, which the root would move`);
  },
);
