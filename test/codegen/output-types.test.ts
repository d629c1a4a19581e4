import fs from 'node:fs';
import path from 'node:path';
import { satisfies } from '../../lib/program/constraints';
import { Schemas } from '../../lib/codegen/schemas';
import { onEachEngineWithProviders } from '../support/engines';
import { project, run, synth, writeFiles } from '../support/project';
import { generate, literalOf, NO_TYPE_ERRORS, TSCONFIG, typeCheck } from './support';

const cdk = (...modules: string[]) => ({ 'cdk.json': JSON.stringify({ app: 'main.ts', modules }) });
const NO_ENGINE = ['get', '--engine', './no-such-engine'];
const classOf = (directory: string) => fs.readFileSync(path.join(directory, '.gen/modules/it.ts'), 'utf8');
const typesIn = (code: string) =>
  [...code.matchAll(/get \w+\(\): stagecraft\.Token<(.*)>/g)].map(([, type]) => type!.replaceAll('stagecraft.', ''));
const outputs = (values: string[]) => values.map((value, at) => `output "o${at}" { value = ${value} }`).join('\n');

const DECLARATIONS = `
terraform {
  required_providers {
    dice = { source = "hashicorp/random", version = ">= 3.0" }
  }
}
variable "on" { type = bool }
variable "anything" { default = 1 }
variable "zones" {
  type    = set(string)
  default = ["a", "b"]
}
variable "disks" {
  type    = map(object({ gb = number, label = optional(string) }))
  default = { a = { gb = 1 } }
}
locals {
  pair  = { a = 1, b = "x" }
  maybe = var.on ? { a = "x" } : null
}
resource "random_integer" "counted" {
  provider = dice
  count    = var.on ? 1 : 0
  min      = 1
  max      = 2
}
resource "random_shuffle" "keyed" {
  provider = dice
  for_each = var.zones
  input    = [each.key]
}
resource "terraform_data" "built_in" { input = 1 }
module "inner" {
  source   = "./inner"
  for_each = var.disks
  given    = each.value.gb
  several  = [1, "x"]
}
`;
const INNER = `
variable "given" {}
variable "several" { type = list(any) }
output "given" { value = var.given }
output "several" { value = var.several }
`;

const CASES = [
  ['try(random_integer.counted[0].result, null)', 'number'],
  ['try(random_integer.counted[0].result, "")', 'any'],
  ['try(random_integer.counted[0].keepers, {})', 'Record<string, string>'],
  ['lookup(random_shuffle.keyed["a"], "added_later", 1)', 'any'],
  ['one(random_integer.counted[*].id)', 'string'],
  ['random_integer.counted', 'ItRandomInteger[]'],
  ['element(concat(random_integer.counted[*].result, [0]), 0)', 'number'],
  ['{ for k, v in random_shuffle.keyed : k => v.result }', 'Record<string, string[]>'],
  ['flatten(values(random_shuffle.keyed)[*].result)', 'string[]'],
  ['terraform_data.built_in.id', 'string'],
  ['module.inner["a"].given', 'number'],
  ['[for one in module.inner : one.several]', 'any[][]'],
  ['module.inner', 'Record<string, ItInnerModule>'],
  ['"${var.on}"', 'boolean'],
  ['"is ${var.on}"', 'string'],
  ['var.anything', 'any'],
  ['var.on ? var.anything : "x"', 'string'],
  ['var.on ? random_integer.counted[0].id : 1', 'any'],
  ['var.on ? local.pair : {}', 'Record<string, any>'],
  ['var.on ? { a = 1 } : { b = 2 }', 'Record<string, number>'],
  ['try(local.pair, {})', '{ a?: number; b?: string }'],
  ['var.on ? var.zones : []', 'ModuleSet<string>'],
  ['var.on ? var.zones : ["c"]', 'any'],
  ['var.zones[*]', 'string[]'],
  ['local.maybe[*].a', 'string[]'],
  ['[for k, v in var.zones : k]', 'string[]'],
  ['[for k, v in ["a"] : k]', 'number[]'],
  ['{ for k, v in var.disks : "all" => v.gb... }', 'Record<string, number[]>'],
  ['var.disks', 'Record<string, { gb: number; label: string }>'],
  ['merge(local.pair, { a = true })', '{ a: boolean; b: string }'],
  ['merge(local.pair, local.maybe)', '{ a: any; b: string }'],
  ['merge([for z in var.zones : { (z) = 1 }]...)', 'Record<string, number>'],
  ['lookup(local.pair, "a", null)', 'number'],
  ['lookup(tomap({ a = "x" }), "b", 1)', 'any'],
  ['tomap(local.pair)', 'Record<string, any>'],
  ['tolist([{ a = 1 }, { b = 2 }])', 'Record<string, number>[]'],
  ['coalesce(null, 1, 2)', 'number'],
  ['coalesce(1, "x")', 'string'],
  ['coalescelist([], [1])', 'number[]'],
  ['[1, "x"]', '[number, string]'],
  ['setunion(var.zones, ["c"])', 'ModuleSet<string>'],
  ['setproduct(["a"], [1])', '[string, number][]'],
  ['zipmap(keys(local.pair), [true, false])', 'Record<string, boolean>'],
  ['chunklist(range(3), 2)', 'number[][]'],
  ['length(var.zones) + 1', 'number'],
  ['jsondecode("1")', 'any'],
  ['null', 'any'],
] as const;

