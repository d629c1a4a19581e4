import fs from 'node:fs';
import path from 'node:path';
import { StagecraftError } from 'stagecraft';
import { explainRoot } from '../../lib/cli/explain/root';
import { PROJECT_VARIABLE } from '../../lib/diagnostics/project';
import { onEachEngine, runEngine, scratchDirectory } from '../support/engines';
import { writeFiles, type Files } from '../support/project';

afterEach(() => {
  for (const name of [PROJECT_VARIABLE, 'TF_VAR_n']) Reflect.deleteProperty(process.env, name);
});

function explain(files: Files, vars: Record<string, string> = {}, varFiles: string[] = [], root = scratchDirectory()) {
  process.env[PROJECT_VARIABLE] = writeFiles(root, files);
  return explainRoot(root, { vars, varFiles: varFiles.map((file) => path.join(root, file)) });
}

function sizes(...given: Parameters<typeof explain>) {
  const { counts } = explain(...given);
  return Object.fromEntries(
    counts.map(({ path: at, known, value, min, max }) => [at, `${known} ${value ?? `${min}-${max ?? ''}`}`]),
  );
}

function errorOf(...given: Parameters<typeof explain>) {
  try {
    explain(...given);
  } catch (thrown) {
    if (StagecraftError.is(thrown)) return thrown.diagnostics[0]!;
    throw thrown;
  }
  throw new Error('The root was accepted.');
}

const counted = (count: string, name = 'it') => `resource "terraform_data" "${name}" {\n  count = ${count}\n}\n`;

const MISTAKES: [text: string | Buffer, line: number, message: RegExp, fix: RegExp][] = [
  [counted('2 +'), 2, /Expected an expression/, /parentheses/],
  ['resource "terraform_data" "a" {\n  input = 1\n', 1, /never closed/, /Add the "}"/],
  ['locals {\n}\n}\n', 3, /name of an argument/, /Remove this brace/],
  ["locals {\n  a = 'x'\n}\n", 2, /Expected an expression/, /double quotes/],
  ['locals {\n  a = “x”\n}\n', 2, /U\+201C/, /straight double quotes/],
  ['locals {\n  a = 1,\n  b = 2\n}\n', 2, /end of the line/, /no comma/],
  ['locals {\n  a = "x\n}\n', 2, /not closed/, /quotation mark/],
  ['locals {\n  a = <<EOT\nx\n}\n', 2, /heredoc is never closed/, /EOT/],
  ['locals {\n  a = 1\n  a = 2\n}\n', 3, /already set on line 2/, /Remove one/],
  ['locals { a = 1\n  b = 2 }\n', 1, /ends this block/, /at most one argument/],
  ['locals {\n<<<<<<< HEAD\n}\n', 2, /name of an argument/, /merge conflict/],
  ['locals {\n  a = [[1]].0.0\n}\n', 2, /chained/, /\[0\]\[0\]/],
  ['\nresource "terraform_data" {\n}\n', 2, /number of labels/, /resource "type" "name"/],
  [counted('1') + counted('2'), 4, /already declared at main.tf:1/, /Rename/],
  ['resource "terraform_data" "a" {\n  count = 1\n  for_each = {}\n}\n', 2, /both count and for_each/, /Keep one/],
  ['variable "a" {\n  type = lst(string)\n}\n', 2, /not a type/, /list\(number\)/],
  ['region = "eu"\n', 1, /not inside a block/, /tfvars/],
  [Buffer.from(`\ufeff${counted('1')}`, 'utf16le'), 1, /not in UTF-8/, /Save it as UTF-8/],
];

describe('a mistake in a file', () => {
  test.each(MISTAKES)('gets its line and a fix: %j', (text, line, message, fix) => {
    expect(errorOf({ 'main.tf': text })).toEqual({
      severity: 'error',
      source: `main.tf:${line}`,
      message: expect.stringMatching(message),
      fix: expect.stringMatching(fix),
    });
  });

  onEachEngine('is one', (engine) => {
    test.each(MISTAKES)('%j', (text) => {
      expect(runEngine(engine, writeFiles(scratchDirectory(), { 'main.tf': text }), ['validate']).status).toBe(1);
    });
  });

  test('in JSON gets its line, also inside a string', () => {
    expect(errorOf({ 'main.tf.json': '{\n"locals": {\n"a": 1,\n}\n}' })).toMatchObject({ source: 'main.tf.json:4' });
    expect(errorOf({ 'main.tf.json': '{\n"locals": {\n"a": "${1 +}"\n}\n}' })).toMatchObject({
      source: 'main.tf.json:3',
    });
  });
});

