import fc from 'fast-check';
import type { Expr } from '../../lib/expr/syntax/node';
import { onEachEngine } from '../support/engines';
import { disagreements, fn, op, outcomeHere, UNDECIDED } from '../support/scalar-calls';

const seed = Number(process.env.SEED ?? 1);
const numRuns = Number(process.env.RUNS ?? 250);

const pick = fc.constantFrom;
const glued = (pieces: string[], maxLength = 6) => fc.array(pick(...pieces), { maxLength }).map((all) => all.join(''));
const calls = (names: string, ...args: fc.Arbitrary<unknown>[]) =>
  fc.tuple(pick(...names.split(' ')), ...args).map(([name, ...values]) => fn(name, ...values));
const spreadCalls = (names: string, args: fc.Arbitrary<unknown[]>) =>
  fc.tuple(pick(...names.split(' ')), args).map(([name, values]) => fn(name, ...values));

const text = glued([
  ...'aAbe_1 ,/=<"\\\t\r\néßΣİǆᾳ\u0085\u00a0\u0301\u0338\u200d\ufeff\u2028😀👩🇩🇪한\u1100\u1161क्षน้ำ\u0600',
]);
const shortText = glued([...'ab, \n😀\u0301'], 2);
const small = fc.integer({ min: -4, max: 9 });

const literal = fc.oneof(
  small,
  pick(0.1, 0.2, 0.3, 0.5, 2.5, -1.5, 30, 1e-7, 1e6, 1e21, 2 ** 53 - 1, 2n ** 53n + 1n, 2n ** 63n, 2n ** 64n - 1n),
  fc.double({ min: -1e30, max: 1e30, noNaN: true }),
  fc.integer().map((integer) => integer / 1000),
);
const { number } = fc.letrec<{ number: unknown }>((tie) => ({
  number: fc.oneof(
    { maxDepth: 3 },
    literal,
    fc.oneof(
      fc.nat(12).map((length) => fn('length', 'x'.repeat(length))),
      fc.bigInt(-(2n ** 70n), 2n ** 70n).map((integer) => fn('parseint', String(integer), 10)),
      calls('pow', pick(2, 3, 10, 0.5, -2), fc.integer({ min: -20, max: 22 })),
    ),
    fc.tuple(pick('+', '-', '*', '/', '%'), tie('number'), tie('number')).map((parts) => op(...parts)),
    fc.tuple(pick('/', '%'), tie('number'), tie('number')).map((parts) => op(...parts)),
    fc.oneof(
      calls('abs ceil floor', tie('number')),
      tie('number').map((operand) => op('negate', operand)),
    ),
  ),
}));
const written = (value: unknown) => fn('tostring', value);

const data = fc.letrec<{ data: unknown }>((tie) => ({
  data: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(text, literal, fc.boolean(), pick(null)),
    fc.array(tie('data'), { maxLength: 2 }),
    fc.dictionary(shortText, tie('data'), { maxKeys: 2 }),
  ),
})).data;

const verb = (letters: string) =>
  fc
    .tuple(
      glued([...'0#+- '], 3),
      pick('', '', '1', '7', '12'),
      pick('', '', '.', '.0', '.1', '.3', '.20'),
      pick(...letters),
    )
    .map((parts) => `%${parts.join('')}`);
const format = glued(['%s', '%v', '%d', '%[2]v', '%[1]s', '%%', '%', 'a', '%z', '%[0]s'], 3);

const pattern = glued(
  'a b . * + ? *? | ( ) (a) (b*) (?P<x>a?) (?<y>.) (?:a|) ^ $ \\b \\B \\d \\s \\w \\pL \\p{Lu} [^a] [[:alpha:]] [b-a] {2} {,1} (?i) (?s) (?m) (?U) \\Q.\\E \\1 \\z \\C \\x41 é 😀 (?=a) \\'.split(
    ' ',
  ),
  4,
);
const subject = glued([...'aabAB1 .\néÉ😀']);

const ipv4 = fc.tuple(fc.ipV4(), fc.nat(33)).map((parts) => parts.join('/'));
const ipv6 = fc
  .tuple(fc.array(pick('0', '0', '1', 'ffff', 'A0', '00f'), { minLength: 8, maxLength: 8 }), fc.nat(129))
  .map(([groups, length]) => `${groups.join(':')}/${length}`);
