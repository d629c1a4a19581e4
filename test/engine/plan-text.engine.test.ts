import { stripVTControlCharacters } from 'node:util';
import { changesAmong, readPlanDetail } from '../../lib/engine/plan-json';
import { isProgress, onlyAdditionsIn, splitProblems } from '../../lib/engine/plan-text';
import { isUnknownCount } from '../../lib/engine/report';
import { mustRunEngine, onEachEngine, scratchDirectory } from '../support/engines';
import { run, writeFiles } from '../support/project';

const data = (name: string, body = '') => `resource "terraform_data" "${name}" {\n${body}\n}\n`;
const KEY = String.raw`"a b.\"c\"] will be destroyed"`;
const DECOY = String.raw`"x\n  # terraform_data.decoy will be destroyed\nError: decoy\nChanges to Outputs:\n  - decoy = 1\n"`;

const BEFORE = [
  ...['same', 'deleted', 'old', 'forgotten', 'tainted', 'requested', 'updated', 'replaced', 'was'].map((name) =>
    data(name),
  ),
  'output "gone" { value = { a = 1 } }\noutput "shrunk" { value = { a = 1, b = 2 } }',
].join('');
const AFTER = [
  ...['same', 'new', 'tainted', 'requested', 'imported'].map((name) => data(name)),
  data('updated', `input = ${DECOY}`),
  data('replaced', 'triggers_replace = 2'),
  data('is', 'input = 2'),
  data('keyed', `for_each = toset([${KEY}])`),
  'module "m" {\nsource = "./m"\ncount = 1\n}\n',
  'data "terraform_remote_state" "late" {\nbackend = "local"\nconfig = { path = terraform_data.replaced.id }\n}\n',
  'moved {\nfrom = terraform_data.old\nto = terraform_data.new\n}\n',
  'moved {\nfrom = terraform_data.was\nto = terraform_data.is\n}\n',
  'import {\nto = terraform_data.imported\nid = "i"\n}\n',
  'output "shrunk" { value = { a = 1 } }\n',
].join('');
const CHANGES = [
  ['terraform_data.deleted', 'delete'],
  ['terraform_data.new', 'move'],
  ['terraform_data.is', 'update'],
  ['terraform_data.forgotten', 'forget'],
  ['terraform_data.tainted', 'replace'],
  ['terraform_data.requested', 'replace'],
  ['terraform_data.replaced', 'replace'],
  ['terraform_data.updated', 'update'],
  ['terraform_data.imported', 'import'],
  [`terraform_data.keyed[${KEY}]`, 'create'],
  ['module.m[0].terraform_data.inner', 'create'],
  ['data.terraform_remote_state.late', 'read'],
];