describe('a module that cannot be read', () => {
  const call = (source: string) => `\nmodule "m" {\n  source = "${source}"\n}\n`;

  test.each<[string, Files, string, string, RegExp, RegExp]>([
    [
      'has a syntax error',
      { 'main.tf': call('./m'), 'm/main.tf': counted('2 +') },
      'module.m',
      'm/main.tf:2',
      /Expected an expression/,
      /Write a value/,
    ],
    ['is not there', { 'main.tf': call('./m') }, 'module.m', 'main.tf:2', /no folder m\./, /source/],
    [
      'is an empty folder',
      { 'main.tf': call('./m'), 'm/README.md': '' },
      'module.m',
      'main.tf:2',
      /m has no \.tf/,
      /source/,
    ],
    ['is not installed', { 'main.tf': call('example/far/away') }, 'module.m', 'main.tf:2', /not installed/, /init/],
    [
      'lacks its ./',
      { 'main.tf': call('a/m'), 'a/m/main.tf': '' },
      'module.m',
      'main.tf:2',
      /does not start with/,
      /"\.\/a\/m"/,
    ],
    ['is the root', { 'main.tf': call('./') }, 'module.m', 'main.tf:2', /calls itself/, /Remove this call/],
    [
      'calls itself by way of another',
      { 'main.tf': call('./a'), 'a/main.tf': call('../b'), 'b/main.tf': call('../a') },
      'module.m.module.m.module.m',
      'b/main.tf:2',
      /in a calls itself/,
      /Remove this call/,
    ],
  ])('since it %s is named as unread, with the line and a fix', (_, files, address, source, message, fix) => {
    const { unread, warnings } = explain(files);
    expect(unread).toMatchObject([{ address }]);
    expect(warnings).toEqual([
      { severity: 'warning', source, message: expect.stringMatching(message), fix: expect.stringMatching(fix) },
    ]);
    expect(warnings[0]!.message).toContain(`${address} is unread`);
  });

  test('is any past the limit of calls', () => {
    const twice = (at: number) => ['a', 'b'].map((name) => `module "${name}" { source = "../m${at + 1}" }\n`).join('');
    const files = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`m${at}/main.tf`, twice(at)]));
    const { warnings } = explain({ ...files, 'm40/main.tf': '', 'main.tf': call('./m0') });
    expect(warnings.at(-1)!.message).toMatch(/More than 10,000 module calls/);
  });
});

test('a module that the engine has installed is read from there', () => {
  const files = {
    'main.tf': 'module "far" {\n source = "example/far/away"\n n = 3\n}',
    '.terraform/modules/modules.json': JSON.stringify({ Modules: [{ Key: 'far', Dir: '.terraform/modules/far' }] }),
    '.terraform/modules/far/main.tf': `variable "n" {}\n${counted('var.n')}`,
  };
  expect(sizes(files)).toEqual({ 'module.far.terraform_data.it': 'synth 3' });
});

test.each([
  ['a/b/aws', '~> 1.2', 'example.org/a/b/aws', true],
  ['A/b/aws//sub', '>= 1.0, < 2, != 1.4.1', 'example.org/a/b/aws//sub', true],
  ['github.com/a/b?ref=v1', '', 'git::https://github.com/a/b.git?ref=v1', true],
  ['github.com/a/b', '', 'git::https://github.com/a/b.git', true],
  ['a/other/aws', '', 'example.org/a/b/aws', false],
  ['a/b/aws', '2.0.0', 'example.org/a/b/aws', false],
  ['a/b/aws', '~> 1.2.0', 'example.org/a/b/aws', false],
  ['a/b/aws', '> 1.4', 'example.org/a/b/aws', false],
  ['github.com/a/b?ref=v2', '', 'git::https://github.com/a/b.git?ref=v1', false],
])('a call of %s %s reads version 1.4.0 of %s: %s', (source, version, Source, isRead) => {
  const files = {
    'main.tf': `module "far" {\n source = "${source}"\n ${version && `version = "${version}"`}\n}`,
    '.terraform/modules/modules.json': JSON.stringify({
      Modules: [{ Key: 'far', Source, Version: '1.4.0', Dir: 'far' }],
    }),
    'far/main.tf': counted('3'),
  };
  expect(Object.values(sizes(files))).toEqual(isRead ? ['synth 3'] : []);
});

