import fs from 'node:fs';
import path from 'node:path';
import { inspect } from 'node:util';
import { FUNCTIONS } from '../../lib/expr/functions/table';
import { printExpr } from '../../lib/expr/syntax/print';
import { Fn, raw } from '../../lib/frontend/constructs/tokens/fn';
import { exprOf, token } from '../../lib/frontend/constructs/tokens/token';
import { mustRunEngine, onEachEngine, scratchDirectory } from '../support/engines';
import { hcl, problems } from './token-support';

/** As in plain JavaScript. */
const untyped: any = Fn;

test('Fn has exactly the functions of the table', () => {
  expect(Object.keys(Fn).sort()).toEqual([...FUNCTIONS.keys()].sort());
});

test('a call keeps the name and the order of the arguments', () => {
  expect(hcl(Fn.cidrsubnet('10.0.0.0/16', 8, Fn.max(1, 2)))).toBe('cidrsubnet("10.0.0.0/16", 8, max(1, 2))');
  expect(hcl(Fn.range(1, 3, undefined))).toBe('range(1, 3)');
});

test.each([
  [() => untyped.upper(), 'Fn.upper takes 1 argument, but was given 0'],
  [() => untyped.uuid(1), 'takes 0 arguments'],
  [() => untyped.range(1, 2, 3, 4), 'takes 1 to 3 arguments'],
  [() => untyped.join(','), 'takes at least 2 arguments'],
  [() => untyped.jsonEncode(1), 'Write Fn.jsonencode'],
  [() => untyped.urldecode('a'), 'raw`urldecode('],
])('misuse %# throws with the line', (misuse, message) => {
  expect(misuse).toThrow(message);
  expect(misuse).toThrow(/fn\.test\.ts:\d+/);
});

test('a bad argument is reported by its position', () => {
  expect(problems(Fn.max(1, NaN))).toContain('`Fn.max(argument 2)` is NaN');
});

test('Fn can be logged and awaited', async () => {
  expect(inspect(Fn)).toContain('jsonencode');
  expect(await Promise.resolve(Fn)).toBe(Fn);
});

describe('paths', () => {
  test('a relative one starts at the project', () => {
    expect(hcl(Fn.file('a.txt'))).toBe('file("${project}/a.txt")');
    expect(hcl(Fn.fileset('.', '*'))).toBe('fileset("${project}/.", "*")');
    expect(hcl(Fn.basename('a/b'))).toBe('basename("a/b")');
  });

  test.each(['/etc/a', '~/a', 'C:/a'])('%s stays', (rooted) => {
    expect(hcl(Fn.file(rooted))).toBe(`file("${rooted}")`);
  });

  onEachEngine('that are tokens', (engine) => {
    test('are told apart by the engine', () => {
      const [project, directory] = [scratchDirectory(), scratchDirectory()];
      const file = path.join(project, 'a.txt');
      fs.writeFileSync(file, 'found');
      const reads = token(['a.txt', file]).map((name) => Fn.file(name));
      const value = printExpr(exprOf(reads), { reference: () => JSON.stringify(project) });
      fs.writeFileSync(path.join(directory, 'main.tf'), `output "reads" { value = ${value} }\n`);
      mustRunEngine(engine, directory, ['apply', '-auto-approve']);
      expect(JSON.parse(mustRunEngine(engine, directory, ['output', '-json', 'reads']))).toEqual(['found', 'found']);
    });
  });
});

describe('raw', () => {
  test('passes its text as written, and its substitutions as expressions', () => {
    expect(exprOf(raw('terraform.workspace'))).toMatchObject({ kind: 'raw', parts: ['terraform.workspace'] });
    expect(exprOf(raw`f("\n\${a}", ${['x']})`)).toMatchObject({ parts: ['f("\\n${a}", ', { kind: 'tuple' }, ')'] });
  });

  test.each([
    [() => raw(' '), 'no expression'],
    [() => raw(`upper(${token('a')})`), 'embeds a token'],
    [() => raw(token('a') as never), 'takes one string'],
    [() => raw`f(${undefined})`, '`raw(substitution 1)` is undefined'],
  ])('misuse %# is reported', (build, message) => {
    expect(problems(build())).toContain(message);
  });
});
