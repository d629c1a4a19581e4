import * as build from '../../../expr/syntax/build';
import type { Expr, Operator } from '../../../expr/syntax/node';
import { opaque, unescape } from '../expressions';
import { partsOf, type Node } from '../parser';

type Terms = (nodes: readonly Node[]) => Expr[];

const ESCAPE = /\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}|\\.|\$\$\{|%%\{/g;
const LAST_CODE_POINT = 0x10ffff;

/** The terms that tracing reads loosely, with their exact meaning. Text that takes more to get right is an unknown. */
export function exactTerm(node: Node, termsOf: Terms, operators: Map<Expr, string>): Expr | undefined {
  switch (node.type) {
    case 'numeric_lit':
      return String(Number(node.text)) === node.text ? undefined : build.call('tonumber', [build.literal(node.text)]);
    case 'string_lit':
      return textOf(node.text.slice(1, -1));
    case 'quoted_template':
      return template(node, termsOf);
    case 'heredoc_template':
      return unknownText(node, termsOf);
    case 'unary_operation':
      return build.operation(node.text.startsWith('!') ? '!' : 'negate', termsOf(partsOf(node)));
    case 'binary_operation':
      return binary(node, termsOf(partsOf(node)), operators);
    default:
      return undefined;
  }
}

function textOf(written: string): Expr {
  const decode = (escape: string): string =>
    /^\\u./i.test(escape)
      ? String.fromCodePoint(Math.min(parseInt(escape.slice(2), 16), LAST_CODE_POINT))
      : unescape(escape);
  return build.literal(written.replace(ESCAPE, decode));
}

const unknownText = (node: Node, termsOf: Terms): Expr => build.template([opaque(termsOf(partsOf(node)))]);

/** The grammar drops the spaces around a piece of text, so the text is taken from between the interpolations. */
function template(node: Node, termsOf: Terms): Expr | undefined {
  if (node.descendantsOfType(['template_directive', 'strip_marker']).length > 0) return unknownText(node, termsOf);
  const parts: Expr[] = [];
  let from = 1;
  for (const part of partsOf(node).filter(({ type }) => type === 'template_interpolation')) {
    const start = part.endIndex - part.text.trimStart().length - node.startIndex;
    parts.push(textOf(node.text.slice(from, start)), ...termsOf([part]));
    from = part.endIndex - node.startIndex;
  }
  parts.push(textOf(node.text.slice(from, -1)));
  const written = parts.filter((part, at) => at % 2 === 1 || (part.kind === 'literal' && part.value !== ''));
  return written.length === 1 ? written[0] : build.template(parts);
}

function binary(node: Node, operands: readonly Expr[], operators: Map<Expr, string>): Expr {
  const operator = node.children.find(({ isNamed, type }) => !isNamed && !'()'.includes(type))?.type;
  const [left, right] = operands;
  if (!operator || !left || !right) return opaque(operands);
  if (operator !== '&&' && operator !== '||') return build.operation(operator as Operator, operands);
  const conditional = operator === '&&' ? build.and(left, right) : build.or(left, right);
  operators.set(conditional, operator);
  return conditional;
}
