import { check } from '../../lib/check';
import { project } from '../support/project';

const PRELUDE = `import { createHash } from 'node:crypto';
import { Fn, isToken, token, when, type Input, type Token } from 'stagecraft';
type Alias = Token<boolean>;
declare const flag: Alias, n: Token<number>, id: Token<string>, list: Token<string[]>, map: Token<Record<string, string>>;
declare const nullable: Token<string | null>, tokens: Token<string>[], byName: Record<string, Token<string>>;
declare const props: { enabled?: Input<boolean>; n: Input<number>; size?: Input<number>; name?: Input<string>; id?: Token<string> };
declare const handle: ReturnType<typeof when>, plain: string[], sizes: Record<string, number>, yes: boolean;
`;
const LINE = PRELUDE.split('\n').length;

const FOUND = [
  ['if (flag) {}', "when(scope, 'id', flag, (scope) => …)"],
  ['if (yes && flag) {}', 'token(yes).and(flag)'],
  ['if (props.enabled) {}', 'token(props.enabled ?? false)'],
  ['if (props.enabled ?? true) {}', 'token(props.enabled ?? true)'],
  ['if (props.n > 3) {}', 'token(props.n).greaterThan(3)'],
  ['if (list.length) {}', 'list.length.notEquals(0)'],
  ['if (handle) {}', 'handle.length.greaterThan(0)'],
  ['flag ? 1 : 2;', 'flag.ifElse(1, 2)'],
  ['while (flag) {}', 'count('],
  ['do {} while (flag);', 'count('],
  ['for (let i = 0; i < list.length; i++) {}', "count(scope, 'id', list.length, (scope, i) => …)"],
  ['!flag;', 'flag.not()'],
  ['flag && yes;', 'flag.and(yes)'],
  ["id || 'a';", "id.isEmpty().not().ifElse(id, 'a')"],
  ["nullable ?? 'a';", "nullable.orElse('a')"],
  ['let f = flag; f ||= flag;', 'f = f.or(flag)'],
  ['Boolean(flag);', 'flag'],
  ["id === 'a';", "id.equals('a')"],
  ['3 < n;', 'n.greaterThan(3)'],
  ['nullable === null;', 'nullable.isNull()'],
  ["switch (id) { case 'a': }", "id.equals('a')"],
  ['switch (true) { case flag: }', 'flag.equals(true)'],
  ['for (const key in map) {}', "forEach(scope, 'id', map"],
  ["'a' in map;", "map.has('a')"],
  ['plain.filter((x) => id.equals(x));', 'token(plain).filter((x) => id.equals(x))'],
  ['const test = () => flag; plain.some(test);', 'token(plain).some(test)'],
  ['plain.includes(id as any);', 'token(plain).includes(id as any)'],
  ['sizes[`${id}`];', 'token(sizes).get(`${id}`)'],
  ['plain[n];', 'token(plain).at(n)'],
  ['list[1];', 'list.at(1)'],
  ['n + 1;', 'n.plus(1)'],
  ['function f<T extends Alias>(x: T) { return !x; }', 'x.not()'],
  ['function f<T>(x: Token<T>) { return x ? 1 : 2; }', 'ifElse(1, 2)'],
  ["`${id}`.split(',');", "token(`${id}`).split(',')"],
  ["const a = `${id}`; const b = a + '-x'; b.length;", 'token(b).length'],
  ["let s = 'a'; s += `${id}`; s.slice(0, 3);", 'token(s).substring(0, 3)'],
  ['String(id)[0];', "token(String(id)).split('').at(0)"],
  ['[id].join().toUpperCase();', 'token([id].join()).toUpperCase()'],
  ["const o = { a: `${id}` }; o.a === 'x';", "token(o.a).equals('x')"],
  ['const a = `${id}`; const o = { a }; const { a: b } = o; b.length;', 'token(b).length'],
  ['const name = () => `${props.name}`; name().length;', 'token(name()).length'],
  ['/^a/.test(`${id}`);', 'token(`${id}`).matches("^a")'],
  ['parseInt(`${n}`);', 'Fn.tonumber(`${n}`)'],
  ['JSON.stringify({ a: [`${id}/*`] });', 'Fn.jsonencode({ a: [`${id}/*`] })'],
  ['Buffer.from(`${id}`);', 'Fn.base64encode(`${id}`)'],
  ["createHash('md5').update(`${id}`);", 'Fn.md5(`${id}`)'],
  ["const wrong: number = 'a';", 'Correct the code'],
  ['const = ;', 'Correct the syntax'],
];

const FINE = [
  'if (props.id) {}',
  'if (!props.name) {}',
  'props.size ?? 3;',
  'props.enabled ?? true;',
  "props.name || props.id || 'a';",
  'props.id && props.id.length;',
  'props.enabled === undefined; props.id != null;',
  "typeof props.n === 'number' && props.n > 3;",
  'if (!isToken(props.enabled) && props.enabled) {}',
  'function f(x: Input<boolean>) { if (isToken(x)) return 0; return x ? 1 : 2; }',
  'if (byName.a) {} byName["b"] ?? id; const first = tokens[0]; if (first) {}',
  'let last: Token<string> | undefined = id; if (last) {}',
  '[props.id].filter((x) => x); [props.id].filter(Boolean);',
  "list.filter((x) => x.equals('a')); list.includes(id); id.split(',').length;",
  'tokens.length > 0; `${plain[0]}`.length;',
  "let s = `${id}`; s = 'a'; s.length;",
  'sizes[`${id}`] = 1;',
  '` echo ${id} done `.trim();',
  'Fn.jsonencode({ id }); JSON.stringify({ plain });',
  'if (flag) {} // stagecraft-ignore',
  '// stagecraft-ignore: always given\nif (flag) {}',
];

const sources = [...FOUND.map(([code]) => code), ...FINE, '!flag; // stagecraft-ignore\n!flag;'];
const fileOf = (code: string) => `case${sources.indexOf(code)}.ts`;
const files = Object.fromEntries(sources.map((code) => [fileOf(code), PRELUDE + code]));
const findings = check(Object.keys(files), { directory: project(files), cache: false });
const findingsOf = (code: string) => findings.filter(({ file }) => file === fileOf(code));

test.each(FOUND)('finds %s', (code, replacement) => {
  expect(findingsOf(code)).toMatchObject([{ line: LINE, replacement: expect.stringContaining(replacement) }]);
  expect(code).toContain(findingsOf(code)[0].code);
});

test.each(FINE)('accepts %s', (code) => {
  expect(findingsOf(code)).toEqual([]);
});

test('a comment after code silences that line alone', () => {
  expect(findingsOf(sources.at(-1)!)).toMatchObject([{ line: LINE + 1 }]);
});
