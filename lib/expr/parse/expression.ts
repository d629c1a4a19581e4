import * as build from '../syntax/build';
import { UNBOUND, type Expr, type Loop, type Operator } from '../syntax/node';
import { IDENTIFIER, type Cursor } from './cursor';
import { withSpans, type Span } from './spans';
import { TemplateParser, type Expressions } from './template';

const OPERATOR = /\|\||&&|[=!<>]=|<(?!<)|[>+*%-]|\/(?![/*])/y;
const PRECEDENCE: Readonly<Record<string, number>> = {
  ...{ '||': 1, '&&': 2, '==': 3, '!=': 3, '<': 4, '<=': 4, '>': 4, '>=': 4 },
  ...{ '+': 5, '-': 5, '*': 6, '/': 6, '%': 6 },
};
/** As much as the engine takes for one number, valid or not. */
const NUMBER = /\d+(?:\.*(?:\d+|[eE][+-]?\d+))*/y;
const VALID_NUMBER = /^\d+(?:\.\d*)?(?:[eE][+-]?\d+)?$/;
const DOT = /\.(?!\.\.)/y;
const EQUALS = /=(?![=>])|:(?!:)/y;
const CONSTANTS = new Map(Object.entries({ true: true, false: false, null: null }));
const keyword = (word: string): RegExp => new RegExp(`${word}(?![\\p{ID_Continue}-])`, 'uy');
const [FOR, IN, IF] = [keyword('for'), keyword('in'), keyword('if')];
const FOR_FIX = 'Write it as [for item in list : value] or { for key, item in map : key => value }.';

/**
 * Reads HCL's expressions into nodes. A loop's variables are bound here. Any other name, such as `var` or `aws_vpc`,
 * becomes a reference to `UNBOUND`, and the steps after it become index nodes.
 */
export class ExpressionParser implements Expressions {
  private readonly loops: ReadonlyMap<string | undefined, Expr>[] = [];
  /** Traversals such as `a.b`, which are refused as an object's key unless they are in parentheses or quoted. */
  private readonly traversals = new Set<Expr>();

  constructor(private readonly cursor: Cursor) {}

  expression(): Expr {
    const { cursor } = this;
    const at = cursor.skip();
    const condition = this.binary(1);
    if (!cursor.accept('?')) return condition;
    return cursor.deeper(() => {
      const whenTrue = this.expression();
      const fix = 'Write it as condition ? a : b. If it spans several lines, put it in parentheses.';
      cursor.expect(':', 'the ":" and the second result of this condition', fix);
      return build.conditional(condition, whenTrue, this.expression(), cursor.siteAt(at));
    });
  }

  /** All the rest of the text, as a template. */
  template(): Expr {
    return new TemplateParser(this.cursor, this).bare();
  }

  enterLoop(): Loop {
    const { cursor } = this;
    const name = (): string => cursor.expect(IDENTIFIER, "the name of the loop's variable", FOR_FIX);
    const first = name();
    const [key, value] = cursor.accept(',') ? [first, name()] : [undefined, first];
    cursor.expect(IN, 'the word "in"', FOR_FIX);
    const loop = build.loopOver(this.expression(), false, { key, value });
    this.loops.push(new Map([[key, build.bound(loop, 'key')]]).set(value, build.bound(loop, 'value')));
    return loop;
  }

  leaveLoop(): void {
    this.loops.pop();
  }

  private binary(lowest: number): Expr {
    const { cursor } = this;
    let left = this.unary();
    for (;;) {
      const before = cursor.offset;
      const operator = cursor.accept(OPERATOR) ?? '';
      const precedence = PRECEDENCE[operator] ?? 0;
      if (precedence < lowest) {
        cursor.offset = before;
        return left;
      }
      const site = cursor.siteAt(cursor.offset);
      left = build.operation(operator as Operator, [left, this.binary(precedence + 1)], site);
    }
  }

  private unary(): Expr {
    const { cursor } = this;
    const at = cursor.skip();
    const sign = cursor.accept(/-|!(?!=)/y);
    if (!sign) return this.steps(this.term());
    return build.operation(sign === '!' ? '!' : 'negate', [cursor.deeper(() => this.unary())], cursor.siteAt(at));
  }

  private steps(start: Expr): Expr {
    const { cursor } = this;
    for (let subject = start; ;) {
      if (cursor.accept(DOT)) {
        subject = cursor.accept('*')
          ? this.splat(subject, (item) => this.attributeSteps(item))
          : this.attribute(subject);
      } else if (cursor.accept('[')) {
        const at = cursor.offset - 1;
        const key = cursor.nested(false, () => {
          const inside = cursor.accept('*') ? undefined : this.expression();
          cursor.close(']', at, 'the "]" that ends this index', 'Put one key between the brackets.');
          return inside;
        });
        // `[*]` takes in every step after it, further splats too.
        if (!key) return this.splat(subject, (item) => cursor.deeper(() => this.steps(item)));
        subject = this.step(subject, key);
      } else {
        return subject;
      }
    }
  }

  private attribute(subject: Expr): Expr {
    const { cursor } = this;
    const digits = cursor.accept(NUMBER);
    if (digits?.includes('.'))
      cursor.fail(
        'Two indexes cannot be chained with dots.',
        'Use brackets, as in [0][0].',
        cursor.offset - digits.length,
      );
    if (digits) return this.step(subject, this.number(digits));
    const fix = 'Write a name after the dot, or put the key in brackets.';
    return this.step(subject, build.literal(cursor.expect(IDENTIFIER, 'the name of an attribute', fix)));
  }

  /** `.*` takes in only the steps that are written with a dot. */
  private attributeSteps(item: Expr): Expr {
    let subject = item;
    while (this.cursor.accept(DOT)) {
      if (this.cursor.sees('*')) this.cursor.fail('A ".*" cannot follow another.', 'Write both as [*].');
      subject = this.attribute(subject);
    }
    return subject;
  }

  private step(subject: Expr, key: Expr): Expr {
    const node = build.index(subject, key, this.cursor.siteAt(this.cursor.offset));
    if (
      key.kind === 'literal' &&
      (subject.kind === 'reference' || subject.kind === 'bound' || this.traversals.has(subject))
    )
      this.traversals.add(node);
    return node;
  }

  private splat(subject: Expr, each: (item: Expr) => Expr): Expr {
    const site = this.cursor.siteAt(this.cursor.offset);
    const loop = build.loopOver(subject, true);
    return build.forExpr(loop, { value: each(build.bound(loop, 'value')) }, site);
  }

  private term(): Expr {
    const { cursor } = this;
    const at = cursor.skip();
    const name = cursor.accept(IDENTIFIER);
    if (name) return this.named(name, at);
    const digits = cursor.accept(NUMBER);
    if (digits) return this.number(digits);
    if (cursor.accept('"')) return new TemplateParser(cursor, this).quoted();
    if (cursor.sees('<<')) return new TemplateParser(cursor, this).heredoc();
    if (cursor.accept('['))
      return cursor.nested(false, () => (cursor.accept(FOR) ? this.loop(']', at) : this.tuple(at)));
    if (cursor.accept('{')) {
      return (
        cursor.nested(false, () => cursor.accept(FOR) && this.loop('}', at)) ||
        cursor.nested(true, () => this.object(at))
      );
    }
    const fix = 'Write a value here. To continue an expression on the next line, put it in parentheses.';
    cursor.expect('(', 'an expression', fix);
    return cursor.nested(false, () => {
      const inner = this.expression();
      cursor.close(')', at, 'a ")"', 'Put one expression between the parentheses.');
      return inner;
    });
  }

  private number(digits: string): Expr {
    if (VALID_NUMBER.test(digits)) return numberLiteral(digits);
    const fix = 'Put an address or a version between quotation marks.';
    return this.cursor.fail('This is not a number.', fix, this.cursor.offset - digits.length);
  }

  private named(first: string, at: number): Expr {
    const { cursor } = this;
    let name = first;
    const fix = "Call a provider's function as provider::name::function(argument).";
    while (cursor.accept('::')) name += `::${cursor.expect(IDENTIFIER, 'the name of a function', fix)}`;
    if (name !== first || cursor.sees('(')) {
      cursor.expect('(', 'the arguments of this function', fix);
      return cursor.nested(false, () => this.call(name.replace(/^core::/, ''), at));
    }
    const constant = CONSTANTS.get(name);
    if (constant !== undefined) return build.literal(constant);
    const bound = this.loops.findLast((names) => names.has(name))?.get(name);
    if (!bound) cursor.onName?.({ name, start: at, end: at + name.length });
    return bound ?? build.reference(UNBOUND, name);
  }

  private call(name: string, at: number): Expr {
    const { cursor } = this;
    const opened = cursor.offset - 1;
    const args = this.series(')');
    const spread = args.length > 0 && cursor.accept('...') !== undefined;
    cursor.close(')', opened, 'a "," or the ")" that ends these arguments', 'Put a comma between two arguments.');
    cursor.onName?.({ name, start: at, end: cursor.offset, argumentsStart: opened + 1 });
    return build.call(name, args, cursor.siteAt(at), spread);
  }

  private tuple(at: number): Expr {
    const spans: Span[] = [];
    const items = this.series(']', spans);
    this.cursor.close(']', at, 'a "," or the "]" that ends this list', 'Put a comma between two items.');
    return withSpans(build.tuple(items), { start: at, end: this.cursor.offset, members: spans });
  }

  private series(closing: string, spans?: Span[]): Expr[] {
    const { cursor } = this;
    const items: Expr[] = [];
    while (!cursor.sees(closing) && cursor.skip() < cursor.text.length) {
      const start = cursor.offset;
      items.push(this.expression());
      spans?.push({ start, end: cursor.offset });
      if (!cursor.accept(',')) break;
    }
    return items;
  }

  private object(at: number): Expr {
    const { cursor } = this;
    const keys: (string | Expr)[] = [];
    const values: Expr[] = [];
    const spans: Span[] = [];
    cursor.skipLines();
    while (!cursor.sees('}') && !cursor.isAtEnd) {
      const start = cursor.offset;
      keys.push(this.key());
      cursor.expect(EQUALS, 'the "=" after this key', 'Write each entry of an object as key = value.');
      values.push(this.expression());
      spans.push({ start, end: cursor.offset });
      if (!cursor.accept(',') && !cursor.acceptLineEnd()) break;
      cursor.skipLines();
    }
    cursor.close(
      '}',
      at,
      'a ",", a line break or the "}" that ends this object',
      'Put each entry on a line of its own.',
    );
    return withSpans(build.object(keys, values), { start: at, end: cursor.offset, members: spans });
  }

  private key(): string | Expr {
    const { cursor } = this;
    const at = cursor.skip();
    const name = cursor.accept(IDENTIFIER);
    if (name && cursor.sees(EQUALS)) return name;
    cursor.offset = at;
    const key = this.expression();
    if (name && this.traversals.has(key)) {
      const fix = 'Put it in parentheses to use its value, or in quotation marks to use the name.';
      cursor.fail('This key could be a reference or a name with dots.', fix, at);
    }
    return key.kind === 'literal' && typeof key.value === 'string' ? key.value : key;
  }

  private loop(closing: ']' | '}', at: number): Expr {
    const { cursor } = this;
    const loop = this.enterLoop();
    cursor.expect(':', 'the ":" after the collection', FOR_FIX);
    const key = closing === '}' ? this.expression() : undefined;
    if (key) cursor.expect('=>', 'the "=>" between the key and the value', FOR_FIX);
    const value = this.expression();
    const grouped = key !== undefined && cursor.accept('...') !== undefined;
    const condition = cursor.accept(IF) ? this.expression() : undefined;
    this.leaveLoop();
    cursor.close(closing, at, `the "${closing}" that ends this for expression`, FOR_FIX);
    return build.forExpr(loop, { key, value, condition, grouped }, cursor.siteAt(at));
  }
}

/** The engine keeps 512 bits of a number, and a JavaScript number only 15 digits. */
export function numberLiteral(text: string): Expr {
  if (/^-?\d{1,15}$/.test(text) || /^(?=.{3,16}$)-?\d+\.\d+$/.test(text)) return build.literal(Number(text));
  return build.call('tonumber', [build.literal(text)]);
}
