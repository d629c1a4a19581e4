import { relocate } from '../../lib/frontend/hcl/relocate';
import path from 'node:path';
import { amend } from '../../lib/frontend/hcl/amend';
import { scratchDirectory } from '../support/engines';
import { writeFiles } from '../support/project';

const moved = (text: string, file = '/main.tf') => relocate(file, text, { modulePath: 'm "1"', prefix: '/shadow' });
const MODULE = '("m \\"1\\"")';

test.each([
  ['a = path.module', `a = ${MODULE}`],
  ['a = "${path . module}/x"', `a = "\${${MODULE}}/x"`],
  ['a = <<EOT\n${path.module}\nEOT\n', `a = <<EOT\n\${${MODULE}}\nEOT\n`],
  ['a = [path\n.module]', `a = [${MODULE}\n]`],
  ['a = abspath(path.module)', `a = trimprefix(abspath(${MODULE}), "/shadow")`],
  ['a = { (abspath("x")) = 1 }', 'a = { (trimprefix(abspath("x"), "/shadow")) = 1 }'],
])('a copy reads the place of the original in %j', (text, expected) => {
  expect(moved(text)).toBe(expected);
});

test.each([
  'a = "path.module and abspath(x) and $${path.module}" # path.module',
  'a = [path.root, path.modules, var.path.module, [for path in b : path.module]]',
])('text and other names stay as they are in %j', (text) => {
  expect(moved(text)).toBe(text);
});

test('in JSON only templates change, and every digit is kept', () => {
  const json = '{"a": "${path.module}", "b": "path.module ${", "c": 123456789012345678901234567890}';
  expect(moved(json, '/main.tf.json')).toBe(json.replace('"${path.module}"', () => JSON.stringify(`\${${MODULE}}`)));
});

test.each([
  ['{"output": {"a": {"value": 1, "precondition": {}}}}', { output: { a: { value: 1, precondition: [] } } }],
  [
    '{"output": {"a": {"precondition": [{}, {}]}, "b": {"precondition": [{}]}}}',
    { output: { a: { precondition: [] }, b: { precondition: [{}] } } },
  ],
  ['{"module": {"m": {"lifecycle": {"enabled": true}}}}', { module: { m: { lifecycle: { enabled: '${x("y")}' } } } }],
  ['{"import": [{"to": "t.a"}, {"to": "t.b"},\n{"to": "t.a"}]}', { import: [{ to: 't.b' }] }],
])('a copy in JSON is still JSON without some blocks: %s', (text, expected) => {
  const file = path.join(writeFiles(scratchDirectory(), { 'main.tf.json': text }), 'main.tf.json');
  expect(
    JSON.parse(amend(file, text, { outputs: ['a'], imports: ['t.a'], enabled: new Map([['module.m', 'x("y")']]) })),
  ).toEqual(expected);
});