onEachEngine('a plan', (engine) => {
  const [deployed, failing] = [scratchDirectory(), scratchDirectory()];
  beforeAll(() => {
    writeFiles(deployed, { 'main.tf': BEFORE });
    mustRunEngine(engine, deployed, ['apply', '-auto-approve']);
    mustRunEngine(engine, deployed, ['taint', 'terraform_data.tainted']);
    // OpenTofu before 1.10 has no lifecycle block here, and always forgets.
    const isOld = /^OpenTofu v1\.[89]\./.test(mustRunEngine(engine, deployed, ['version']));
    const removed = `removed {\nfrom = terraform_data.forgotten\n${isOld ? '' : 'lifecycle { destroy = false }\n'}}\n`;
    writeFiles(deployed, { 'main.tf': AFTER + removed, 'm/main.tf': data('inner') });
    mustRunEngine(engine, deployed, ['init']);
    const condition = 'lifecycle {\nprecondition {\ncondition = each.key == ""\nerror_message = "Not so."\n}\n}';
    writeFiles(failing, {
      'main.tf':
        data('p') +
        data('c', 'count = length(terraform_data.p.id)') +
        data('bad', `for_each = toset(["k"])\n${condition}`),
    });
  });

  test('gives each change in its JSON', () => {
    mustRunEngine(engine, deployed, ['plan', '-replace=terraform_data.requested', '-out=plan']);
    const { planned, removedOutputs } = readPlanDetail(mustRunEngine(engine, deployed, ['show', '-json', 'plan']));
    expect(
      changesAmong(planned)
        .map(({ address, action }) => [address, action])
        .sort(),
    ).toEqual(CHANGES.toSorted());
    expect(removedOutputs).toEqual(['gone']);
  });

  describe.each([
    ['without colours', ['-no-color']],
    ['with colours', []],
  ])('%s', (_, flags) => {
    let stdout: string;
    beforeAll(() => {
      ({ stdout } = run(deployed, engine.path, ['plan', '-replace=terraform_data.requested', ...flags]));
    });

    test('takes no value for a problem, and is no shortcut', () => {
      const { text, problems } = splitProblems(stdout, 'warnings');
      expect(text.includes('\x1b[')).toBe(flags.length === 0);
      expect(problems.filter(({ severity }) => severity === 'error')).toEqual([]);
      expect(onlyAdditionsIn(stdout)).toBeUndefined();
    });

    const warns = (message: string) =>
      `locals { no = false }\ncheck "c" {\nassert {\ncondition = local.no\nerror_message = "${message}"\n}\n}\n`;
    const created = [{ address: 'terraform_data.a', action: 'create' }];
    test.each([
      [
        'a value that looks like a heading',
        data('a', `input = "x\\n  # terraform_data.decoy will be created"`),
        created,
      ],
      ['a warning that looks like an error', data('a') + warns('Error: no.'), created],
      ['only an output', 'output "o" { value = 1 }', []],
      [
        'a warning that looks like the totals',
        data('a') + warns('Plan: 1 to add, 0 to change, 0 to destroy.'),
        flags.length === 0 ? created : undefined,
      ],
    ])('that only adds, with %s', (_title, main, changes) => {
      const output = run(writeFiles(scratchDirectory(), { 'main.tf': main }), engine.path, ['plan', ...flags]).stdout;
      expect(onlyAdditionsIn(output)?.changes).toEqual(changes);
      expect(splitProblems(output, 'warnings').problems.filter(({ severity }) => severity === 'error')).toEqual([]);
    });

    test.each([
      ['changes', () => deployed, []],
      ['changes and no progress', () => deployed, ['-refresh=false']],
      ['an error', () => failing, []],
      ['only an output', () => writeFiles(scratchDirectory(), { 'main.tf': 'output "o" { value = 1 }' }), []],
      ['nothing', () => writeFiles(scratchDirectory(), { 'main.tf': '' }), []],
    ])('is the same after an early warning, with %s', (_title, directoryOf, more) => {
      const settings = writeFiles(scratchDirectory(), {
        'overrides.tfrc': 'provider_installation {\n dev_overrides { "a/b" = "." }\n direct {}\n}',
      });
      const read = (env = {}) =>
        splitProblems(run(directoryOf(), engine.path, ['plan', ...flags, ...more], env).stdout);
      const [plain, warned] = [read(), read({ TF_CLI_CONFIG_FILE: `${settings}/overrides.tfrc` })];
      const lines = ({ text }: typeof plain) => stripVTControlCharacters(text).trim();
      expect(lines(plain)).not.toBe('');
      expect(lines(warned)).toBe(lines(plain));
      expect(warned.problems[0]!.text).toMatch(/^Warning: Provider development overrides[^]*releases\.$/);
    });

    test('leaves out progress', () => {
      expect(stdout.split('\n').filter(isProgress).join()).toContain('terraform_data.same: Refreshing');
      expect(splitProblems(stdout).text).not.toContain('Refreshing');
    });

    test('gives each error its place', () => {
      const { problems } = splitProblems(run(failing, engine.path, ['plan', ...flags]).stderr);
      expect(problems).toHaveLength(2);
      expect(problems.filter(isUnknownCount)).toMatchObject([
        { file: 'main.tf', line: 5, context: 'resource "terraform_data" "c"' },
      ]);
      expect(problems.find((problem) => !isUnknownCount(problem))).toMatchObject({
        summary: 'Resource precondition failed',
        detail: 'Not so.',
      });
    });
  });
});
