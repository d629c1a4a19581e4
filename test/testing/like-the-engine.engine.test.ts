import fs from 'node:fs';
import path from 'node:path';
import { simulateRoot } from 'stagecraft/testing';
import { expectSimulationOfState } from '../support/deployed';
import { mustRunEngine, onEachEngine, onEachEngineWithProviders, runEngine } from '../support/engines';
import { synth } from '../support/project';
import { folderOf, refusalOf } from './support';

const condition = (kind: string, test: string) => `${kind} {\n condition = ${test}\n error_message = "Not so."\n}`;
const data = (name: string, body: string) => `resource "terraform_data" "${name}" {\n${body}\n}\n`;
const calling = (args: string, inner: string) => ({
  'main.tf': `module "m" {\nsource = "./m"\n${args}\n}`,
  'm/main.tf': inner,
});
const SECRET = 'variable "s" {\n default = "secret-text"\n sensitive = true\n}\n';

/** Each has its mistake at the file and line that is named. */
const REFUSED: [string, string | Record<string, string>][] = [
  ['main.tf:3', calling('n = "x"', 'variable "n" { type = number }')],
  ['main.tf:3', calling('o = {}', 'variable "o" { type = object({ a = string }) }')],
  ['main.tf:3', calling('n = null', 'variable "n" { nullable = false }')],
  ['main.tf:3', calling('stray = 1', 'locals {}')],
  ['main.tf:1', calling('', 'variable "n" {}')],
  ['m/main.tf:3', calling('n = 0', `variable "n" {\n${condition('validation', 'var.n > 0')}\n}`)],
  ['main.tf:5', data('a', `count = 2\nlifecycle {\n${condition('precondition', 'count.index < 1')}\n}`)],
  [
    'main.tf:5',
    data('a', `input = 1\nlifecycle {\n${condition('postcondition', 'alltrue([for n in [self.input] : n > 1])')}\n}`),
  ],
  ['main.tf:5', `locals { n = 0 }\noutput "o" {\nvalue = 1\n${condition('precondition', 'local.n > 0')}\n}`],
  ['main.tf:2', data('a', 'for_each = ["a"]')],
  ['main.tf:2', data('a', 'count = -1')],
  ['main.tf:2', data('a', 'input = file("none.txt")')],
  ['main.tf:2', data('a', 'input = nosuch(1)')],
  ['main.tf:2', data('a', 'input = local.none')],
  ['main.tf:1', 'resorce "terraform_data" "a" {}'],
  ['main.tf:3', `variable "n" {\ndefault = 1\n${condition('validaton', 'var.n > 1')}\n}`],
  ['main.tf:2', data('a', 'depends_on = [terraform_data.none]')],
  ['main.tf:7', `${data('a', '')}${data('b', '')}moved {\nfrom = terraform_data.a\nto = terraform_data.b\n}`],
  ['main.tf:6', SECRET.replace('sensitive', 'ephemeral') + data('a', 'input = var.s')],
  ['main.tf:6', SECRET + data('a', 'for_each = { for x in [var.s] : x => x }')],
  ['main.tf:1', 'locals { unused = [1][2] }'],
  ['main.tf:6', SECRET + data('a', 'for_each = toset([var.s])')],
  ['main.tf:5', `${SECRET}output "o" { value = { a = var.s } }`],
];

const READS_SECRET =
  `keys(M) values(M) length(M) merge(M,{}) concat(L,[]) lookup(M,"b") lookup(M,"a") element(L,1) flatten([L])
  zipmap(["a","b"],L) reverse(L) tolist(L) slice(L,1,2) can(S) (true?["a"]:L) [for-v-in-L:v] L[*] toset(L) one([S]) coalesce("a",S)
  compact(L) distinct(L) contains(L,"x") S=="x" (true?"a":S) [for-v-in-L:1-if-v!=""] "a\${S}" length(S) jsonencode(M) nonsensitive(S)
  M.a M.b L[0] L[1] module.m.plain module.m.secret module.m.passed terraform_data.a.input terraform_data.a.id`
    .split(/\s+/)
    .map((text) =>
      text
        .replaceAll('-', ' ')
        .replace(/\b[ML]\b/g, 'local.$&')
        .replace(/\bS\b/g, 'var.s'),
    );

