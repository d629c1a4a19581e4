import fs from 'node:fs';
import path from 'node:path';
import { explainRoot as explainFolder } from '../../lib/cli/explain/root';
import { mustRunEngine, onEachEngine, runEngine, scratchDirectory } from '../support/engines';
import { synth, writeFiles, type Files } from '../support/project';
import { CASES, filesOf, REFUSED } from './explain-cases';

const explainRoot = (directory: string) => explainFolder(directory, { vars: {}, varFiles: [] }).counts;
const explainIt = (files: Files) =>
  explainRoot(writeFiles(scratchDirectory(), files)).find((one) => one.path.endsWith('terraform_data.it'))!;
const counting = (text: string, more = '') => filesOf({ repeat: `count = ${text}`, known: '', size: '', more });

/** Each case is a module, so that one run tries them all. */
function rootOf(cases: typeof CASES) {
  const directory = scratchDirectory();
  cases.forEach((one, at) => writeFiles(path.join(directory, `c${at}`), filesOf(one)));
  const calls = cases.map((_, at) => `module "c${at}" {\n source = "./c${at}"\n names = var.names\n}`);
  return writeFiles(directory, { 'main.tf': ['variable "names" { default = ["p"] }', ...calls].join('\n') });
}

test('gives each count its class, and its value or bounds', () => {
  const all = explainRoot(rootOf(CASES));
  const found = CASES.map(({ repeat }, at) => {
    const { known, value, min, max, lost } = all.find((one) => one.path === `module.c${at}.terraform_data.it`)!;
    return `${repeat}: ${known} ${value ?? `${min}-${max ?? ''}`}${lost ? ', lost' : ''}`;
  });
  expect(found).toEqual(
    CASES.map(({ repeat, known, size }) => `${repeat}: ${known} ${size}${known === 'apply' ? ', lost' : ''}`),
  );
});

onEachEngine('the classes and values of those counts', (engine) => {
  test('are those of a first plan', () => {
    function plan(cases: typeof CASES) {
      const directory = rootOf(cases);
      mustRunEngine(engine, directory, ['get']);
      const { stdout, stderr } = runEngine(engine, directory, ['plan', '-json']);
      const events = stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      expect(stderr).toBe('');
      return cases.map(({ repeat }, at) => {
        const failure = events.find(({ diagnostic }) => diagnostic?.range?.filename === `c${at}/main.tf`);
        const instances = events.filter(
          ({ type, change }) =>
            type === 'planned_change' && change.resource.addr.startsWith(`module.c${at}.terraform_data.it[`),
        );
        return [
          repeat,
          failure ? /Invalid (count|for_each) argument/.test(failure['@message']) && 'late' : instances.length,
        ];
      });
    }
    const early = CASES.filter(({ known }) => known === 'synth' || known === 'plan');
    const late = CASES.filter(({ known }) => known === 'apply' || known === 'never');
    expect(plan(early)).toEqual(
      early.map(({ repeat, known, size }) => [repeat, known === 'synth' ? Number(size) : expect.any(Number)]),
    );
    expect(plan(late)).toEqual(late.map(({ repeat }) => [repeat, 'late']));
  });
});

test.each(REFUSED)('does not determine $repeat, which the engine refuses', (one) => {
  const it = explainIt(filesOf(one));
  expect(it).toMatchObject({ known: 'undetermined', waitsFor: [], note: expect.stringMatching(one.note) });
  expect(it.value).toBeUndefined();
});

onEachEngine('a count that is said to be refused', (engine) => {
  test.each(REFUSED)('is so: $repeat', (one) => {
    const directory = writeFiles(scratchDirectory(), filesOf(one));
    if (one.files) mustRunEngine(engine, directory, ['get']);
    expect(runEngine(engine, directory, ['plan', '-no-color']).stderr).toMatch(/Invalid for_each|Cycle|Self-referenc/);
  });
});

test.each([
  ['length(terraform_data.a.input)', 'terraform_data.a.input'],
  ['length(terraform_data.b.output)', 'terraform_data.b.output'],
  ['length(provider::local::read("a"))', 'provider::local::read()'],
  ['length(terraform.workspace)', 'terraform.workspace'],
])('names what decides %s', (text, name) => {
  const { known, waitsFor, chain } = explainIt(counting(text));
  expect([known, waitsFor, chain.at(-1)?.step]).toEqual(['plan', [name], name]);
});

test('names an operator as it is written', () => {
  const { chain } = explainIt(counting('(var.names == [] && true || false ? true : false) ? 1 : 0'));
  expect(chain.slice(1, 5).map(({ step }) => step)).toEqual([
    'a condition',
    'a condition',
    'the operator ||',
    'the operator &&',
  ]);
});

