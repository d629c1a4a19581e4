import type { Input, Token } from '../types';
import type { Arities } from './arity';

export interface FileFunctions {
  /** The absolute form of a path, taken from the folder of `cdk.json`. */
  abspath(path: Input<string>): Token<string>;
  /** The last part of a path. */
  basename(path: Input<string>): Token<string>;
  /** A path without its last part. */
  dirname(path: Input<string>): Token<string>;
  /** The text of a UTF-8 file. A relative path starts at the folder of `cdk.json`. */
  file(path: Input<string>): Token<string>;
  /** The bytes of a file, in base64. */
  filebase64(path: Input<string>): Token<string>;
  /** The SHA-256 digest of a file, in base64. */
  filebase64sha256(path: Input<string>): Token<string>;
  /** The SHA-512 digest of a file, in base64. */
  filebase64sha512(path: Input<string>): Token<string>;
  /** Whether there is a file at the path. */
  fileexists(path: Input<string>): Token<boolean>;
  /** The MD5 digest of a file, in hexadecimal. */
  filemd5(path: Input<string>): Token<string>;
  /** The files that match a glob, as paths relative to `folder`. */
  fileset(folder: Input<string>, pattern: Input<string>): Token<Set<string>>;
  /** The SHA-1 digest of a file, in hexadecimal. */
  filesha1(path: Input<string>): Token<string>;
  /** The SHA-256 digest of a file, in hexadecimal. */
  filesha256(path: Input<string>): Token<string>;
  /** The SHA-512 digest of a file, in hexadecimal. */
  filesha512(path: Input<string>): Token<string>;
  /** Replaces a leading `~` by the home folder. */
  pathexpand(path: Input<string>): Token<string>;
  /** Renders a file written in the engine's template language. */
  templatefile<T = string>(path: Input<string>, variables: object): Token<T>;
}

export const FILE_ARITIES: Arities<FileFunctions> = {
  abspath: 1,
  basename: 1,
  dirname: 1,
  file: 1,
  filebase64: 1,
  filebase64sha256: 1,
  filebase64sha512: 1,
  fileexists: 1,
  filemd5: 1,
  fileset: 2,
  filesha1: 1,
  filesha256: 1,
  filesha512: 1,
  pathexpand: 1,
  templatefile: 2,
};