onEachEngine('a simulation', (engine) => {
  const apply = (folder: string) => {
    mustRunEngine(engine, folder, ['get']);
    return runEngine(engine, folder, ['apply', '-auto-approve']);
  };

  test.each(REFUSED)('refuses at %s what the engine refuses: %j', (place, files) => {
    const folder = folderOf(files);
    const message = refusalOf(() => simulateRoot(folder));
    expect(message).toContain(`${place}: error`);
    expect(message).not.toContain('secret-text');
    runEngine(engine, folder, ['get']);
    expect(runEngine(engine, folder, ['apply', '-auto-approve']).status).toBe(1);
  });

  test('takes the same values for sensitive', () => {
    const folder = folderOf({
      'main.tf': `${SECRET}${data('a', 'input = var.s')}
        locals {
          M = { a = var.s, b = "x" }
          L = [var.s, "x"]
        }
        module "m" {
          source = "./m"
          given  = var.s
        }
        ${READS_SECRET.map((text, at) => `output "o${at}" { value = nonsensitive(sensitive([${JSON.stringify(text).replace('$', '')}, issensitive(${text})])) }`).join('\n')}`,
      'm/main.tf': `variable "given" {}
        output "plain" { value = "a" }
        output "passed" { value = var.given }
        output "secret" {
          value     = "a"
          sensitive = true
        }`,
    });
    expect(apply(folder).stderr).toBe('');
    expectSimulationOfState(folder, { withArguments: true });
  });

  test('has the same types, defaults, files and checks', () => {
    const folder = folderOf({
      'main.tf': `module "m" {
          source = "./m"
          rules  = [{ port = "80" }, { port = 443, peer = { name = "x" }, stray = 1 }]
          tags   = { a = 1, b = true }
          name   = null
        }
        output "all" { value = module.m }
        check "size" {
          ${condition('assert', 'length(module.m.rules) > 2')}
        }`,
      'm/main.tf': `variable "rules" {
          type = list(object({ port = number, peer = optional(object({ name = optional(string, "any") }), {}) }))
        }
        variable "tags" { type = map(string) }
        variable "name" {
          default  = "fallback"
          nullable = false
        }
        output "rules" { value = var.rules }
        output "tags" { value = var.tags }
        output "text" { value = [templatefile("\${path.module}/t.tftpl", { name = var.name }), file("top.txt"), path.module] }`,
      'm/t.tftpl': '%{ for n in [1, 2] }${name}${n} %{ endfor }',
      'top.txt': 'top',
    });
    const { stdout } = apply(folder);
    expectSimulationOfState(folder, { withArguments: true });
    expect(stdout).toContain('Check block assertion failed');
    expect(simulateRoot(folder).warnings).toMatchObject([{ message: 'An assertion of check.size fails: Not so.' }]);
  });
});

onEachEngineWithProviders('a simulation with a state', (engine) => {
  test('answers "what if", changes no file and shows no secret', () => {
    const folder = folderOf(`variable "copies" { default = 1 }
      variable "fail" { default = false }
      resource "random_password" "db" { length = 20 }
      resource "random_pet" "zone" { length = 3 }
      ${data('copy', 'input = "user:${random_password.db.result}"')}
      ${data('host', 'count = var.copies * length(split("-", random_pet.zone.id))\ninput = [random_pet.zone.id, upper(terraform_data.copy.output)]')}
      ${data('bad', 'count = var.fail ? tonumber(terraform_data.copy.output) : 0')}`);
    mustRunEngine(engine, folder, ['init']);
    mustRunEngine(engine, folder, ['apply', '-auto-approve', '-target=random_pet.zone']);
    mustRunEngine(engine, folder, ['apply', '-auto-approve']);
    const state = path.join(folder, 'terraform.tfstate');
    const before = fs.readFileSync(state, 'utf8');
    const attributesOf = (name: string) =>
      JSON.parse(before).resources.find((one: any) => one.name === name).instances[0].attributes;

    const result = simulateRoot(folder, { state, variables: { copies: 2 } });
    expect(result.instances('terraform_data.host').map(({ args }) => args.input)).toEqual(
      Array(6).fill([attributesOf('zone').id, '(sensitive value)']),
    );
    expect(
      simulateRoot(folder, { state, given: [['random_pet.zone.id', 'a-b']] }).instances('terraform_data.host'),
    ).toHaveLength(2);
    const printed = [
      JSON.stringify(result),
      refusalOf(() => simulateRoot(folder, { state, variables: { fail: true } })),
      ...[['--json'], ['--args'], ['--json', '--var', 'fail=true']].map((flags) =>
        Object.values(synth(folder, ['simulate', '--dir', '.', '--state', state, ...flags])).join(),
      ),
    ];
    const secret = JSON.stringify(attributesOf('db').result).slice(1, -1);
    for (const text of printed) expect(text.toLowerCase()).not.toContain(secret.toLowerCase());
    expect(fs.readFileSync(state, 'utf8')).toBe(before);
  });
});
