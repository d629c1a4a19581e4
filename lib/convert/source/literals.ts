import type { StaticType } from '../../codegen/infer/types';
import type { Literal } from '../../expr/syntax/node';

type Plain = Literal['value'];

/** JavaScript writes other numbers with an exponent, and the engine never does. */
export const isWrittenAlike = (value: Plain): boolean => value !== null && !String(value).includes('e-');

/** A literal as the engine converts it for an argument of this type, so that `port = "80"` can be `port: 80`. */
export function convertedLiteral(value: Plain, { kind }: StaticType): Plain {
  if (typeof value !== 'string') return kind === 'string' && isWrittenAlike(value) ? String(value) : value;
  if (kind === 'number' && /^(0|-?[1-9]\d{0,14})$/.test(value)) return Number(value);
  return kind === 'bool' && (value === 'true' || value === 'false') ? value === 'true' : value;
}
