import { BOOL, DYNAMIC, STRING } from '../values/type';
import { numberParameter, stringParameter } from './scalar-arguments';
import type { FunctionSpec } from './spec';

/** Functions whose result is unknown in every plan, so no stage can settle a count that reads one. */
export const NEVER_KNOWN: ReadonlySet<string> = new Set(['bcrypt', 'timestamp', 'uuid']);

const TEXT = stringParameter('text');

/** Left to the engine. */
export const opaqueFunctions: Record<string, FunctionSpec> = {
  bcrypt: { parameters: [TEXT], variadic: numberParameter('cost'), returns: STRING },
  plantimestamp: { parameters: [], returns: STRING },
  timestamp: { parameters: [], returns: STRING },
  uuid: { parameters: [], returns: STRING },
  // Go's compressor and zlib write different bytes for the same text.
  base64gzip: { parameters: [TEXT], returns: STRING },
  // Values carry no marks here. The call itself answers where the expression shows the mark.
  issensitive: { parameters: [{ name: 'value', type: DYNAMIC, nullable: true }], returns: BOOL },
};
