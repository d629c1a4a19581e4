import { Evaluator } from '../../lib/expr/eval/evaluate';
import { HclSyntaxError, parseExpression, parseTemplate } from '../../lib/expr/parse';
import { UNBOUND } from '../../lib/expr/syntax/node';
import { unknown } from '../../lib/expr/values';
import { render } from '../support/engine-values';
import { compareWithEngines, testRows, UNKNOWN, type Row } from './hcl-support';

const PEOPLE = '[{ pets = [{ age = 1 }, { age = 2 }] }, { pets = [{ age = 3 }] }]';

const TABLES: Record<string, Row[]> = {
  operators: [
    ['2 + 3 * 4 - 6 / 2', '11'],
    ['20 - 5 - 3', '12'],
    ['17 % 5 * 2', '4'],
    ['-[4][0] - -1', '-3'],
    ['1 < 2 == 3 >= 4', 'false'],
    ['true || true && false', 'true'],
    ['!true == false', 'true'],
    ['false ? 1 : true ? 2 : 3', '2'],
    ['(1 + # one\n 2) /* two */ * 3', '9'],
  ],
  '&& and ||': [
    ['false && [][0]', 'false'],
    ['[][0] || true', 'true'],
    ['true && [][0]', /^fails/],
    ['true && null', 'false'],
    ['false || null', /^fails/],
    ['false && "x"', /^fails/],
    ['false && 1 + [][0]', /^fails/],
  ],
  numbers: [
    ['007', '7'],
    ['1.50', '1.5'],
    ['2.e2', '200'],
    ['25E-1', '2.5'],
    ['9007199254740993', '9007199254740993'],
    ['0.12345678901234567890123', '0.12345678901234567890123'],
    ['max([1, 2]...)', '2'],
  ],
  'indexes and splats': [
    ['[[5, 6]].0[1]', '6'],
    [`${PEOPLE}.1.pets.0.age`, '3'],
    [`${PEOPLE}[*].pets[*].age`, '[[1, 2], [3]]'],
    [`${PEOPLE}[*].pets[0].age`, '[1, 3]'],
    [`${PEOPLE}.*.pets[1]`, '[{age: 3}]'],
    [`${PEOPLE}.*.pets.0.age`, '[1, 3]'],
    ['toset(["b", "a"])[*]', 'list<string>["a", "b"]'],
    ['{ a = 1 }[*].a', '[1]'],
    ['tolist([{ a = "x" }, { a = null }])[*].a[*]', /different types/],
    ['null[*].a', '[]'],
    ['tolist(null)[*]', /^fails/],
  ],
  'objects and loops': [
    ['{ -1 = "a", 01 = "b", 2.0 : "c" }', '{-1: "a", 1: "b", 2: "c"}'],
    ['{\n  null = 1 # why\n\n  a-b = 2,\n}', '{a-b: 2, null: 1}'],
    ['[for k in ["x"] : { k = 1, (k) = 2 }]', '[{k: 1, x: 2}]'],
    ['[for o in [{ a = "x" }] : { "${o.a}" = 1, (o.a) = 2, (o).a = 3 }]', '[{x: 3}]'],
    ['{ for i, v in ["a", "b", "a"] : v => i... if v != "b" }', '{a: [0, 2]}'],
    ['[for v in [[1]] : [for v in v : v]]', '[[1]]'],
    ['core::upper("a")', '"A"'],
  ],
  strings: [
    [String.raw`"\"\\\n\t\u00e9\U0001F600"`, JSON.stringify('"\\\n\té😀')],
    ['"$${a} %%{b} $$ % $$${c}"', '"${a} %{b} $$ % $${c}"'],
    ['"${[1]}"', '[1]'],
    ['"${1}${""}"', '"1"'],
    ['"${null}${""}"', /^fails/],
    ['"a  ${~ "b" ~}  c"', '"abc"'],
    ['"${" a "} ${~ 1}"', '" a 1"'],
    ['"%{ if 1 > 2 }a%{ else }b%{ endif }"', '"b"'],
    ['"%{ if true }${1}%{ endif }"', '"1"'],
    ['"%{ for k, v in { b = 2, a = 1 } ~} ${k}=${v};%{ endfor }"', '"a=1;b=2;"'],
  ],
  heredocs: [
    ['<<END\n  a\\n"${1}"\nEND\n', JSON.stringify('  a\\n"1"\n')],
    ['<<END\nEND\n', '""'],
    ['<<-END\n    a\n\n      b\n  END\n', '"a\\n\\n  b\\n"'],
    ['<<-END\n  a\n${1}\n  END\n', '"  a\\n1\\n"'],
    ['<<-END\r\n  a\r\n  END\r\n', '"a\\r\\n"'],
    ['<<КОНЕЦ\nКОНЕЦ и\nКОНЕЦ\n', '"КОНЕЦ и\\n"'],
    ['<<END\n${1}END\nEND\n', '"1END\\n"'],
    ['<<END\n%{ for v in [1, 2] ~}\n- ${v}\n%{ endfor ~}\nEND\n', '"- 1\\n- 2\\n"'],
    ['<<END\n${1 ~}\n\na\nEND\n', '"1\\na\\n"'],
    ['[<<A\n${<<B\nb\nB\n}\nA\n, 1]', '["b\\n\\n", 1]'],
  ],
};

