import crypto from 'node:crypto';
import zlib from 'node:zlib';
import type { EvaluationError } from '../../lib/expr/values/evaluation-error';
import { onEachEngine } from '../support/engines';
import { render, resultsOn } from '../support/engine-values';
import { compareWithEngines, outcomeOf, quote, testRows, UNKNOWN, type Row } from './hcl-support';

const decoded = (text: string) => `yamldecode(${quote(text)})`;
const gunzipped = (...parts: Buffer[]) => `base64gunzip("${Buffer.concat(parts).toString('base64')}")`;
const json = (text: string) => JSON.stringify(text);

const [key, otherKey] = [0, 1].map(() => crypto.generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey);
const ciphertext = crypto.publicEncrypt({ key, padding: crypto.constants.RSA_PKCS1_PADDING }, Buffer.from('sécret'));
const decrypted = (pem: string | Buffer) => `rsadecrypt("${ciphertext.toString('base64')}", ${quote(String(pem))})`;

const TABLES: Record<string, Row[]> = {
  yamldecode: [
    [decoded('a: [1, two]\nb:\n  - c: ~\n'), '{a: [1, "two"], b: [{c: null}]}'],
    [decoded('[n, On, "no", 010, 0o10, 0xff, 1_0, 1e2, 4:20]'), '[false, true, "no", 10, 8, 255, "1_0", 100, "4:20"]'],
    [decoded('123456789012345678901234567890'), '123456789012345678901234567890'],
    [decoded('on: 2031-4-5\n1.0: x\n1: y'), '{1: true, true: "2031-04-05T00:00:00Z"}'],
    [decoded('a: &base {x: 1, z: 2}\nb:\n  x: 0\n  <<: *base\n  z: 3'), '{a: {x: 1, z: 2}, b: {x: 1, z: 3}}'],
    [decoded('- !!str 1\n- !!float 2\n- !!binary YQ=='), '["1", 2, "YQ=="]'],
    [decoded('- >\n  a\n  b\n- |-\n  yes\n- |\n  end'), '["a b\\n", "true", "end"]'],
    [decoded('---'), 'null'],
    [decoded('# nothing'), /there is no document/],
    [decoded('a: 1\n---\nb: 2'), /line 2, a second document/],
    [decoded('a:\n  b: 1\n c: 2'), /line 3, an item does not line up/],
    [decoded('a: !Ref b'), /does not support this tag/],
    [decoded('&a [*a]'), /alias names no anchor/],
    [decoded('~: 1'), /a key is null/],
    [decoded('.nan'), /does not support this number/],
    [decoded('<<: [{a: 1}]'), UNKNOWN],
    [decoded('{a:,b}'), UNKNOWN],
  ],
  yamlencode: [
    ['yamlencode({ b = [1, { c = null }], a = {} })', json('"a": {}\n"b":\n- 1\n- "c": null\n')],
    ['yamlencode(["a\\nb", "c \\n", "😀"])', json('- |-\n  a\n  b\n- "c \\n"\n- "\\U0001F600"\n')],
    [`yamlencode("${'x'.repeat(80)} y")`, json(`"${'x'.repeat(80)}\n  y"\n`)],
    ['yamlencode(true)', json('true\n...\n')],
  ],
  dates: [
    [`formatdate("EEE D MMMM YY 'at' H:mmaa ZZZ", "2031-03-09T00:07:00-02:30")`, '"Sun 9 March 31 at 12:07am -0230"'],
    ['formatdate("YYY", "2031-03-09T00:07:00Z")', /"YYY", which is not a part of a date/],
    [`formatdate("'a", "2031-03-09T00:07:00Z")`, /never closed/],
    ['formatdate("D", "2031-02-29T00:00:00Z")', /argument 2 .*RFC 3339/],
    ['timeadd("2032-02-28T23:00:00.9+01:00", "1.5h100ms")', '"2032-02-29T00:30:01+01:00"'],
    ['timeadd("1970-01-01T00:00:00+00:00", "-1ns")', '"1969-12-31T23:59:59Z"'],
    ['timeadd("2031-01-01T00:00:00Z", "1d")', /numbers with units/],
    ['timecmp("2031-01-01T02:00:00+02:00", "2031-01-01T00:00:00Z")', '0'],
    ['timecmp("2031-01-01T00:00:00Z", "2031-01-01T00:00:00.000000001Z")', '-1'],
  ],
  paths: [
    ['[basename("a/b.c/"), basename(""), basename("//")]', '["b.c", ".", "/"]'],
    ['[dirname("a/b/"), dirname("a"), dirname("/a"), dirname("a/../../b")]', '["a/b", ".", "/", ".."]'],
  ],
  encodings: [
    ['textencodebase64("é", "UTF-16LE")', '"6QA="'],
    ['textencodebase64("é", "UTF-16")', '"/v8A6Q=="'],
    ['textdecodebase64("gA==", "windows-1252")', '"€"'],
    ['textencodebase64("я", "ISO-8859-1")', /lacks a character/],
    ['textdecodebase64("/w==", "UTF-8")', /not text in this encoding/],
    ['textencodebase64("語", "Shift_JIS")', UNKNOWN],
    ['base64gzip("a")', UNKNOWN],
  ],
  rsadecrypt: [
    [decrypted(key.export({ type: 'pkcs1', format: 'pem' })), '"sécret"'],
    [decrypted(key.export({ type: 'pkcs8', format: 'pem' })), '"sécret"'],
    [decrypted(otherKey.export({ type: 'pkcs1', format: 'pem' })), /does not decrypt/],
    [decrypted('key'), /not in PEM format/],
  ],
  "OpenTofu's own": [
    ['urldecode("a+b%2B%C3%A9")', '"a b+é"'],
    ['urldecode("100%")', /^fails \(urldecode\(\).*hexadecimal/],
    ['urldecode("%ff")', UNKNOWN],
    [gunzipped(zlib.gzipSync('a'), zlib.gzipSync('é')), '"aé"'],
    [gunzipped(zlib.gzipSync('a'), Buffer.of(0)), /nothing after it/],
    [gunzipped(Buffer.from('plain')), /must be gzip/],
    ['[for a in ["10.1.2.3", "10.1.0.0/17", "10.0.0.0/8"] : cidrcontains("10.1.0.0/16", a)]', '[true, true, false]'],
    ['cidrcontains("10.1.0.0/16", "fd00::1")', /must be IPv4/],
    ['try(urldecode("a"), "b")', UNKNOWN],
  ],
};

for (const [title, rows] of Object.entries(TABLES)) testRows(title, rows);
compareWithEngines(
  'the calls',
  Object.values(TABLES).flatMap((rows) => rows.map(([hcl]) => hcl)),
);

const CONVERSIONS: Row[] = [
  ['convert([1, "a", 1], set(any))', 'set<string>["1", "a"]'],
  [
    'convert({ a = "1", z = 0 }, object({ a = number, b = optional(list(string), [2]) }))',
    '{a: 1, b: list<string>["2"]}',
  ],
  ['convert([null, {}], tuple([bool, map(number)]))', '[null<bool>, map<number>{}]'],
];
testRows("Terraform's own", [...CONVERSIONS, ['convert("a", number)', /^fails/], ['convert(1, "string")', UNKNOWN]]);
onEachEngine('convert', (engine) => {
  if (engine.name === 'tofu')
    return test('is absent', () => expect(resultsOn(engine, ['convert(1, 1)'])).toEqual(['fails']));
  test('gives the same values', () => {
    const results = resultsOn(
      engine,
      CONVERSIONS.map(([hcl]) => hcl),
    );
    expect(results.map(render)).toEqual(CONVERSIONS.map(([, expected]) => expected));
  });
});

testRows('large YAML', [[decoded('['.repeat(400) + ']'.repeat(400)), UNKNOWN]]);

test('aliases that double at each step pass the limit on items at once', () => {
  const lines = Array.from({ length: 40 }, (_, at) => `- &a${at + 1} [*a${at}, *a${at}]`);
  expect(() => outcomeOf(decoded(['- &a0 x', ...lines].join('\n')))).toThrow(/more than 1,000,000 items/);
});

test.each([
  'yamldecode("hunter2: !hunter2 hunter2")',
  'formatdate("hunter2", "2031-01-01T00:00:00Z")',
  'timeadd("hunter2", "1h")',
  'urldecode("hunter2%")',
  'rsadecrypt("", "hunter2")',
  'templatestring("$${hunter2}", {})',
  'templatestring("$${<<hunter2\\n", {})',
  'templatestring("", { "hunter2 " = 1 })',
])('the redacted failure of %s shows no value', (hcl) => {
  const { redacted, fix } = outcomeOf(hcl).result as EvaluationError;
  expect(redacted).toEqual(expect.any(String));
  expect(redacted + fix).not.toContain('hunter2');
});