test('a JSON file may be a list of objects', () => {
  const main = [{ locals: { n: 2 } }, { resource: { terraform_data: { it: { count: '${local.n}' } } } }];
  expect(sizes({ 'main.tf.json': JSON.stringify(main) })).toEqual({ 'terraform_data.it': 'synth 2' });
});

test('a byte order mark, CRLF, a folder named like a file, and drafts change nothing', () => {
  const root = scratchDirectory();
  for (const name of ['old.tf', 'old.tf.json', 'old.auto.tfvars']) fs.mkdirSync(path.join(root, name));
  const text = `\ufeff# a comment\n${counted('length(split("\\n", <<-É\n    a\n    b\n    É\n  ))')}`.replaceAll(
    '\n',
    '\r\n',
  );
  expect(sizes({ 'main.tf': text, '.#main.tf': '@', 'main.tf~': '@' }, {}, [], root)).toEqual({
    'terraform_data.it': 'synth 3',
  });
});

describe('an override file', () => {
  const main = `variable "n" {\n type = number\n default = 1\n}\nlocals { extra = 10 }\n${counted('var.n + local.extra')}`;

  test.each(['override.tf', 'a_override.tf', 'override.tofu'])('named %s changes only what it sets', (name) => {
    const override =
      'variable "n" { default = "2" }\nlocals { extra = 20 }\nresource "terraform_data" "it" { input = 1 }';
    expect(sizes({ 'main.tf': main, [name]: override })).toEqual({ 'terraform_data.it': 'plan 22' });
  });

  test('replaces the nested blocks of one type, and merges lifecycle', () => {
    const files = {
      'main.tf': `resource "terraform_data" "a" {}
data "x_y" "d" {
  filter { name = terraform_data.a.id }
}
resource "terraform_data" "on" {
  lifecycle { enabled = false }
}
${counted('data.x_y.d.n')}`,
      'override.tf': `data "x_y" "d" {
  filter { name = "a" }
}
resource "terraform_data" "on" {
  lifecycle { prevent_destroy = true }
}`,
    };
    expect(sizes(files)).toEqual({ 'terraform_data.on': 'synth 0', 'terraform_data.it': 'plan 0-' });
  });

  test('cannot set or change enabled', () => {
    const block = (name: string, enabled?: boolean) =>
      `resource "terraform_data" "${name}" {\n${enabled === undefined ? '' : `lifecycle { enabled = ${enabled} }`}\n}\n`;
    const files = { 'main.tf': block('a', true) + block('b'), 'override.tf': block('a', false) + block('b', false) };
    expect(sizes(files)).toEqual({ 'terraform_data.a': 'synth 1' });
  });

  test('cannot declare what no other file does', () => {
    expect(errorOf({ 'main.tf': '', 'override.tf': counted('1') })).toMatchObject({ source: 'override.tf:1' });
  });
});

test("a dynamic block's iterator is its item, and hides a resource type of the same name", () => {
  const data = (iterator: string, read: string) => `resource "terraform_data" "a" {}
data "x_y" "d" {
  dynamic "filter" {
    for_each = { a = 1 }
    ${iterator}
    content { name = ${read} }
  }
}
${counted('data.x_y.d.n')}`;
  const classOf = (text: string) => explain({ 'main.tf': text }).counts[0]!.known;
  expect(classOf(data('', 'filter.value'))).toBe('plan');
  expect(classOf(data('iterator = terraform_data', 'terraform_data.key'))).toBe('plan');
  expect(classOf(data('iterator = item', '[item.key, terraform_data.a.id]'))).toBe('apply');
});

test('a block with enabled is null when it is off', () => {
  const main = `variable "on" { type = bool }
resource "terraform_data" "a" {
  lifecycle { enabled = var.on }
}
${counted('terraform_data.a != null ? 1 : 0')}`;
  const sizeWith = (vars: Record<string, string>) => sizes({ 'main.tf': main }, vars)['terraform_data.it'];
  expect([{}, { on: 'true' }, { on: 'false' }].map(sizeWith)).toEqual(['plan 0-1', 'plan 1', 'plan 0']);
});

