import { Cursor, IDENTIFIER } from '../../../expr/parse/cursor';
import { ExpressionParser } from '../../../expr/parse/expression';
import { TemplateParser } from '../../../expr/parse/template';
import { object } from '../../../expr/syntax/build';
import type { Expr } from '../../../expr/syntax/node';
import type { Attribute, SourceFile, SyntaxBlock, SyntaxBody, SyntaxFile } from './syntax';

const EQUALS = /=(?!=)/y;
const PROVIDER = /("?)[\p{ID_Continue}.-]+\1/uy;
const LINE_FIX = 'Write an argument as name = value, and a block as type "label" { ... }.';

/** Reads a file in HCL's own syntax. Throws an `HclSyntaxError`. */
export function readNative(source: SourceFile, onName?: Cursor['onName']): SyntaxFile {
  const cursor = new Cursor(source.text, (offset) => source.lineAt(offset), onName);
  const expressions = new ExpressionParser(cursor);

  function hasMore(isInBraces: boolean): boolean {
    cursor.skipLines();
    return !cursor.isAtEnd && !(isInBraces && cursor.sees('}'));
  }

  /** `type` is that of the block around it. */
  function body(type: string | undefined): SyntaxBody {
    const attributes = new Map<string, Attribute>();
    const blocks: SyntaxBlock[] = [];
    while (hasMore(type !== undefined)) {
      const start = cursor.offset;
      const fix = cursor.sees('}') ? 'Remove this brace, or add the one that it closes.' : LINE_FIX;
      const name = cursor.expect(IDENTIFIER, 'the name of an argument or a block', fix);
      const earlier = attributes.get(name);
      if (!cursor.accept(EQUALS)) blocks.push(block(name, start));
      else if (!earlier) attributes.set(name, attribute(type, name, start));
      else
        cursor.fail(
          `The argument "${name}" is already set on line ${earlier.site.line}.`,
          'Remove one of the two.',
          start,
        );
      if (!cursor.acceptLineEnd())
        cursor.unexpected(
          'the end of the line',
          'Put each argument and each block on a line of its own, with no comma.',
        );
    }
    return { attributes, blocks };
  }

  function attribute(type: string | undefined, name: string, start: number): Attribute {
    const valueStart = cursor.skip();
    const expr =
      name === 'providers' && type === 'module' && cursor.accept('{')
        ? providers(valueStart)
        : expressions.expression();
    const text = source.text.slice(valueStart, cursor.offset);
    return { name, expr, site: { ...source.span(start, cursor.offset), text } };
  }

  /** The one object whose keys may have dots, as in `aws.west`. */
  function providers(opened: number): Expr {
    const entries = new Map<string, Expr>();
    const fix = 'Write each entry as aws.west = aws.other.';
    while (hasMore(true)) {
      const name = cursor.expect(PROVIDER, 'the name of a provider', fix).replaceAll('"', '');
      cursor.expect(/[=:]/y, 'a "="', fix);
      entries.set(name, expressions.expression());
      cursor.accept(',');
    }
    cursor.close('}', opened, 'a "}"', fix);
    return object([...entries.keys()], [...entries.values()]);
  }

  function block(type: string, start: number): SyntaxBlock {
    const labels: string[] = [];
    while (!cursor.accept('{')) labels.push(label());
    const opened = cursor.offset - 1;
    const content = cursor.nested(true, () => (cursor.acceptLineEnd() ? body(type) : oneLine(type)));
    const fix = 'A block on one line holds at most one argument. Start a new line after the "{".';
    cursor.close('}', opened, 'the "}" that ends this block', fix);
    return { type, labels, ...content, site: source.span(start, cursor.offset) };
  }

  function label(): string {
    const at = cursor.skip();
    if (!cursor.accept('"')) return cursor.expect(IDENTIFIER, 'a "=", a label or a "{"', LINE_FIX);
    const text = new TemplateParser(cursor, expressions).quoted();
    if (text.kind === 'literal' && !cursor.text.startsWith('"${', at)) return String(text.value);
    return cursor.fail("A block's label cannot hold an expression.", 'Write the name out.', at);
  }

  function oneLine(type: string): SyntaxBody {
    const start = cursor.skip();
    const name = cursor.accept(IDENTIFIER);
    if (name) cursor.expect(EQUALS, 'a "="', 'Put a nested block on lines of its own.');
    return { attributes: new Map(name ? [[name, attribute(type, name, start)]] : []), blocks: [] };
  }

  return { ...body(undefined), text: source.text, comments: cursor.comments };
}