onEachEngineWithProviders('the types of outputs', (engine) => {
  test('hold for what the engine gives', () => {
    const directory = project({
      ...cdk('./it'),
      'tsconfig.json': TSCONFIG,
      'it/main.tf': DECLARATIONS + outputs(CASES.map(([value]) => value)),
      'it/inner/main.tf': INNER,
      'root/main.tf': `
        module "it" {
          source   = "../it"
          for_each = { on = true, off = false }
          on       = each.value
        }
        output "on" { value = module.it["on"] }
        output "off" { value = module.it["off"] }`,
    });
    const { status, stderr } = synth(directory, ['get', '--engine', engine.path]);
    expect([status, stderr.match(/^\w+(?=: installing)|warning/gm)]).toEqual([0, ['random', 'terraform']]);
    expect(typesIn(classOf(directory)).map((type, at) => [CASES[at]![0], type])).toEqual(CASES);

    const results = [['init'], ['apply', '-auto-approve'], ['output', '-json']].map((args) =>
      run(path.join(directory, 'root'), engine.path, args),
    );
    expect(results.map((result) => result.stderr)).toEqual(['', '', '']);
    const checks = Object.values<any>(JSON.parse(results[2]!.stdout)).flatMap(({ value, type }) =>
      Object.keys(value).map((name) => `holds(it.${name})(${literalOf(value[name], type[1][name])});`),
    );
    writeFiles(directory, {
      'use.ts': `
        import type { Input, Late } from 'stagecraft';
        import type { It } from './.gen/modules/it';
        declare const it: It;
        declare function holds<T>(token: Late<T>): (value: T) => void;
        ${checks.join('\n')}
        export const id: Input<string> = it.o4.toUpperCase();
        // @ts-expect-error A string is no list.
        export const subnets: Input<Set<string>> = it.o4;`,
    });
    expect(typeCheck(directory)).toEqual(NO_TYPE_ERRORS);
  });
});

