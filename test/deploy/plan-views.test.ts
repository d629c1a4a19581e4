import { fenced, formatMarkdown, inlineCode } from '../../lib/cli/deploy/markdown';
import { NOTHING } from '../../lib/deploy/preview/preview';
import { maskArgument } from '../../lib/deploy/preview/secrets';
import { partialPlanText } from '../../lib/deploy/preview/text';
import { waitingBlocks } from '../../lib/deploy/preview/waiting';
import { HIDDEN } from '../../lib/diagnostics/hidden';

test.each([
  ['<img src=x> @team', '```text\n<img src=x> @team\n```'],
  ['a\n```\n# b', '````text\na\n```\n# b\n````'],
  ['`````', '``````text\n`````\n``````'],
  ['``\u001b[0m`', '````text\n```\n````'],
  ['a\rb', '```text\na\\u000db\n```'],
])('%j stays inside its fence', (text, expected) => {
  expect(fenced(text)).toBe(expected);
});

test.each([
  ['@team', '`@team`'],
  ['`<b>', '`` `<b> ``'],
  ['a\n\n<b>', '`a\\u000a\\u000a<b>`'],
])('%j stays inside its code span', (text, expected) => {
  expect(inlineCode(text)).toBe(expected);
});

test.each([
  [{}, '### Stack `s`: No changes'],
  [{ pending: true, notes: ['@team'] }, '### Stack `s`: waiting\n\n**Notes**\n\n```text\n@team\n```'],
  [
    { pending: true, stuck: [{ severity: 'error' as const, message: 'm', fix: 'f' }] },
    '### Stack `s`: stuck\n\n**A deploy would stop at the next round**\n\n```text\nerror: m\n  fix: f\n```',
  ],
])('the Markdown of %j', (fields, expected) => {
  expect(formatMarkdown([{ stack: 's', ...NOTHING, ...fields }], [])).toBe(expected);
});

test('the Markdown names a stack that failed', () => {
  expect(formatMarkdown([], ['s'])).toBe('### Stack `s`: could not be planned');
});

const login = { attributes: { user: {}, password: { sensitive: true } } };
const schema = {
  block: {
    attributes: {
      name: {},
      key: { sensitive: true },
      once: { write_only: true },
      byName: { nested_type: { ...login, nesting_mode: 'map' } },
    },
    block_types: { login: { block: login } },
  },
};

test.each([
  ['name', 'n', { value: 'n' }],
  ['key', 'k', { hidden: 'sensitive' }],
  ['once', 'k', { hidden: 'sensitive' }],
  ['other', 'k', { hidden: 'unchecked' }],
  ['login', [{ user: 'u', password: 'k' }], { value: [{ user: 'u', password: HIDDEN }] }],
  ['login', '<concat(x, [{password: "k"}])>', { hidden: 'sensitive' }],
  ['byName', { user: { user: 'u', password: 'k' } }, { value: { user: { user: 'u', password: HIDDEN } } }],
])('the schema decides what is shown of %s = %j', (name, value, expected) => {
  const argument = { name, value, reads: ['a.b.id'] };
  expect(maskArgument(argument, schema)).toEqual({ name, reads: ['a.b.id'], ...expected });
  expect(maskArgument(argument, undefined)).toEqual({ name, reads: ['a.b.id'], hidden: 'unchecked' });
});

test("a block behind a provider's gate waits, whatever the engine planned for it", () => {
  const gate = {
    path: 's/db',
    kind: 'provider',
    resources: ['db_role.r'],
    waitsFor: ['x_server.s'],
    source: 'a:1',
  } as const;
  const preview = (address: string, needs: string[]) => ({
    address,
    needs,
    source: 'a:2',
    upstream: [],
    arguments: [],
  });
  const blocks = waitingBlocks({
    waiting: [{ ...gate, name: gate.path, blocks: gate.resources, awaited: gate.waitsFor }],
    missingUpstream: [],
    planned: new Set(['db_role.r', 'x_app.a']),
    existing: ['db_role.r'],
    manifest: { stages: [], counts: [], gates: [gate] },
    previews: [preview('db_role.r', []), preview('x_app.a', ['db_role.r'])],
  });
  expect(blocks).toMatchObject([
    { address: 'db_role.r', waitsFor: ['x_server.s'], existing: 1 },
    { address: 'x_app.a', waitsFor: ['db_role.r'], existing: 0 },
  ]);

  const created = (type: string, name: string) =>
    `  # ${type}.${name} will be created\n  + resource "${type}" "${name}" {\n    }\n\n`;
  const text = `${created('x_server', 's')}${created('db_role', 'r')}Plan: 2 to add, 0 to change, 0 to destroy.`;
  expect(partialPlanText(text, new Set(['db_role.r']))).toBe(created('x_server', 's').trimEnd());
});