const prefix = fc.oneof(
  ipv4,
  ipv6,
  pick('10.0.0.0/16', '255.255.255.0/24', '0.0.0.0/0', '010.0.0.08/016', '1.2.3.256/8', '1.2.3/8', '0x1.0.0.0/8'),
  glued([':', '::', '1:', '0:', '1:2:3:', 'f', '10000'], 5).map((address) => `${address}/64`),
);
const position = fc.oneof(small, small, pick(255, 256, -256, -257, 1.5, 2n ** 32n, 2n ** 63n, 2n ** 64n, 2n ** 70n));

const families: Record<string, fc.Arbitrary<Expr>> = {
  arithmetic: fc.oneof(
    number.map(written),
    fc.tuple(pick('==', '<', '<=', '>='), number, number).map((parts) => op(...parts)),
    glued([...'0159.-+eEp_ ', 'inf', 'Inf'], 4).map((digits) => written(fn('tonumber', digits))),
  ),
  numeric: fc.oneof(
    calls('signum', number),
    spreadCalls('min max', fc.array(number, { maxLength: 3 })).map(written),
    calls('sum', fc.array(fc.oneof(number, pick('1', null)), { maxLength: 3 })).map(written),
    spreadCalls('range', fc.array(fc.oneof(small, pick(0.5, 0.1, -0.3, fn('length', 'abc'))), { maxLength: 4 })),
    calls('parseint', glued([...'019afzFZ-+_'], 4), pick(1, 2, 10, 16, 36, 37, 62)),
    calls('pow log', fc.oneof(small, literal), fc.oneof(small, pick(0.5, -0.5, 40))).map(written),
  ),
  string: fc.oneof(
    calls('upper lower title strrev chomp trimspace', text),
    calls('trim trimprefix trimsuffix startswith endswith strcontains', text, shortText),
    calls('substr', text, small, small),
    calls('indent', small, text),
    calls('split', shortText, text),
    calls('join', shortText, fc.array(fc.oneof(text, data), { maxLength: 3 })),
    calls('replace', text, shortText, shortText),
  ),
  format: fc.oneof(
    calls('format', verb('eEfgGv'), number),
    calls('format', verb('bodxX'), fc.oneof(small, number)),
    calls('format', verb('sqvtd'), data),
    spreadCalls(
      'format formatlist',
      fc.tuple(format, fc.array(data, { maxLength: 2 })).map(([first, rest]) => [first, ...rest]),
    ),
  ),
  encoding: fc.oneof(
    calls('jsonencode', data),
    calls('jsondecode', fc.json({ maxDepth: 2 })),
    calls('jsondecode', glued([...'[]{},: 01-.e"\\\n', '"a"', '"a":', 'null', 'true', '"\\u00e9"'], 5)),
    calls('csvdecode', glued([...'ab,,"\n\n\r ', '""', '"a"', 'a,b\n'], 7)),
    calls('base64decode', glued(['YQ', 'w6k', '=', '==', '\n', '/', 'YWJj', '-', ' '], 4)),
    calls('base64encode urlencode md5 sha1 sha256 sha512 base64sha256 base64sha512', text),
    calls('uuidv5', fc.oneof(pick('dns', 'url', 'oid', 'x500', ''), fc.uuid()), text),
  ),
  regex: fc.oneof(
    calls('regex regexall', pattern, subject),
    calls(
      'replace',
      subject,
      pattern.map((source) => `/${source}/`),
      glued([...'$${}01xé-', '$1', '${x}'], 4),
    ),
  ),
  network: fc.oneof(
    calls('cidrhost', prefix, position),
    calls('cidrnetmask', prefix),
    calls('cidrsubnet', prefix, fc.oneof(small, pick(32, 33, 63, 64, 65)), position),
    spreadCalls(
      'cidrsubnets',
      fc.tuple(prefix, fc.array(pick(0, 1, 1, 2, 3, 8, 32, 33), { maxLength: 4 })).map((args) => args.flat()),
    ),
  ),
};

describe.each(Object.entries(families))(`random %s calls, seed ${seed}`, (_, family) => {
  const exprs = fc.sample(family, { seed, numRuns });

  test('most are decided', () => {
    expect(exprs.filter((expr) => outcomeHere(expr) === UNDECIDED).length).toBeLessThan(numRuns / 5);
  });

  onEachEngine('values and failures', (engine) => {
    test('agree', () => expect(disagreements(engine, exprs)).toEqual([]));
  });
});
