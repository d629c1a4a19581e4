import type { Files } from '../support/project';

/** The count of `terraform_data.it`, its class and its size. `files` go beside the root, and `more` into it. */
export interface Case {
  readonly repeat: string;
  readonly known: string;
  readonly size: string;
  readonly more?: string;
  readonly files?: Files;
}

const PRELUDE = `resource "terraform_data" "a" { input = tolist(["x", "y"]) }
resource "terraform_data" "b" { input = [terraform_data.a.id, terraform_data.a.output] }
resource "terraform_data" "three" { count = 3 }
resource "terraform_data" "none" { count = 0 }
variable "names" {
  type    = list(string)
  default = ["p", "q"]
}
locals {
  ids = terraform_data.three[*].id
  off = false
}
`;

export const filesOf = ({ repeat, more = '', files }: Case): Files => ({
  'main.tf': `${PRELUDE}resource "terraform_data" "it" {\n  ${repeat}\n}\n${more}\n`,
  ...files,
});

const count = (text: string, known: string, size: string | number, rest: Partial<Case> = {}): Case => ({
  repeat: `count = ${text}`,
  known,
  size: String(size),
  ...rest,
});
const forEach = (text: string, known: string, size: string | number, rest: Partial<Case> = {}): Case => ({
  repeat: `for_each = ${text}`,
  known,
  size: String(size),
  ...rest,
});
/** A module that gives back its variable `v`. */
const echo = (declaration: string, call: string, output = ''): Partial<Case> => ({
  more: `module "m" {\n source = "./m"\n ${call}\n}`,
  files: { 'm/main.tf': `variable "v" {\n${declaration}\n}\noutput "v" {\n value = var.v\n ${output}\n}\n` },
});
const state = (argument: string): Partial<Case> => ({
  more: `data "terraform_remote_state" "d" {\n backend = "local"\n config = { path = "\${path.module}/other.json" }\n ${argument}\n}`,
  files: { 'other.json': '{ "version": 4, "outputs": { "n": { "value": 2, "type": "number" } } }' },
});

const PAIR = { more: 'resource "terraform_data" "pair" { input = ["x", "y"] }' };
/** The data source depends on something that has no instance, and that reads a pending resource. */
const behindEmpty = (argument: string, block: string): Partial<Case> => ({
  more: `${state(argument).more}\n${block}`,
  files: { ...state('').files, 'm/main.tf': 'variable "v" {}' },
});

