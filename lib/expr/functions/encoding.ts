import { isUtf8 } from 'node:buffer';
import { exactly } from '../values/bounds';
import { Undecidable } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import { DYNAMIC, listOf, STRING } from '../values/type';
import type { Value } from '../values/value';
import { checkTextLength, failureAbout, stringValue, unknown } from '../values';
import { base64At, digest, HASHES, uncheckedText } from './bytes';
import { decodeCsv } from './csv';
import { decodeJson, encodeJson } from './json';
import { decryptRsa } from './rsa';
import { badArgument, stringParameter, textAt } from './scalar-arguments';
import type { FunctionSpec } from './spec';
import { decodeYaml } from './yaml-decode';
import { encodeYaml } from './yaml-encode';

const TEXT = stringParameter('text');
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
  yamlencode: {
    parameters: [{ name: 'value', type: DYNAMIC, nullable: true }],
    returns: STRING,
    evaluate: ([value]) => stringValue(encodeYaml(value!)),
  },
  yamldecode: { parameters: [TEXT], returns: DYNAMIC, nullable: true, evaluate: (args) => decodeYaml(textAt(args, 0)) },
  ...Object.fromEntries(Object.entries(HASHES).map(([name, kind]) => [name, hash(kind)])),
  rsadecrypt: { parameters: ['ciphertext', 'private key'].map(stringParameter), returns: STRING, evaluate: decryptRsa },
  uuidv5: { parameters: ['namespace', 'name'].map(stringParameter), returns: STRING, evaluate: nameBasedUuid },
};

export const openTofuEncodingFunctions: Record<string, FunctionSpec> = {
  base64gunzip: { parameters: [TEXT], returns: STRING, evaluate: gunzip },
  urldecode: { parameters: [TEXT], returns: STRING, evaluate: decodeQuery },
};

function encodeBase64(args: readonly Value[]): Value {
  checkTextLength((Buffer.byteLength(textAt(args, 0)) / 3) * 4);
  return stringValue(Buffer.from(textAt(args, 0)).toString('base64'));
}

function decodeBase64(args: readonly Value[]): Value {
  const bytes = base64At(args, 0);
  if (isUtf8(bytes)) return stringValue(bytes.toString());
  throw failureAbout(args[0]!, (shown) => `Decoding ${shown} gives bytes that are not UTF-8 text.`, {
    argument: 0,
    fix: 'Keep binary data in Base64, and give it to an argument that takes Base64.',
  });
}

function encodeForQuery(args: readonly Value[]): Value {
  checkTextLength(Buffer.byteLength(textAt(args, 0)));
  return stringValue(queryEscape(textAt(args, 0)));
}

export function queryEscape(text: string): string {
  const escape = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text.toWellFormed())
    .replace(/[!'()*]/g, escape)
    .replaceAll('%20', '+');
}

function decodeQuery(args: readonly Value[]): Value {
  if (/%(?![\da-f]{2})/i.test(textAt(args, 0)))
    throw badArgument(args, 0, 'Each "%" must be followed by two hexadecimal digits', 'Write a percent sign as %25.');
  const bytes = Buffer.from(textAt(args, 0).replaceAll('+', ' '))
    .toString('latin1')
    .replace(/%(..)/g, (_, digits: string) => String.fromCharCode(parseInt(digits, 16)));
  return uncheckedText(Buffer.from(bytes, 'latin1'));
}

function gunzip(args: readonly Value[]): Value {
  const bytes = base64At(args, 0);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) throw badArgument(args, 0, 'The text must be gzip data in Base64');
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, to keep start-up fast
  const { gunzipSync } = require('node:zlib') as typeof import('node:zlib');
  let result: { buffer: Buffer; engine: { bytesWritten: number } };
  try {
    // With `info` the result has this form, which Node's types leave out.
    result = gunzipSync(bytes, { info: true, maxOutputLength: LIMITS.text }) as unknown as typeof result;
  } catch {
    // Go and zlib do not draw the line between sound and damaged data in the same place.
    throw new Undecidable();
  }
  if (result.engine.bytesWritten < bytes.length) throw badArgument(args, 0, 'The gzip data must have nothing after it');
  return uncheckedText(result.buffer);
}

function hash({ algorithm, encoding, length }: (typeof HASHES)[keyof typeof HASHES]): FunctionSpec {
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
