import { isUtf8 } from 'node:buffer';
import { stringValue } from '../values';
import { Undecidable } from '../values/evaluation-error';
import type { Value } from '../values/value';
import { badArgument, textAt } from './scalar-arguments';

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

/** The hash functions, each of which also has a `file` form. */
export const HASHES = {
  md5: { algorithm: 'md5', encoding: 'hex', length: 32 },
  sha1: { algorithm: 'sha1', encoding: 'hex', length: 40 },
  sha256: { algorithm: 'sha256', encoding: 'hex', length: 64 },
  sha512: { algorithm: 'sha512', encoding: 'hex', length: 128 },
  base64sha256: { algorithm: 'sha256', encoding: 'base64', length: 44 },
  base64sha512: { algorithm: 'sha512', encoding: 'base64', length: 88 },
} as const;

// eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, to keep start-up fast
export const crypto = (): typeof import('node:crypto') => require('node:crypto') as typeof import('node:crypto');

export const digest = (algorithm: string, bytes: Uint8Array): Buffer =>
  crypto().createHash(algorithm).update(bytes).digest();

export function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && BASE64.test(joined);
}

export function base64At(args: readonly Value[], position: number): Buffer {
  if (isBase64(textAt(args, position))) return Buffer.from(textAt(args, position), 'base64');
  throw badArgument(args, position, 'The text must be Base64, with its padding');
}

/** For a function that does not check its result. The engine's strings can hold any bytes, and ours cannot. */
export function uncheckedText(bytes: Buffer): Value {
  if (!isUtf8(bytes)) throw new Undecidable();
  return stringValue(bytes.toString());
}
