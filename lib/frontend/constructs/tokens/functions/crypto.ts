import type { Input, Token } from '../types';
import type { Arities } from './arity';

export interface CryptoFunctions {
  /** The SHA-256 digest, in base64. */
  base64sha256(text: Input<string>): Token<string>;
  /** The SHA-512 digest, in base64. */
  base64sha512(text: Input<string>): Token<string>;
  /** A salted bcrypt hash, which differs on every run. */
  bcrypt(text: Input<string>, cost?: Input<number>): Token<string>;
  /** The MD5 digest, in hexadecimal. */
  md5(text: Input<string>): Token<string>;
  /** Decrypts base64 ciphertext with an RSA key in PEM form. */
  rsadecrypt(ciphertext: Input<string>, privateKey: Input<string>): Token<string>;
  /** The SHA-1 digest, in hexadecimal. */
  sha1(text: Input<string>): Token<string>;
  /** The SHA-256 digest, in hexadecimal. */
  sha256(text: Input<string>): Token<string>;
  /** The SHA-512 digest, in hexadecimal. */
  sha512(text: Input<string>): Token<string>;
  /** A random UUID, new on every run. No count can be made from it. */
  uuid(): Token<string>;
  /** The UUID of a name in a namespace: `dns`, `url`, `oid`, `x500` or a UUID. */
  uuidv5(namespace: Input<string>, name: Input<string>): Token<string>;
}

export const CRYPTO_ARITIES: Arities<CryptoFunctions> = {
  base64sha256: 1,
  base64sha512: 1,
  bcrypt: [1, 2],
  md5: 1,
  rsadecrypt: 2,
  sha1: 1,
  sha256: 1,
  sha512: 1,
  uuid: 0,
  uuidv5: 2,
};
