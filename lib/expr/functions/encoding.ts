import { isUtf8 } from 'node:buffer';
import { exactly } from '../values/bounds';
import { Undecidable } from '../values/evaluation-error';
import { DYNAMIC, listOf, STRING } from '../values/type';
import type { Value } from '../values/value';
import { checkTextLength, failureAbout, stringValue, unknown } from '../values';
import { decodeCsv } from './csv';
import { decodeJson, encodeJson } from './json';
import { badArgument, stringParameter, textAt } from './scalar-arguments';
import type { FunctionSpec } from './spec';

const TEXT = stringParameter('text');
const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;
const UUID = /^(?:[\da-f]{32}|(?:urn:uuid:)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;
const BRACED_UUID_BYTES = 38;
const NAMESPACES = new Map([
  ['dns', '6ba7b810-9dad-11d1-80b4-00c04fd430c8'],
  ['url', '6ba7b811-9dad-11d1-80b4-00c04fd430c8'],
  ['oid', '6ba7b812-9dad-11d1-80b4-00c04fd430c8'],
  ['x500', '6ba7b814-9dad-11d1-80b4-00c04fd430c8'],
]);

export const encodingFunctions: Record<string, FunctionSpec> = {
  jsonencode: {
    parameters: [{ name: 'value', type: DYNAMIC, nullable: true }],
    returns: STRING,
    evaluate: ([value]) => stringValue(encodeJson(value!, 0)),
  },
  jsondecode: { parameters: [TEXT], returns: DYNAMIC, nullable: true, evaluate: (args) => decodeJson(textAt(args, 0)) },
  csvdecode: { parameters: [TEXT], returns: listOf(DYNAMIC), evaluate: (args) => decodeCsv(textAt(args, 0)) },
  base64encode: { parameters: [TEXT], returns: STRING, evaluate: encodeBase64 },
  base64decode: { parameters: [TEXT], returns: STRING, evaluate: decodeBase64 },
  urlencode: { parameters: [TEXT], returns: STRING, evaluate: encodeForQuery },
  md5: hash('md5', 'hex', 32),
  sha1: hash('sha1', 'hex', 40),
  sha256: hash('sha256', 'hex', 64),
  sha512: hash('sha512', 'hex', 128),
  base64sha256: hash('sha256', 'base64', 44),
  base64sha512: hash('sha512', 'base64', 88),
  uuidv5: { parameters: ['namespace', 'name'].map(stringParameter), returns: STRING, evaluate: nameBasedUuid },
};

function encodeBase64(args: readonly Value[]): Value {
  checkTextLength((Buffer.byteLength(textAt(args, 0)) / 3) * 4);
  return stringValue(Buffer.from(textAt(args, 0)).toString('base64'));
}

function decodeBase64(args: readonly Value[]): Value {
  const text = textAt(args, 0).replace(/[\r\n]/g, '');
  if (text.length % 4 !== 0 || !BASE64.test(text))
    throw badArgument(args, 0, 'The text must be Base64, with its padding');
  const bytes = Buffer.from(text, 'base64');
  if (isUtf8(bytes)) return stringValue(bytes.toString());
  throw failureAbout(args[0]!, (shown) => `Decoding ${shown} gives bytes that are not UTF-8 text.`, {
    argument: 0,
    fix: 'Keep binary data in Base64, and give it to an argument that takes Base64.',
  });
}

function encodeForQuery(args: readonly Value[]): Value {
  const escape = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  checkTextLength(Buffer.byteLength(textAt(args, 0)));
  return stringValue(
    encodeURIComponent(textAt(args, 0).toWellFormed())
      .replace(/[!'()*]/g, escape)
      .replaceAll('%20', '+'),
  );
}

function hash(algorithm: string, encoding: 'hex' | 'base64', length: number): FunctionSpec {
  return {
    parameters: [TEXT],
    returns: STRING,
    evaluate: (args) => stringValue(digest(algorithm, Buffer.from(textAt(args, 0))).toString(encoding)),
    shape: () => unknown(STRING, { notNull: true, length: exactly(length) }),
  };
}

function nameBasedUuid(args: readonly Value[]): Value {
  const namespace = NAMESPACES.get(textAt(args, 0)) ?? textAt(args, 0).replace(/^\{(.{36})\}$/, '$1');
  if (!UUID.test(namespace)) {
    // The engine takes any two characters round a UUID for braces.
    if (Buffer.byteLength(namespace) === BRACED_UUID_BYTES) throw new Undecidable();
    throw badArgument(args, 0, 'The namespace must be "dns", "url", "oid", "x500" or a UUID');
  }
  const namespaceBytes = Buffer.from(namespace.replace(/^urn:uuid:|-/gi, ''), 'hex');
  const bytes = digest('sha1', Buffer.concat([namespaceBytes, Buffer.from(textAt(args, 1))]));
  // The version and variant bits of RFC 9562.
  bytes[6] = (bytes[6]! & 0x0f) | 0x50;
  bytes[8] = (bytes[8]! & 0x3f) | 0x80;
  return stringValue(bytes.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
}

function digest(algorithm: string, bytes: Buffer): Buffer {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, to keep start-up fast
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash(algorithm).update(bytes).digest();
}