test('says that there are no counts only of what it could read', () => {
  const directory = writeFiles(scratchDirectory(), {
    'main.tf': 'module "m" { source = "./m" }',
    'm/main.tf': '@@ {{ count',
  });
  expect(synth(directory, ['explain', '--dir', '.']).stdout).toBe(
    'There are no counts in what could be read.\nmodule.m (main.tf:1) could not be read, and may hold more counts and stages.\n',
  );
  expect(synth(directory, ['explain', 'a', '--dir', '.']).stderr).toContain('"a" in what could be read');
});

test('finds a late count in just those roots whose plain plan fails', () => {
  const cases = path.join(__dirname, 'cases');
  const names = fs.readdirSync(cases);
  const directory = scratchDirectory();
  const calls = names.map((name) => `module "${name}" { source = "./${name}" }`);
  fs.cpSync(cases, directory, { recursive: true });
  const all = explainRoot(writeFiles(directory, { 'main.tf': calls.join('\n') }));
  for (const name of names) {
    const expected = JSON.parse(fs.readFileSync(path.join(cases, name, 'expected.json'), 'utf8'));
    const explanations = all.filter((one) => one.path.startsWith(`module.${name}.`));
    const classes = explanations.map(({ known }) => known);
    const isRefused = ['refuse-cycle', 'refuse-sensitive-keys'].includes(name);
    expect([name, classes.includes('undetermined')]).toEqual([name, isRefused]);
    if (expected.plain_plan) expect([name, classes.includes('apply')]).toEqual([name, expected.plain_plan === 'fails']);
    for (const { path: address, value, min = value, max = value } of explanations) {
      const actual = expected.instances?.[address.slice(`module.${name}.`.length)];
      if (actual !== undefined)
        expect([address, actual >= min! && actual <= (max ?? Infinity)]).toEqual([address, true]);
    }
  }
});

test('names the step that loses the shape, on the line of its local', () => {
  const { lost } = explainIt(
    counting('length(local.parts)', 'locals {\n joined = join(",", local.ids)\n parts = split(",", local.joined)\n}'),
  );
  expect(lost).toEqual([
    {
      source: expect.stringMatching(/main\.tf:18$/),
      reason: expect.stringMatching(/^split\(\) of a joined string/),
      remedy: expect.stringMatching(
        /^Pass the list itself instead of joining it\. If .* length\(\) at .*main\.tf:14\.$/,
      ),
    },
  ]);
});

test('takes an argument that is set as known, unless the provider may make a set of unknowns from it', () => {
  const vpc =
    'resource "some_vpc" "v" {\n tags = { a = terraform_data.a.id }\n groups = local.ids\n zone = null\n rule {\n port = 1\n }\n}';
  const classOf = (text: string) => explainIt(counting(`length(some_vpc.v.${text})`, vpc)).known;
  expect(['tags', 'rule', 'groups', 'zone', 'arn'].map(classOf)).toEqual(['plan', 'plan', 'apply', 'apply', 'apply']);
});

test('adds up a count over the instances of its module', () => {
  const it = explainIt({
    'main.tf': 'module "m" {\n source = "./m"\n for_each = { a = 2, b = 3 }\n n = each.value\n}',
    'm/main.tf': 'variable "n" {}\nresource "terraform_data" "it" { count = var.n }',
  });
  expect(it).toMatchObject({ path: 'module.m.terraform_data.it', known: 'synth', value: 5 });
  expect(it.chain[1]?.step).toBe('module.m.var.n');
  expect(it.note).toMatch(/total over all instances/);
});

test.each([
  ['length(module.far.zones)', 'module "far" { source = "example/far/away" }', /module.far, which could not be read/],
  ['local.missing', '', /local.missing is not declared/],
  ['1 - 2', '', /cannot be computed.*negative/],
])('does not guess at %s', (text, more, note) => {
  expect(explainIt(counting(text, more))).toMatchObject({ known: 'undetermined', note: expect.stringMatching(note) });
});

test('reads a number with an exponent', () => {
  expect(explainIt(counting('2e3 / 1E3'))).toMatchObject({ value: 2 });
});

test('ends on locals in a circle, and on a long chain of them', () => {
  expect(explainIt(counting('local.x', 'locals {\n x = local.y\n y = local.x\n}')).value).toBeUndefined();
  const chain = Array.from({ length: 2000 }, (_, at) => `l${at} = local.l${at + 1}`).join('\n');
  expect(explainIt(counting('local.l0', `locals {\n${chain}\nl2000 = 3\n}`))).toMatchObject({ value: 3, isCut: true });
});

test('shows no value', () => {
  const it = explainIt(
    counting('length(split(",", local.secret))', 'locals { secret = "hunter2${terraform_data.a.id}" }'),
  );
  expect(JSON.stringify(it)).not.toContain('hunter2');
});
