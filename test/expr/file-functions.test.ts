import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { filesIn } from '../../lib/frontend/hcl/disk-files';
import { render } from '../support/engine-values';
import { directoryWith, outcomeOf, testRows, UNKNOWN } from './hcl-support';

const directory = directoryWith({
  'conf/a.yaml': 'size: 3\n',
  'conf/.hidden': '',
  'conf/more/b.yml': '',
  'conf/more/c.json': '',
  'logo.bin': Buffer.of(0xff, 0xfe),
  'hosts.tpl': '%{ for host in hosts ~}\n${upper(host)}\n%{ endfor ~}\n',
  'first.tpl': '${items[0]}',
  'outer.tpl': '[${templatefile("first.tpl", { items = [n] })}]',
  'broken.tpl': 'fine\n${1 +}',
  'endless.tpl': '${templatefile("endless.tpl", { n = n })}',
  'deeper.tpl': '${templatefile("deeper.tpl", { n = n + 1 })}${templatefile("deeper.tpl", { n = n + 1 })}',
  'circle/file': '',
});
fs.symlinkSync('.', path.join(directory, 'circle/again'));
const files = filesIn(directory);

testRows(
  'files',
  [
    ['yamldecode(file("conf/a.yaml")).size', '3'],
    ['filebase64("logo.bin")', '"//4="'],
    ['filesha256("conf/a.yaml") == sha256("size: 3\\n")', 'true'],
    ['file("logo.bin")', /not UTF-8/],
    ['file("none")', /no file at "none"/],
    ['[fileexists("logo.bin"), fileexists("none")]', '[true, false]'],
    ['fileexists("conf")', /a directory/],
    ['abspath("conf/../x/")', JSON.stringify(`${directory}/x`)],
    ['pathexpand("~/.ssh")', JSON.stringify(path.join(os.homedir(), '.ssh'))],
    ['pathexpand("~root")', /followed by a slash/],
    ['fileset("conf", "*")', 'set<string>[".hidden", "a.yaml"]'],
    ['fileset(".", "conf/**/*.{yml,yaml}")', 'set<string>["conf/a.yaml", "conf/more/b.yml"]'],
    ['fileset("conf/more", "../[a-b].????")', 'set<string>["../a.yaml"]'],
    ['fileset("none", "**")', 'set<string>[]'],
    ['fileset("conf", "[!a]*")', UNKNOWN],
    ['fileset("circle", "**")', UNKNOWN],
  ],
  files,
);

testRows(
  'templates',
  [
    ['templatefile("hosts.tpl", { hosts = ["a", "b"] })', '"A\\nB\\n"'],
    ['templatefile("first.tpl", { items = [[1], late] })', '[1]'],
    ['templatefile("hosts.tpl", { hosts = [late] })', /^unknown<string>/],
    ['templatefile("hosts.tpl", late)', UNKNOWN],
    ['templatefile("outer.tpl", { n = 4 })', '"[4]"'],
    ['templatefile("hosts.tpl", {})', /reads "hosts", which is not among/],
    ['templatefile("hosts.tpl", [])', /an object or a map/],
    ['templatefile("first.tpl", { items = [] })', /In the template: There is no item 0/],
    ['templatefile("broken.tpl", {})', /Line 2 of the template/],
    ['templatefile("endless.tpl", { n = 1 })', /without end/],
    ['templatefile("deeper.tpl", { n = 1 })', UNKNOWN],
    ['templatestring("$${a}-$${a + 1}", { a = 1 })', '"1-2"'],
    ['templatestring("$${a}", { a = 1 })', UNKNOWN],
  ],
  files,
);

test.each([
  'file("a")',
  'fileexists("a")',
  'fileset("a", "*")',
  'templatefile("a", {})',
  'abspath("a")',
  'pathexpand("~")',
])('%s is unknown with no files', (hcl) => expect(render(outcomeOf(hcl).result)).toMatch(UNKNOWN));

test('the HCL parser and the libraries load only when a call needs them', () => {
  const loaded: string[] = [];
  jest.isolateModules(() => {
    for (const name of ['../../lib/expr/parse/index', 'yaml', 'iconv-lite']) jest.doMock(name, () => loaded.push(name));
    jest.requireActual('../../lib/expr/eval/evaluate');
  });
  expect(loaded).toEqual([]);
});
