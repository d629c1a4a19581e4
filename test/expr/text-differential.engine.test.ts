import fc from 'fast-check';
import { ASCII_CHARSETS, EXACT_CHARSETS } from '../../lib/expr/functions/charset';
import { compareWithEngines, glued, quote, sample } from './hcl-support';
import { damaged, documents, scalars } from './random-yaml';

const pick = fc.constantFrom;
const calls = (name: string, ...args: fc.Arbitrary<string>[]) =>
  fc.tuple(...args).map((texts) => `${name}(${texts.map(quote).join(', ')})`);

const words = glued(
  [
    'a',
    'word ',
    'a rather long run of words ',
    'x'.repeat(45),
    ' ',
    '  ',
    '\n',
    '\n',
    ...'\t\r"\\é😀\x1b\x85\xa0\u2028\ufeff',
  ],
  7,
).map(quote);
const { data } = fc.letrec<{ data: string }>((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(words, words, pick('null', 'true', '1.5', '-0', '1e30', '""', 'toset(["b", "a"])')),
    fc.array(tie('data'), { maxLength: 2 }).map((items) => `[${items.join(', ')}]`),
    fc
      .array(fc.tuple(fc.oneof(pick('a', 'b'), words), tie('data')), { maxLength: 2 })
      .map((entries) => `{ ${entries.map((entry) => entry.join(' = ')).join(', ')} }`),
  ),
}));

compareWithEngines(
  'random YAML',
  [
    ...sample(calls('yamldecode', documents), 250),
    ...sample(calls('yamldecode', scalars), 120),
    ...sample(calls('yamldecode', damaged), 150),
    ...sample(data, 200).map((value) => `yamlencode(${value})`),
  ],
  { known: 0.4 },
);

const time = fc
  .tuple(
    pick('2031-03-09', '2032-02-29', '1969-12-31', '0000-01-01', '9999-12-31', '0099-10-10', '2031-02-29', '2031-3-9'),
    pick('T00:00:00', 'T12:05:09', 'T23:59:59', 'T09:30:00', 'T13:00:00', 'T7:00:00', 'T24:00:00', 't01:00:00'),
    pick('', '', '', '.5', '.9999999999', ',25'),
    pick('Z', 'Z', '+00:00', '-00:00', '+05:45', '-00:30', '-23:59', '+24:00', ''),
  )
  .map((parts) => parts.join(''));
const duration = fc.oneof(
  glued(['1h', '90m', '.5s', '1.h', '0.0000000001h', '1ns', '3µs', '2562047h', '1.33333333333333333333333h'], 3),
  glued([...'-+01.hsmd ', '-1ms', '-72h'], 3),
);
const dateFormat = glued(
  [..."YYYY YY M MM MMM MMMM D DD EEE EEEE h hh H HH AA aa m ss Z ZZZ ZZZZ ZZZZZ ' '' 'at' - é".split(' '), ' ', ' '],
  4,
);

compareWithEngines(
  'random dates',
  [
    ...sample(calls('formatdate', dateFormat, time), 150),
    ...sample(calls('formatdate', dateFormat, pick('2031-11-02T00:04:05-03:30', '0007-06-01T12:00:00Z')), 100),
    ...sample(calls('timeadd', time, duration), 150),
    ...sample(calls('timecmp', time, time), 100),
  ],
  { known: 0.2 },
);

const path = glued(['a', 'b.c', '/', '/', '.', '..', '\\', ' '], 5);
const address = pick(
  ...['10.1.0.0/16', '10.1.2.3/24', '10.0.0.0/8', '0.0.0.0/0', '10.1.255.255', '010.1.0.1', '10.2.0.0', '10.1', ''],
  ...['fd00::/8', 'fd00:1::/32', 'fd00:1::7', '::/0', '::ffff:10.1.0.1', 'fd00::1%eth0', '10.1.0.0/33'],
);
const everyByte = Array.from({ length: 256 }, (_, byte) => Buffer.of(byte).toString('base64'));
const printable = String.fromCharCode(...Array.from({ length: 95 }, (_, at) => 32 + at), 9, 10, 13);
const unicode = pick('UTF-8', 'UTF-16', 'UTF-16LE', 'UTF-16BE');

compareWithEngines('random paths, addresses and encodings', [
  ...sample(fc.oneof(calls('basename', path), calls('dirname', path)), 100),
  ...sample(calls('cidrcontains', address, address), 80),
  ...sample(calls('urldecode', glued([...'%+a2é', '%20', '%C3%A9', '%ff', '%2B'], 3)), 40),
  ...sample(calls('textencodebase64', glued([...'aé€я😀\ufeff\ufffd\x81'], 2), pick(...EXACT_CHARSETS)), 80),
  ...sample(
    calls(
      'textdecodebase64',
      glued(['fffe', 'feff', 'efbbbf', '61', '00', 'd83d', 'de00'], 3).map((hex) =>
        Buffer.from(hex, 'hex').toString('base64'),
      ),
      unicode,
    ),
    80,
  ),
  ...ASCII_CHARSETS.map(
    (name) => `[for b in [textencodebase64(${quote(printable)}, "${name}")] : [b, textdecodebase64(b, "${name}")]]`,
  ),
  ...EXACT_CHARSETS.map(
    (name) =>
      `join(" ", [for b in split(" ", "${everyByte.join(' ')}") : try([for t in [textdecodebase64(b, "${name}")] : "\${base64encode(t)}\${try(textencodebase64(t, "${name}"), "!")}"][0], "-")])`,
  ),
]);
