import type { Input, Token } from '../types';
import type { Arities } from './arity';

export interface EncodingFunctions {
  /** The UTF-8 text that the base64 stands for. */
  base64decode(encoded: Input<string>): Token<string>;
  /** The text's UTF-8 bytes in base64. */
  base64encode(text: Input<string>): Token<string>;
  /** The text compressed with gzip, in base64. */
  base64gzip(text: Input<string>): Token<string>;
  /** An object for each row, keyed by the names in the first line. */
  csvdecode<Row = Record<string, string>>(csv: Input<string>): Token<Row[]>;
  /** Parses JSON. `T` is not checked. */
  jsondecode<T = unknown>(json: Input<string>): Token<T>;
  /** The value as compact JSON, with sorted keys. */
  jsonencode(value: unknown): Token<string>;
  /** Decodes base64, and reads the bytes in an encoding such as `UTF-16LE`. */
  textdecodebase64(encoded: Input<string>, encoding: Input<string>): Token<string>;
  /** The text's bytes in an encoding such as `UTF-16LE`, in base64. */
  textencodebase64(text: Input<string>, encoding: Input<string>): Token<string>;
  /** Escapes text for a URL's query. */
  urlencode(text: Input<string>): Token<string>;
  /** Parses one YAML document. `T` is not checked. */
  yamldecode<T = unknown>(yaml: Input<string>): Token<T>;
  /** The value as YAML. */
  yamlencode(value: unknown): Token<string>;
}

export const ENCODING_ARITIES: Arities<EncodingFunctions> = {
  base64decode: 1,
  base64encode: 1,
  base64gzip: 1,
  csvdecode: 1,
  jsondecode: 1,
  jsonencode: 1,
  textdecodebase64: 2,
  textencodebase64: 2,
  urlencode: 1,
  yamldecode: 1,
  yamlencode: 1,
};
