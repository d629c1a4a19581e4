import fc from 'fast-check';
import { embedsToken, toExpr } from '../../lib/frontend/constructs/tokens/input';
import { exprOf, token } from '../../lib/frontend/constructs/tokens/token';
import { problems } from './token-support';

const name = token('a').trim();
const marker = `${name}`;

test('a token has one marker', () => {
  expect([String(name), name.toString(), [name].join()]).toEqual([marker, marker, marker]);
  expect(`${token('a').trim()}`).not.toBe(marker);
});

test('a string that is only a marker is a template of one part', () => {
  expect(toExpr(marker, undefined)).toMatchObject({ kind: 'template', parts: [exprOf(name)] });
});

test('any valid text stays text, alone and beside tokens', () => {
  const awkward = fc.constantFrom('${HOME}', '\ufdd0\uffff\ufffd', '\u{1f38a}\u{1f38c}', '\\udf8a', 'q');
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary', minLength: 1 }), awkward), (value) => {
      expect(embedsToken(value)).toBe(false);
      expect(toExpr(value, undefined)).toMatchObject({ kind: 'literal', value });
      expect(toExpr(`${value}${name}${name}${value}`, undefined)).toMatchObject({
        parts: [{ value }, exprOf(name), exprOf(name), { value }],
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('every piece of a marker longer than one unit is reported', () => {
  for (let start = 0; start < marker.length; start++) {
    for (let end = start + 2; end <= marker.length && end - start < marker.length; end++) {
      expect(problems(`x${marker.slice(start, end)}y`)).toContain('cut or altered');
    }
  }
});

test.each<[string, (text: string) => string]>([
  ['upper case', (text) => text.toUpperCase()],
  ['lower case', (text) => text.toLowerCase()],
  ['changed digits', (text) => text.replace(/\d/g, (digit) => String((Number(digit) + 1) % 10))],
  ['sanitising', (text) => text.replace(/[^a-z0-9]/g, '-')],
  ['stripping', (text) => text.toUpperCase().replace(/\W/g, '')],
  ['a trip through UTF-8', (text) => Buffer.from(text).toString()],
  ['reversing', (text) => [...text].reverse().join('')],
  ...[...'-_.,:/ '].flatMap((separator): [string, (text: string) => string][] => [
    [`replacing "${separator}"`, (text) => text.replaceAll(separator, '+')],
    [`splitting on "${separator}"`, (text) => text.split(separator).at(-1)!],
  ]),
])('%s is reported', (_, alter) => {
  expect(embedsToken(alter(marker))).toBe(true);
  expect(problems(alter(marker))).toContain('cut or altered');
  expect(problems(`${name}${alter(marker)}${name}`)).toContain('cut or altered');
});

test('JSON.stringify of a string with a token points to Fn.jsonencode', () => {
  expect(problems(JSON.stringify({ arn: `${name}/*` }))).toMatch(/went through JSON\.stringify.*Fn\.jsonencode/s);
});
