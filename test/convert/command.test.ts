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

test('with --constructs, an object that the root has yet to move stops it', () => {
  const instance = { index_key: 'a', attributes: { id: '1' } };
  const resources = [
    { module: 'module.m[0]', mode: 'managed', type: 'terraform_data', name: 'a', instances: [instance] },
  ];
  const stderr = refusal(
    {
      'infra/main.tf': 'module "m" {\n source = "./m"\n count = 2\n}',
      'infra/m/main.tf': `resource "terraform_data" "a" { for_each = toset(["b"]) }
moved {
  from = terraform_data.a["a"]
  to   = terraform_data.a["b"]
}`,
      'infra/terraform.tfstate.d/prod/terraform.tfstate': JSON.stringify({
        version: 4,
        lineage: 'x',
        serial: 1,
        resources,
      }),
    },
    '--constructs',
  );
  expect(stderr).toContain('The state has module.m[0].terraform_data.a["a"], which the root would move');
});