test.each([
  ['set(string)', '["a", "a", "b"]', 'length(module.m.o)', 'synth 2'],
  ['string', '1', 'module.m.o == "1" ? 1 : 0', 'synth 1'],
  ['object({ n = optional(number, 3) })', '{}', 'module.m.o.n', 'synth 3'],
  ['list(string)', '[terraform_data.a.id, "b"]', 'length(module.m.o)', 'synth 2'],
  ['set(string)', '[terraform_data.a.id, "b"]', 'length(module.m.o)', 'apply 1-2'],
])('an output is converted to its type: %s of %s', (type, value, count, size) => {
  const files = {
    'main.tf': `module "m" { source = "./m" }\n${counted(count)}`,
    'm/main.tf': `resource "terraform_data" "a" {}\noutput "o" {\n  type = ${type}\n  value = ${value}\n}`,
  };
  expect(sizes(files)).toEqual({ 'terraform_data.it': size });
});

test('a count that cannot be computed gets a fix in HCL, and one past a limit is not blamed on the engine', () => {
  const { counts } = explain({ 'main.tf': counted('1.5', 'a') + counted('3000000', 'b') });
  expect(counts.map(({ note }) => note)).toEqual([
    expect.stringMatching(/Round it with ceil\(\) or floor\(\)\.$/),
    expect.stringMatching(/^Stagecraft does not compute/),
  ]);
});

describe('a variable', () => {
  test.each([
    ['default = null', 'plan 1'],
    ['default = { on = "false" }', 'plan 0'],
    ['', 'plan 0-1'],
  ])('passes a map to an object whose optional attribute has another type: %s', (fallback, size) => {
    const files = {
      'main.tf': `variable "m" {\n  type = map(string)\n  ${fallback}\n}\nmodule "c" {\n  source = "./c"\n  o = var.m\n}`,
      'c/main.tf': `variable "o" {\n  type = object({ on = optional(bool), more = optional(list(string)) })\n}\n${counted('var.o == null ? 1 : 0')}`,
    };
    expect(Object.values(sizes(files))).toEqual([size]);
  });

  const main = `variable "n" { default = 1 }\n${counted('var.n')}`;
  const layers: Files[] = [
    { 'terraform.tfvars': 'n = 3' },
    { 'terraform.tfvars.json': '{ "n": 4 }' },
    { 'a.auto.tfvars': 'n = 5' },
    { 'b.auto.tfvars.json': '{ "n": 6 }' },
  ];

  test("takes the value that the engine's order gives", () => {
    const valueOf = (files: Files, vars = {}, varFiles: string[] = []) =>
      explain({ 'main.tf': main, 'x.tfvars': 'n = 7', ...files }, vars, varFiles).counts[0]!.value;
    const values = [valueOf({})];
    process.env.TF_VAR_n = '2';
    for (let at = 0; at <= layers.length; at++) values.push(valueOf(Object.assign({}, ...layers.slice(0, at))));
    values.push(valueOf(layers[3]!, {}, ['x.tfvars']), valueOf(layers[3]!, { n: '8' }, ['x.tfvars']));
    expect(values).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  });

  test('is text on the command line unless its type is a collection', () => {
    const lengthOf = (declaration: string) =>
      explain({ 'main.tf': `variable "v" { ${declaration} }\n${counted('length(var.v)')}` }, { v: '["a"]' }).counts[0]!
        .value;
    expect(['', 'type = string', 'type = any', 'type = list(string)'].map(lengthOf)).toEqual([5, 5, 1, 1]);
  });

  test.each<[Record<string, string>, string, string | undefined, RegExp]>([
    [{ v: '[hunter2]' }, '', '--var v', /bare name/],
    [{ v: '["hunter2"' }, '', '--var v', /never closed/],
    [{}, '\nv = "hunter2"', 'terraform.tfvars:2', /does not fit the variable "v"/],
    [{}, 'v = ["a" hunter2]', 'terraform.tfvars:1', /found a name/],
    [{ w: 'hunter2' }, '', undefined, /no such variable/],
  ])('with a wrong value %j %j is refused, and the value is not shown', (vars, file, source, message) => {
    const diagnostic = errorOf({ 'main.tf': 'variable "v" { type = list(string) }', 'terraform.tfvars': file }, vars);
    expect([diagnostic.source, diagnostic.message]).toEqual([source, expect.stringMatching(message)]);
    expect(JSON.stringify(diagnostic)).not.toContain('hunter2');
  });
});
