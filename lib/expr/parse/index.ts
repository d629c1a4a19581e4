import type { Expr } from '../syntax/node';
import { Cursor, type SiteAt } from './cursor';
import { ExpressionParser } from './expression';

export { HclSyntaxError } from './cursor';

/** One expression, which may span lines. Throws an `HclSyntaxError`. */
export function parseExpression(text: string, siteAt?: SiteAt): Expr {
  const cursor = afterByteOrderMark(text, siteAt);
  return cursor.nested(false, () => {
    const expr = new ExpressionParser(cursor).expression();
    if (cursor.skip() < text.length) cursor.unexpected('the end of the expression', 'Give one expression.');
    return expr;
  });
}

/** A template with no quotation marks around it, as in a template file or a JSON string. Throws an `HclSyntaxError`. */
export function parseTemplate(text: string, siteAt?: SiteAt): Expr {
  return new ExpressionParser(afterByteOrderMark(text, siteAt)).template();
}

function afterByteOrderMark(text: string, siteAt: SiteAt | undefined): Cursor {
  const cursor = new Cursor(text, siteAt);
  cursor.take(/\ufeff/y);
  return cursor;
}
