import fc from 'fast-check';
import { glued } from './hcl-support';

const pick = fc.constantFrom;

export const scalars = fc.oneof(
  pick(
    ...'y N Yes yES off ON ~ null Null nULL true .inf -.Inf .nan .5 1. 1e3 +7 -0 010 0o17 0x1F 0b1 1_000 1:30'.split(
      ' ',
    ),
  ),
  pick('2031-2-3', '2031-02-30', '2031-02-03 4:5:6.7', '2031-02-03t04:05:06+01:30', '2031-02-03T04:05:06', '<<', '='),
  glued([...'0189.-+eEpx_o', '0x', '0o', 'inf'], 4),
  pick('a', 'b c', 'é😀', 'http://h:80/p?q#f', 'a#b', '"y"', "'1'", '"a\\tb\\u00e9\\\n  c"', "'it''s'", '""'),
);

const properties = pick('', '', '', '', '', '', '', '', '&p ', '&q ', '!!str ', '!!int ', '!!map ', '!!binary ', '!x ');
const key = fc.oneof(pick('a', 'b', 'c', 'k 1', '"d"', '<<'), pick('a', 'b', 'c', 'd'), scalars);
const indent = (text: string, by: string) => text.replace(/\n(?=.)/g, `\n${by}`);
const blockScalar = fc
  .tuple(
    pick('|', '>', '|-', '>-', '|+', '>+', '|2', '>1-'),
    glued(['\n x', '\n yes', '\n   z', '\n', '\n # c', '\n  '], 4),
  )
  .map((parts) => parts.join(''));

const { block } = fc.letrec<{ block: string; flow: string; child: string }>((tie) => ({
  flow: fc.oneof(
    { maxDepth: 3 },
    fc.tuple(properties, scalars).map((parts) => parts.join('')),
    scalars,
    pick('*p', '*q', '', 'one\n two', '"one\n\n two"'),
    fc.tuple(fc.array(tie('flow'), { maxLength: 3 }), pick(', ', ',', ',\n ')).map(([all, by]) => `[${all.join(by)}]`),
    fc
      .array(fc.tuple(key, tie('flow')), { maxLength: 2 })
      .map((all) => `{${all.map((one) => one.join(': ')).join(', ')}}`),
  ),
  child: fc.oneof(
    { maxDepth: 3 },
    fc.tuple(tie('flow'), pick('', '', ' # note')).map(([flow, comment]) => ` ${flow}${comment}`),
    tie('block').map((inner) => ` ${indent(inner, '  ')}`),
    blockScalar.map((text) => ` ${text}`),
    fc
      .tuple(pick('', '', ' &p', ' &q'), pick('  ', '  ', '    ', ''), tie('block'))
      .map(([anchor, by, inner]) => anchor + indent(`\n${inner}`, by)),
  ),
  block: fc
    .oneof(
      fc.array(
        fc.tuple(key, tie('child')).map((parts) => parts.join(':')),
        { minLength: 1, maxLength: 3 },
      ),
      fc.array(
        tie('child').map((child) => `-${child}`),
        { minLength: 1, maxLength: 3 },
      ),
    )
    .map((lines) => lines.join('\n')),
}));

/** Mostly valid. */
export const documents = fc
  .tuple(pick('', '', '', '---\n', '# top\n'), block, pick('', '\n', '\n', '\n...\n'), pick('\n', '\n', '\n', '\r\n'))
  .map(([start, body, end, lineEnd]) => (start + body + end).replaceAll('\n', lineEnd));

const PIECES = [
  ...[...'ab1 \n\n:-?,[]{}#|>"\'\\\t%@`!&*', ': ', ': ', '- ', '- ', '? ', '\n ', '\n  ', 'a: ', '\nb: ', ' #'],
  ...['---', '--- ', '...', '&p ', '*p', '!!str ', '\r', '\r\n', '\x85', '\u2028', '\ufeff', '\x01', '\xa0', '\\/'],
];

/** Mostly invalid, or valid by accident: where YAML parsers differ. */
export const damaged = fc.oneof(
  glued(PIECES, 7),
  fc
    .tuple(documents, fc.nat(), pick(0, 0, 1), pick('', ...PIECES))
    .map(([text, at, removed, piece]) => [...text].toSpliced(at % text.length, removed, piece).join('')),
);
