import { BOOL, DYNAMIC, NUMBER, setOf, STRING, type Type } from '../values/type';
import { numberParameter, stringParameter } from './scalar-arguments';
import type { FunctionSpec, Parameter } from './spec';

/** Functions whose result is unknown in every plan, so no stage can settle a count that reads one. */
export const NEVER_KNOWN: ReadonlySet<string> = new Set(['bcrypt', 'timestamp', 'uuid']);

const ANY_VALUE: Parameter = { name: 'value', type: DYNAMIC, nullable: true };
const VARIABLES: Parameter = { name: 'vars', type: DYNAMIC };

function opaque(returns: Type, ...parameters: (string | Parameter)[]): FunctionSpec {
  return {
    parameters: parameters.map((parameter) => (typeof parameter === 'string' ? stringParameter(parameter) : parameter)),
    returns,
    nullable: returns === DYNAMIC,
  };
}

/** Left to the engine: they read its machine or its clock, or their exact output is that of a Go library. */
export const opaqueFunctions: Record<string, FunctionSpec> = {
  abspath: opaque(STRING, 'path'),
  base64gzip: opaque(STRING, 'text'),
  basename: opaque(STRING, 'path'),
  bcrypt: { ...opaque(STRING, 'text'), variadic: numberParameter('cost') },
  dirname: opaque(STRING, 'path'),
  file: opaque(STRING, 'path'),
  filebase64: opaque(STRING, 'path'),
  filebase64sha256: opaque(STRING, 'path'),
  filebase64sha512: opaque(STRING, 'path'),
  fileexists: opaque(BOOL, 'path'),
  filemd5: opaque(STRING, 'path'),
  fileset: opaque(setOf(STRING), 'path', 'pattern'),
  filesha1: opaque(STRING, 'path'),
  filesha256: opaque(STRING, 'path'),
  filesha512: opaque(STRING, 'path'),
  formatdate: opaque(STRING, 'format', 'time'),
  issensitive: opaque(BOOL, ANY_VALUE),
  pathexpand: opaque(STRING, 'path'),
  plantimestamp: opaque(STRING),
  rsadecrypt: opaque(STRING, 'ciphertext', 'private key'),
  templatefile: opaque(DYNAMIC, 'path', VARIABLES),
  templatestring: opaque(DYNAMIC, 'template', VARIABLES),
  textdecodebase64: opaque(STRING, 'source', 'encoding'),
  textencodebase64: opaque(STRING, 'text', 'encoding'),
  timeadd: opaque(STRING, 'time', 'duration'),
  timecmp: opaque(NUMBER, 'first time', 'second time'),
  timestamp: opaque(STRING),
  uuid: opaque(STRING),
  yamldecode: opaque(DYNAMIC, 'text'),
  yamlencode: opaque(STRING, ANY_VALUE),
};