for (const [title, rows] of Object.entries(TABLES)) testRows(title, rows);
compareWithEngines(
  'the parsed expressions',
  Object.values(TABLES).flatMap((rows) => rows.map(([hcl]) => hcl)),
);

testRows('with unknowns', [
  ['late && false', 'false'],
  ['late || false', /^unknown<bool>/],
  ['late[*].id', /sequence/],
  ['provider::aws::arn_parse("a")', UNKNOWN],
]);

test('a name that no loop binds is an unbound reference', () => {
  expect(parseExpression('var.size')).toMatchObject({
    kind: 'index',
    collection: { kind: 'reference', target: UNBOUND, attribute: 'var' },
    key: { value: 'size' },
  });
});

test.each([
  ['say "\\n" ${1}\n', 'say "\\n" 1\n'],
  ['\ufeffa', 'a'],
  ['', ''],
  ['a\r${1}', 'a\r${1}'],
])('the bare template %j', (text, expected) => {
  const value = new Evaluator({ reference: () => unknown() }).evaluate(parseTemplate(text));
  expect(render(value)).toBe(JSON.stringify(expected));
});

test.each<[string, number, RegExp, RegExp]>([
  ['x.0.0', 2, /Two indexes/, /\[0\]\[0\]/],
  ['10.0.0.1', 0, /not a number/, /quotation marks/],
  ['1e2e3', 0, /not a number/, /quotation marks/],
  ['a.*.b.*.c', 6, /cannot follow/, /\[\*\]/],
  ["'a'", 0, /Expected an expression/, /double quotes/],
  ['1 +', 3, /the end of the text/, /Write a value/],
  ['a ? b', 5, /second result/, /condition \? a : b/],
  ['f(1, [2', 5, /"\[" on this line is never closed/, /Add the "]"/],
  ['[1 2]', 3, /found a number/, /comma/],
  ['{ a = 1 b = 2 }', 8, /found a name/, /line of its own/],
  ['{ a.b = 1 }', 2, /reference or a name with dots/, /parentheses/],
  ['[for v of x : v]', 7, /the word "in"/, /for item in list/],
  ['"a\nb"', 2, /not closed on its line/, /heredoc/],
  ['"a\\d"', 2, /escape/, /For a backslash/],
  ['"\\ud800"', 1, /escape/, /For a backslash/],
  ['"${a b}"', 5, /ends this part/, /\$\$\{/],
  ['"%{ if a }"', 1, /never closed/, /endif/],
  ['"a%{ endfor }"', 2, /has no %\{ for }/, /Remove it/],
  ['"%{ while a }"', 1, /not a template directive/, /%%\{/],
  ['<<END x\nEND\n', 0, /marker and a line break/, /<<EOT/],
  ['<<END\na\nEND', 0, /never closed/, /END on a line of its own/],
  ['<<END\na\rb\nEND\n', 7, /carriage return/, /CRLF/],
  ['1 /* a', 2, /the end of the expression/, /Close this comment/],
  ['1\u00a0+ 1', 1, /U\+00A0/, /invisible/],
  ['['.repeat(5000), 256, /nested more than/, /local value/],
])('syntax error %#', (text, offset, message, fix) => {
  expect(() => parseExpression(text)).toThrow(HclSyntaxError);
  const expected = { offset, message: expect.stringMatching(message), fix: expect.stringMatching(fix) };
  expect(() => parseExpression(text)).toThrow(expect.objectContaining(expected));
});
