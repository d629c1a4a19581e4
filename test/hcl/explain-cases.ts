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
const forEach = (text: string, known: string, size: string | number): Case => ({
  repeat: `for_each = ${text}`,
  known,
  size: String(size),
});
/** A module that gives back its variable `v`. */
const echo = (declaration: string, call: string): Partial<Case> => ({
  more: `module "m" {\n source = "./m"\n ${call}\n}`,
  files: { 'm/main.tf': `variable "v" {\n${declaration}\n}\noutput "v" { value = var.v }\n` },
});
const state = (argument: string): Partial<Case> => ({
  more: `data "terraform_remote_state" "d" {\n backend = "local"\n config = { path = "\${path.module}/other.json" }\n ${argument}\n}`,
  files: { 'other.json': '{ "version": 4, "outputs": { "n": { "value": 2, "type": "number" } } }' },
});

export const CASES: readonly Case[] = [
  count('2 + 3 * 4 - 10 / 5 - (1 + 1) * -1', 'synth', 14),
  count('1 < 2 && !local.off || local.off ? 7 % 4 : 0', 'synth', 3),
  count('true ? 1 : false ? 2 : 3', 'synth', 1),
  count('length(" a ${1} \\u00e9\\n$${x} ")', 'synth', 12),
  count('length("${["a", "b"]}")', 'synth', 2),
  count('length("a ${~ "b"}")', 'plan', '0-'),
  count('9007199254740993 - 9007199254740992', 'synth', 1),
  count('length([{ a = [1, 2, 3] }, { a = [4] }].*.a[0])', 'synth', 3),
  count('length({ a = 1, b = 2 }[*])', 'synth', 1),
  count('length(var.names)', 'plan', '0-'),
  count('length(var.names) > 0 ? 2 : 1', 'plan', '1-2'),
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
  count('terraform_data.a != null ? 1 : 0', 'synth', 1),
  count('local.off ? length(terraform_data.a.output) : 1', 'synth', 1),
  count('try(local.ids.missing, 2, length(terraform_data.a.output))', 'synth', 2),
  count('length(try(local.ids, []))', 'apply', '0-3'),
  count('coalesce(1, length(terraform_data.a.output))', 'synth', 1),
  count('lookup({ n = 2, id = terraform_data.a.id }, "n", 0)', 'undetermined', 2),
  count('length(distinct(local.ids))', 'apply', '1-3'),
  count('length(split(",", join(",", local.ids)))', 'apply', '3-'),
  count('length(formatlist("%s/32", local.ids))', 'synth', 3),
  count('length(setproduct(["a", "b"], local.ids))', 'synth', 6),
  count('length([for id in local.ids : id if id != ""])', 'apply', '0-3'),
  count('length([for at, id in local.ids : id if at > 0])', 'synth', 2),
  forEach('{ for at, one in terraform_data.three : at => one.id }', 'synth', 3),
  forEach('toset(var.names)', 'plan', '0-'),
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
  count('local.n', 'synth', 2, {
    files: { 'more.tf.json': '{ "locals": { "l": "${[1, 2]}", "n": "${length(local.l)}" } }' },
  }),
  count('1', 'synth', 5, { files: { 'override.tf': 'resource "terraform_data" "it" { count = 5 }' } }),
  count('length(uuid())', 'never', '0-'),
];