export const CASES: readonly Case[] = [
  count('2 + 3 * 4 - 10 / 5 - (1 + 1) * -1', 'synth', 14),
  count('1 < 2 && !local.off || local.off ? 7 % 4 : 0', 'synth', 3),
  count('true ? 1 : false ? 2 : 3', 'synth', 1),
  count('length(" a ${1} \\u00e9\\n$${x} ")', 'synth', 12),
  count('length("${["a", "b"]}")', 'synth', 2),
  count('length("a ${~ "b"}")', 'synth', 2),
  count('9007199254740993 - 9007199254740992', 'synth', 1),
  count('length([{ a = [1, 2, 3] }, { a = [4] }].*.a[0])', 'synth', 3),
  count('length({ a = 1, b = 2 }[*])', 'synth', 1),
  count('length(var.names)', 'plan', 1),
  count('length(var.names) > 0 ? 2 : 1', 'plan', 2),
  count('length(terraform_data.three)', 'synth', 3),
  count('length(local.ids)', 'synth', 3),
  count('length(terraform_data.a[*].id)', 'synth', 1),
  count('length(compact(terraform_data.none[*].id))', 'synth', 0),
  count('length(compact(values(terraform_data.one)[*].id))', 'apply', '0-1', {
    more: 'resource "terraform_data" "one" { for_each = { a = 1 } }',
  }),
  count('length(terraform_data.a.input)', 'plan', '0-'),
  count('length(terraform_data.b.input)', 'plan', '0-'),
  count('length(terraform_data.b.input[1])', 'apply', '0-'),
  count('length(terraform_data.a.output)', 'apply', '0-'),
  count('length(terraform_data.b.output)', 'plan', '0-'),
  count('length([for one in terraform_data.b.output : 1])', 'apply', '0-'),
  count('length(tolist(terraform_data.pair.output))', 'apply', '0-', PAIR),
  count('length(flatten(terraform_data.pair.output))', 'apply', '0-', PAIR),
  count('length(flatten([terraform_data.text.output]))', 'plan', '0-', {
    more: 'resource "terraform_data" "text" { input = "a" }',
  }),
  forEach('terraform_data.keyed.output', 'apply', '0-', {
    more: 'resource "terraform_data" "keyed" { input = { a = 1 } }',
  }),
  count('terraform_data.a != null ? 1 : 0', 'synth', 1),
  count('local.off ? length(terraform_data.a.output) : 1', 'synth', 1),
  count('try(local.ids.missing, 2, length(terraform_data.a.output))', 'synth', 2),
  count('length(try(local.ids, []))', 'apply', '0-3'),
  count('coalesce(1, length(terraform_data.a.output))', 'synth', 1),
  count('lookup({ n = 2, id = terraform_data.a.id }, "n", 0)', 'synth', 2),
  count('length(distinct(local.ids))', 'apply', '1-3'),
  count('length(split(",", join(",", local.ids)))', 'apply', '3-'),
  count('length(formatlist("%s/32", local.ids))', 'synth', 3),
  count('length(setproduct(["a", "b"], local.ids))', 'synth', 6),
  count('length([for id in local.ids : id if id != ""])', 'apply', '0-3'),
  count('length([for at, id in local.ids : id if at > 0])', 'synth', 2),
  forEach('{ for at, one in terraform_data.three : at => one.id }', 'synth', 3),
  forEach('toset(var.names)', 'plan', 1),
  forEach('toset(local.ids)', 'apply', '1-3'),
  count('length(module.m.v)', 'synth', 3, echo('type = list(string)', 'v = local.ids')),
  count('length(module.m.v)', 'apply', '1-3', echo('type = set(string)', 'v = local.ids')),
  count('length(module.m.v)', 'synth', 1, echo('type = set(string)', 'v = ["a", "a"]')),
  count('length(module.m.v)', 'synth', 1, echo('type = map(set(string))', 'v = { a = local.ids }')),
  count('length(module.m.v.a)', 'apply', '1-3', echo('type = map(set(string))', 'v = { a = local.ids }')),
  count('module.m.v', 'synth', 4, echo('default = 4', '')),
  count('module.m.v', 'synth', 4, echo('default = 4\nnullable = false', 'v = null')),
  count('module.m.v.n', 'synth', 5, echo('type = object({ n = optional(number, 5) })', 'v = {}')),
  count('sum(module.m[*].v)', 'synth', 3, echo('', 'count = 3\nv = count.index')),
  count(
    'module.m["b"].v',
    'synth',
    2,
    echo('', 'for_each = { a = terraform_data.a.id, b = 2 }\nv = each.key == "b" ? 2 : 0'),
  ),
  count('data.terraform_remote_state.d.outputs.n', 'plan', '0-', state('')),
  count('data.terraform_remote_state.d.outputs.n', 'apply', '0-', state('depends_on = [terraform_data.a]')),
  count('data.terraform_remote_state.d.outputs.n', 'apply', '0-', state('defaults = { x = terraform_data.a.input }')),
  count('length(data.terraform_remote_state.d.backend)', 'plan', '0-', state('depends_on = [terraform_data.a]')),
  count(
    'data.terraform_remote_state.d.outputs.n',
    'apply',
    '0-',
    behindEmpty('depends_on = [module.m]', 'module "m" {\n source = "./m"\n count = 0\n v = terraform_data.a.id\n}'),
  ),
  count(
    'data.terraform_remote_state.d.outputs.n',
    'apply',
    '0-',
    behindEmpty(
      'lifecycle {\n precondition {\n condition = length(terraform_data.off) == 0\n error_message = "No."\n}\n}',
      'resource "terraform_data" "off" {\n count = 0\n input = terraform_data.a.id\n}',
    ),
  ),
  count('local.n', 'synth', 2, {
    files: { 'more.tf.json': '{ "locals": { "l": "${[1, 2]}", "n": "${length(local.l)}" } }' },
  }),
  count('1', 'synth', 5, { files: { 'override.tf': 'resource "terraform_data" "it" { count = 5 }' } }),
  count('length(uuid())', 'never', '0-'),
  count('sensitive(2)', 'synth', 2),
  forEach('toset([])', 'synth', 0),
  forEach('local.off ? [] : toset(["a"])', 'synth', 1),
  forEach('{ a = sensitive(1) }', 'synth', 1),
  forEach('try(merge({ a = sensitive(1) }, { b = 2 }), {})', 'synth', 2),
  forEach('lookup({ a = { x = 1 }, b = sensitive(1) }, "a", {})', 'synth', 1),
  forEach('toset(nonsensitive(sensitive(["a"])))', 'synth', 1),
  forEach('{ a = module.m.v }', 'synth', 1, echo('sensitive = true', 'v = 1', 'sensitive = true')),
  count('module.m[0].w', 'synth', 2, {
    more: 'module "m" {\n source = "./m"\n count = 1\n a = 2\n b = module.m[0].v\n}',
    files: {
      'm/main.tf': 'variable "a" {}\nvariable "b" {}\noutput "v" { value = var.a }\noutput "w" { value = var.b }',
    },
  }),
];

const refused = (one: Case, note: RegExp) => ({ ...one, note });
const keys = (text: string, rest?: Partial<Case>) => forEach(text, 'undetermined', '', rest);
const cyclic = (text: string, more: string) => refused(count(text, 'undetermined', '', { more }), /refuses a cycle/);

/** No engine plans these, though most have a size. */
export const REFUSED = [
  refused(keys('["a", "b"]'), /but is a list/),
  refused(keys('[]'), /but is a list/),
  refused(keys('var.names'), /but is a list/),
  refused(keys('toset([1, 2])'), /set of the type number/),
  refused(keys('"a"'), /no collection/),
  refused(keys('toset(sensitive(["a"]))'), /made from sensitive\(\)/),
  refused(keys('{ for one in [sensitive("a")] : one => 1 }'), /made from sensitive\(\)/),
  refused(keys('var.s', { more: 'variable "s" {\n default = { a = 1 }\n sensitive = true\n}' }), /made from var\.s /),
  refused(keys('module.m.v', echo('', 'v = { a = 1 }', 'sensitive = true')), /made from module\.m\.v /),
  ...['["a"]', 'sensitive({ a = 1 })'].map((text) =>
    refused(
      count('length(terraform_data.o)', 'undetermined', '', {
        more: `resource "terraform_data" "o" { for_each = ${text} }`,
      }),
      /for_each of terraform_data\.o/,
    ),
  ),
  cyclic('local.x', 'locals {\n x = local.y\n y = local.x\n}'),
  cyclic('length(local.x)', 'locals { x = [local.x] }'),
  cyclic('length(terraform_data.o)', 'resource "terraform_data" "o" { count = length(terraform_data.it) }'),
  cyclic('length(terraform_data.o.id)', 'resource "terraform_data" "o" { input = terraform_data.it }'),
];
