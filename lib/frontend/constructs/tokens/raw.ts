import { CallSite } from '../../../diagnostics/call-site';
import { error } from '../../../diagnostics/diagnostic';
import { invalid, raw as rawNode } from '../../../expr/syntax/build';
import type { Expr } from '../../../expr/syntax/node';
import { isToken } from './brand';
import { isPlainText } from './embedded';
import { toExpr } from './input';
import { tokenOf } from './token';
import type { Token } from './types';

/**
 * An expression in the engine's own language, for what has no API: raw<Arn>`provider::aws::arn_parse(${role.arn})`.
 * The text passes as written, and each substitution is an input, written as an expression. `T` is not checked.
 */
export function raw<T = unknown>(hcl: TemplateStringsArray, ...inputs: unknown[]): Token<T>;
/** An expression in the engine's own language that reads no token: `raw<string>('terraform.workspace')`. */
export function raw<T = unknown>(hcl: string): Token<T>;
export function raw<T>(hcl: unknown, ...inputs: unknown[]): Token<T> {
  const site = new CallSite(raw);
  const reject = (message: string): Token<T> =>
    tokenOf(invalid(error(site, message, 'Write the expression as a tagged template: raw`upper(${name})`.')));

  const pieces = piecesOf(hcl);
  if (pieces?.length !== inputs.length + 1) return reject('raw() takes one string, or is the tag of a template.');
  if (!pieces.every(isPlainText)) return reject('The text given to raw() embeds a token, or is not valid Unicode.');
  if (inputs.length === 0 && pieces.join('').trim() === '') return reject('raw() was given no expression.');

  const parts = pieces.flatMap((piece, position): (string | Expr)[] =>
    position === 0 ? [piece] : [toExpr(inputs[position - 1], site, `raw(substitution ${position})`), piece],
  );
  return tokenOf(
    rawNode(
      parts.filter((part) => part !== ''),
      site,
    ),
  );
}

function piecesOf(hcl: unknown): readonly string[] | undefined {
  if (typeof hcl === 'string') return [hcl];
  const written = isToken(hcl) ? undefined : (hcl as Partial<TemplateStringsArray> | null | undefined)?.raw;
  // Backslashes belong to the HCL, except the two that JavaScript needs to get ` and ${ into a template.
  return written?.map((piece) => piece.replace(/\\(`|\$\{)/g, '$1'));
}