describe('with no engine', () => {
  test('a warning names the outputs that need a schema, on every run', () => {
    const values = ['toy_box.a.id', '"${toy_box.a.id}-x"', 'length(other_box.a.id)', '[toy_box.a.id]'];
    const directory = project({
      ...cdk('./it'),
      'it/main.tf': `resource "toy_box" "a" {}\nresource "other_box" "a" {}\n${outputs(values)}`,
      'it/versions.tf.json': JSON.stringify({
        terraform: { required_providers: { toy: { source: 'acme/toy', configuration_aliases: ['toy.b'] } } },
      }),
    });
    for (const outcome of ['wrote 1 file', 'up to date']) {
      const { status, stdout, stderr } = synth(directory, NO_ENGINE);
      expect([status, stdout]).toEqual([0, `.gen/modules/it: ${outcome}\n`]);
      expect(stderr).toMatch(/cdk.json:1: warning: .* schema of acme\/toy, .*\n +o0, o3\n/);
      expect(stderr).not.toContain('other');
    }
    expect(typesIn(classOf(directory))).toEqual(['any', 'string', 'number', '[any]']);
  });

  test('a declared type, a cycle, a long chain and a doubling value all get a type', () => {
    const chain = (name: string, length: number, next: (previous: string) => string) =>
      Array.from({ length }, (_, at) => `${name}${at + 1} = ${next(`local.${name}${at}`)}`).join('\n');
    const directory = project({
      ...cdk('./it'),
      'it/main.tf': `
        locals {
          loop = [local.loop]
          a0 = 1
          b0 = 1
          ${chain('a', 5000, (previous) => previous)}
          ${chain('b', 60, (previous) => `{ x = ${previous}, y = ${previous} }`)}
        }
        output "declared" {
          type  = string
          value = 1
        }
        ${outputs(['local.loop', 'local.a5000', 'true ? local.b60 : local.b60'])}`,
    });
    expect(synth(directory, NO_ENGINE)).toMatchObject({ status: 0, stderr: '' });
    expect(typesIn(classOf(directory))).toEqual(['string', '[any]', 'any', 'ItO2Output']);
  });

  test('an output fits wherever the engine converts it, as it did when it was `any`', () => {
    const attributes = {
      from_port: { type: 'number', required: true },
      cidr_blocks: { type: ['set', 'string'], optional: true },
    };
    const rule = { nesting_mode: 'list', block: { attributes } };
    const block = {
      attributes: {
        name: { type: 'string', optional: true },
        size: { type: 'number', optional: true },
        subnets: { type: ['list', 'string'], optional: true },
        tags: { type: ['map', 'string'], optional: true },
      },
      block_types: {
        rule,
        main_rule: { ...rule, max_items: 1 },
        group: { ...rule, block: { block_types: { rule } } },
      },
    };
    const directory = project({
      ...cdk('./it'),
      ...generate('toy', { provider: { block }, resource_schemas: { toy_box: { block } } }),
      'tsconfig.json': TSCONFIG,
      'it/main.tf': `
        variable "zones" { type = map(set(string)) }
        variable "label" { type = string }
        locals { rule = { from_port = 80, cidr_blocks = ["10.0.0.0/8"] } }
        output "id" { value = "a" }
        output "port" { value = 80 }
        output "ids" { value = toset(["a"]) }
        output "by_zone" { value = { a = ["a"] } }
        output "rule" { value = local.rule }
        output "rules" { value = toset([local.rule]) }`,
      'use.ts': `
        import { Fn, forEach, token, type Input, type Stack, type Token } from 'stagecraft';
        import { simulate } from 'stagecraft/testing';
        import { It } from './.gen/modules/it';
        import { Box } from './.gen/toy/box';
        import { ToyProvider } from './.gen/toy/provider';
        declare const stack: Stack;
        declare const it: It;
        export const lists: Token<string[]>[] = [it.ids, it.ids.distinct(), Fn.distinct(it.ids), token({ a: it.ids }).get('a')];
        export const inputs: [Input<string[]>, Token<Set<string>>] = [it.ids.filter((id) => id.startsWith('a')), it.ids];
        forEach(stack, 'each', it.rules, (scope, rule) => new Box(scope, 'a', { size: rule.get('from_port') }));
        new Box(stack, 'a', { name: it.port, subnets: it.ids, tags: { Port: it.port }, rule: it.rules, mainRule: it.rule });
        new Box(stack, 'b', { rule: [it.rule, { fromPort: 1 }], group: [{ rule: it.rules.filter(() => true) }] });
        new ToyProvider(stack, 'p', { name: it.port, rule: it.rules, alias: 'a' });
        new It(stack, 'it', { zones: it.byZone, label: it.port });
        const [box] = simulate(stack, { given: [[it.ids, ['a']]] }).instances(Box);
        export const name: string | null | undefined = box?.args.name;
        // @ts-expect-error A string is no list.
        new Box(stack, 'c', { subnets: it.id });
        // @ts-expect-error A string is no number.
        new Box(stack, 'c', { size: it.id });
        // @ts-expect-error These objects lack a field.
        new Box(stack, 'c', { mainRule: it.byZone });
        // @ts-expect-error Any other number stays a number.
        new Box(stack, 'c', { name: it.ids.length });
        // @ts-expect-error What is written out has one spelling.
        new Box(stack, 'c', { rule: [{ from_port: 1 }] });
        // @ts-expect-error There is no such argument.
        new Box(stack, 'c', { nmae: 'a' });
        // @ts-expect-error The value has only the module's spelling.
        it.rule.get('fromPort');`,
    });
    expect(synth(directory, NO_ENGINE)).toMatchObject({ status: 0, stderr: '' });
    expect(typeCheck(directory)).toEqual(NO_TYPE_ERRORS);
  });

  test('large types get names, equal ones share a name, and lines stay short', () => {
    const fields = Array.from({ length: 40 }, (_, at) => `field_${at} = optional(string)`).join(', ');
    const variable = (name: string) => `
      variable "${name}" {
        type        = list(object({ ${fields} }))
        description = "${'Ends */ nothing. '.repeat(40)}"
      }`;
    const directory = project({
      ...cdk('./it'),
      'tsconfig.json': TSCONFIG,
      'it/main.tf': `${['rules', 'more_rules'].map(variable).join('')}\n${outputs(['var.rules[0]', '{ "*/ `\\n" = 1 }'])}`,
      'use.ts': `
        import type { Input } from 'stagecraft';
        import type { It, ItArgs, ItRules } from './.gen/modules/it';
        declare const it: It;
        const rule: ItRules = { field_3: 'a' };
        export const args: ItArgs = { rules: [rule], moreRules: [it.o0] };
        export const tags: Input<Record<string, string>> = it.o0;`,
    });
    expect(synth(directory, NO_ENGINE)).toMatchObject({ status: 0, stderr: '' });
    const code = classOf(directory);
    expect(code.match(/(?<=^export \w+ )\w+/gm)).toEqual(['ItRules', 'ItO0Output', 'ItArgs', 'It']);
    expect(code).not.toMatch(/.{140}/);
    expect(typeCheck(directory)).toEqual(NO_TYPE_ERRORS);
  });
});

test('a provider is fetched again only for a module that rules out its release', async () => {
  const listed = { name: 'aws', source: 'aws', version: '~> 5.0', types: undefined, place: '' };
  const fetch = jest.fn(async ({ version }: any) => ({
    schema: {},
    version: version === '~> 5.0' ? '5.9.0' : '6.1.0',
  }));
  const schemas = new Schemas([listed], fetch);
  for (const version of [undefined, '>= 4', '>= 6.0', '~> 6.1']) await schemas.ofRequired('hashicorp/aws', version, '');
  await schemas.ofListed(listed);
  expect(fetch.mock.calls.map(([{ version }]) => version)).toEqual(['~> 5.0', '>= 6.0']);
});

test.each([
  ['>= 6.9, < 7', true],
  ['~> 6.9', true],
  ['~> 6.9.0', false],
  ['~> 5.0', false],
  ['6.28.1', true],
  ['!= 6.28.1', false],
  ['<= 6.28', false],
])('6.28.1 meets %s: %s', (constraint, expected) => {
  expect(satisfies('6.28.1', constraint)).toBe(expected);
});
