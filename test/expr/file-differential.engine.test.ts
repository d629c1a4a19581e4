import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { compareWithEngines, directoryWith, glued, quote, sample } from './hcl-support';

const pick = fc.constantFrom;
const directory = directoryWith({
  ...Object.fromEntries(
    ['a.txt', 'b.md', '.a', 'é]', 'a/a', 'a/b.txt', 'a/b/a.md', '.b/a.txt'].map((name) => [`d/${name}`, name]),
  ),
  binary: Buffer.of(0xff, 0),
  marked: '\ufeffe\u0301',
  'value.tpl': '${v}',
  'nested.tpl': '<${templatefile("value.tpl", { v = v })}>',
  'guarded.tpl': '${try(templatefile("value.tpl", { v = 1 }), 2)}',
  'reads.tpl': '${upper(file("d/a.txt"))}',
  'unused.tpl': '%{if false}${w}%{endif}',
  'endless.tpl': '${templatefile("endless.tpl", {})}',
});
fs.symlinkSync('a', path.join(directory, 'd/link'));

const segment = fc.oneof(
  pick('**', '**', '*', 'a', '*.txt', '..', '.'),
  glued(
    [
      'a',
      'b',
      '*',
      '*',
      '?',
      '.',
      'txt',
      '.md',
      '[ab]',
      '[^a]',
      '[a-c]',
      '[!a]',
      '{a,b}',
      '{*.md,a*}',
      '\\a',
      '\\]',
      ']',
      '[',
    ],
    3,
  ),
);
const pattern = fc.array(segment, { minLength: 1, maxLength: 3 }).map((segments) => segments.join('/'));
// Only the folder of this test is searched.
const filesets = fc
  .tuple(pick('d', 'd', './d/', 'd/a', 'none'), pattern)
  .filter(([from, glob]) => !glob.includes('..') || (from === 'd/a' && glob.split('..').length === 2))
  .map((args) => `fileset(${args.map(quote).join(', ')})`);

const READERS =
  'file filebase64 fileexists filemd5 filesha1 filesha256 filesha512 filebase64sha256 filebase64sha512 abspath';
const PATHS = ['d/a.txt', 'binary', 'marked', 'd', 'none', 'none/../binary', 'binary/', 'binary/x', '~nobody', ''];

compareWithEngines(
  'functions that read files',
  [
    ...sample(filesets, 250),
    ...READERS.split(' ').flatMap((name) => PATHS.map((file) => `${name}("${file}")`)),
    ...['~', '~/a/../b/', '~x', 'a/~', ''].map((file) => `pathexpand("${file}")`),
    ...['value', 'nested', 'guarded', 'reads', 'unused', 'endless', 'none'].flatMap((name) =>
      ['{ v = [1] }', 'tomap({ v = "x" })', '{ v = null }', '{ v = 1, "1v" = 2 }', '{}', '[]'].map(
        (variables) => `templatefile("${name}.tpl", ${variables})`,
      ),
    ),
    ...['value', 'reads'].flatMap((name) =>
      ['1', '"s"', '[1]', 'null'].map((v) => `[for t in [file("${name}.tpl")] : templatestring(t, { v = ${v} })][0]`),
    ),
    'try(templatestring("a", {}), "b")',
    'can(urldecode("a"))',
    ...['1', '[sensitive(1)]', 'sensitive([1])', 'nonsensitive(sensitive(1))'].map((value) => `issensitive(${value})`),
  ],
  { directory, known: 0.5 },
);
