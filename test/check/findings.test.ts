import { check } from '../../lib/check';
import { project } from '../support/project';

const PRELUDE = `import assert from 'node:assert';
import { createHash } from 'node:crypto';
import { Fn, isToken, token, when, type Input, type Token } from 'stagecraft';
type Alias = Token<boolean>;
declare const flag: Alias, n: Token<number>, id: Token<string>, list: Token<string[]>, map: Token<Record<string, string>>;
declare const nullable: Token<string | null>, tokens: Token<string>[], byName: Record<string, Token<string>>;
declare const props: { enabled?: Input<boolean>; n: Input<number>; size?: Input<number>; name?: Input<string>; id?: Token<string> };
declare const handle: ReturnType<typeof when>, plain: string[], sizes: Record<string, number>, yes: boolean;
declare const more: { on?: Token<boolean>; name: Input<string>; mode: 'auto' | Token<number>; flags: Alias[] };
const t = \`x-\${id}\`, label = (x: Input<string>) => \`app-\${x}\`;
`;
const LINE = PRELUDE.split('\n').length;

const FOUND = [
  ['if (flag) {}', "when(scope, 'id', flag, (scope) => …)"],
  ['if (yes && flag) {}', 'token(yes).and(flag)'],
  ['if (props.enabled) {}', 'token(props.enabled ?? false)'],
  ['if (props.enabled ?? true) {}', 'token(props.enabled ?? true)'],
  ['if (props.n > 3) {}', 'token(props.n).greaterThan(3)'],
  ['if (list.length) {}', 'list.length.notEquals(0)'],
  ["declare const s: any; if (when(s, 'w', flag, () => 1)) {}", 'when(…).length.greaterThan(0)'],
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
  ['list[n];', 'list.at(n)'],
  ['map[id];', 'map.get(id)'],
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
  ['for (const x of [t]) x.length;', 'token(x).length'],
  ['[t].map((x) => x.length);', 'token(x).length'],
  ['plain.map((x) => x + t)[0].length;', 'token(plain.map((x) => x + t)[0]).length'],
  ['function short(x: string) { return x.slice(0, 60); } short(t);', 'token(x).substring(0, 60)'],
  ['class C { m() { return this.a.length; } a: string; constructor() { this.a = t; } }', 'token(this.a).length'],
  ['const { length } = t;', 'token(t).length'],
  ['[...t];', "token(t).split('')"],
  ["const all: string[] = []; all.push(t); all.join(',').length;", "token(all.join(',')).length"],
  ['let w: Token<string>; w = id; if (w) {}', 'w.isEmpty().not()'],
  ["let w: Token<string>; if (yes) w = id; else w = id; w || 'd';", "ifElse(w, 'd')"],
  ["[t, 'a'].includes('x-a');", "token([t, 'a']).includes('x-a')"],
  ["`${id}` || 'default';", "ifElse(`${id}`, 'default')"],
  ['if (`${flag}`) {}', "when(scope, 'id', flag,"],
  ['assert(flag);', 'preconditions: [{ condition: flag,'],
  ['if (props.id !== undefined && props.id) {}', 'props.id.isEmpty().not()'],
  ['if (more.on !== undefined && more.on) {}', '.and(more.on)'],
  ['if (more.flags[0]) {}', 'more.flags[0]'],
  ['if (!id) throw new Error();', 'id.isEmpty()'],
  ['if (!props.enabled) throw new Error();', 'props.enabled'],
  ["more.name === 'auto';", "token(more.name).equals('auto')"],
  ['const a = ` ${id}`; a.trim();', 'token(a).trim()'],
  ['label(id).toUpperCase();', 'token(label(id)).toUpperCase()'],
  ['label(more.name).length;', 'token(label(more.name)).length'],
  ['const outer = (x: Input<string>) => label(x); outer(t).length;', 'token(outer(t)).length'],
  ['String.raw`a${id}`.length;', '.length'],
  ["const wrong: number = 'a';", 'Change the code'],
  ['const = ;', 'Look for a missing'],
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
  'if (more.on) {}',
  'const script = `\n echo ${id}\n done\n`; script.trim();',
  '`\n echo ${id}\n`.trim();',
  "if (!more.name) throw new Error('required'); assert(more.name); assert(props.id);",
  "more.mode === 'auto'; switch (more.mode) { case 'auto': }",
  "label('plain').toUpperCase();",
  "const same = (x: string) => x; same(t); same('a').length;",
  "const named = (p: { a: Input<string>; b: Input<string> }) => `${p.a}`; named({ a: 'a', b: id }).length;",
  'const again = (x: string, i: number): string => (i ? again(x, i - 1) : x); again(plain[0], 2).length;',
  "if (t) {} t || 'a';",
  "[t].length; [t].map((_, i) => i.toString().length); for (const [key] of [['a', t]]) key.length;",
  'let w: Token<string> | undefined; if (yes) w = id; if (w) {}',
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
