import fc from 'fast-check';
import { compareWithEngines, directoryWith, glued, sample } from './hcl-support';

const pick = fc.constantFrom;
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((all) => all.join(''));

const text = glued(
  ['a', ' ', '  ', '\n', '\n', '\n  ', '\t', '\r\n', '$', '%', '$${', '%%{', '\\n', '~', '\u00a0', 'é'],
  4,
);
const sequence = (sign: string, inside: fc.Arbitrary<string>) =>
  joined(pick(`${sign}{`, `${sign}{`, `${sign}{~ `), inside, pick('}', '}', ' ~}'));
const directive = (...words: string[]) => sequence('%', pick(...words));
const { body } = fc.letrec<{ body: string; part: string }>((tie) => ({
  body: fc.array(tie('part'), { maxLength: 4 }).map((parts) => parts.join('')),
  part: fc.oneof(
    { maxDepth: 2 },
    text,
    text,
    sequence('$', pick('1', '1', '" x "', '" x "', '""', 'true', '"${2}"', '\n3\n', 'null', '[]')),
    joined(directive('if true', 'if false'), tie('body'), directive('endif')),
    joined(directive('if "true"', 'if false'), tie('body'), directive('else'), tie('body'), directive('endif')),
    joined(
      directive('for v in [1, 2]', 'for k, v in {a = 1}', 'for v in []'),
      tie('body'),
      pick('', '${v}'),
      directive('endfor'),
    ),
  ),
}));
const heredoc = joined(pick('${<<E\n', '${<<-E\n', '${<<-E\n  ', '${<<-E\r\n '), body, pick('\nE\n}', '\n  E \r\n}'));
const quoted = body.map((inside) => `\${"${inside.replace(/\r?\n/g, ' ')}"}`);
const tokens = glued(
  [
    ...'1 2 0 . . e - - + * / % ! == < >= && || ? : ( ) [ ] [ ] { } , = => ... true null "a" a for in if upper( [*] .* [1,2] {a=1} .a'.split(
      ' ',
    ),
    ...[' ', ' ', '\n', '#\n', '/**/'],
  ],
  6,
).map((inside) => `\${${inside}}`);
const strayTemplate = glued([...'${}%~" \\\na\r\ufeff', '${', '%{', '1', 'if true', 'endif', '${"', '"}'], 6);

// In a file of its own, a syntax error fails one call and not the whole run.
const templates = [
  ...sample(body, 150),
  ...sample(heredoc, 200),
  ...sample(quoted, 80),
  ...sample(tokens, 200),
  ...sample(strayTemplate, 120),
];
compareWithEngines(
  'random templates, heredocs and syntax',
  templates.map((_, at) => `templatefile("${at}.tpl", { a = { a = [3] } })`),
  {
    directory: directoryWith(Object.fromEntries(templates.map((template, at) => [`${at}.tpl`, template]))),
    known: 0.35,
    describeCase: (at) => JSON.stringify(templates[at]),
  },
);

const ITEM = '{ a = [{ b = 1 }, { b = 2 }], b = "x" }';
const subject = pick(
  ...[ITEM, `[${ITEM}, ${ITEM}]`, `tolist([${ITEM}])`, `toset([${ITEM}])`, `slice(tolist([${ITEM}]), 0, 0)`],
  ...['null', 'tolist(null)', 'tomap(null)', 'tostring(null)', '[]', '"s"', '[null]', '[[1], [2, 3]]'],
  ...['tomap({ a = tolist([{ b = 1 }]) })', 'tolist([{ a = tolist([{ b = null }]) }, { a = tolist([{ b = "y" }]) }])'],
);
const splats = joined(
  subject,
  pick('[*]', '.*'),
  glued(['', '', '.a', '.a', '.b', '[*]', '[0]', '[1]', '.a.0', '.a.*.b'], 3),
).filter((hcl) => !/\.\*[.\w]*\.\*/.test(hcl));

const { logic } = fc.letrec<{ logic: string }>((tie) => ({
  logic: fc.oneof(
    { maxDepth: 2, depthSize: 'medium' },
    pick(
      ...['true', 'false', 'true', 'false', 'null', 'tobool(null)', 'tonumber(null)', '"true"', '"x"', '1', '[][0]'],
      ...['upper([])', '1 + [][0]', '[][0] > 1', '!null', '[[][0]]', '"a${[][0]}"', '[false, [][0]][0]', '{}.a'],
    ),
    joined(pick('('), tie('logic'), pick(' && ', ' || '), tie('logic'), pick(')')),
  ),
}));

compareWithEngines(
  'random splats and logic',
  [
    ...sample(splats, 250),
    ...sample(joined(logic, pick(' && ', ' || '), logic), 250),
    '"${null}${""}"',
    'true ? 1 : "%{for v in null}%{endfor}"',
    '{ "${{ a = "k" }.a}" = 1, -1 = 2, 01 = 3, 1.50 = 4, null = 5, (true) = 6 }',
  ],
  { known: 0.2 },
);
