import * as build from '../expr/build';
import type { Expr, Referent } from '../expr/node';
import { partOf, partsOf, type Node } from './parser';

/** A name at the start of a traversal, such as `var` or `aws_vpc`. The rest of the traversal is index nodes. */
export const NAME: Referent = { kind: 'address', repeat: undefined };

type Variables = ReadonlyMap<string, Expr>;

const ESCAPES: Readonly<Record<string, string>> = {
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '\\"': '"',
  '\\\\': '\\',
  '$${': '${',
  '%%{': '%{',
};

/**
 * An expression's syntax as nodes, exact in what each part is made from, which is all that tracing needs. It is not
 * for evaluating: most operators become the same opaque step.
 */
export function readExpression(node: Node | undefined, variables: Variables = new Map()): Expr {
  const [first, ...rest] = termsOf(partsOf(node), variables);
  return rest.length > 0 && first ? opaque([first, ...rest]) : (first ?? build.literal(null));
}

export const unescape = (text: string): string =>
  text.replace(/\\[nrt"\\]|\$\$\{|%%\{/g, (found) => ESCAPES[found] ?? found);

const opaque = (parts: readonly Expr[]): Expr => build.call('', parts);
const isStep = ({ type }: Node): boolean => type === 'get_attr' || type === 'index' || type === 'splat';

/** The grammar lists a term's steps as its siblings. */
function termsOf(nodes: readonly Node[], variables: Variables): Expr[] {
  const terms: Expr[] = [];
  for (const node of nodes) {
    const subject = isStep(node) ? terms.pop() : undefined;
    terms.push(subject ? step(subject, node, variables) : term(node, variables));
  }
  return terms;
}

function step(subject: Expr, node: Node, variables: Variables): Expr {
  const [inner] = partsOf(node);
  if (node.type === 'get_attr') return build.index(subject, build.literal(inner?.text ?? ''));
  if (node.type === 'index') {
    return build.index(
      subject,
      inner?.type === 'legacy_index' ? build.literal(Number(inner.text.slice(1))) : readExpression(inner, variables),
    );
  }
  const loop = build.loopOver(subject);
  const value = partsOf(inner).reduce((item, next) => step(item, next, variables), build.bound(loop, 'value'));
  return build.forExpr(loop, { value });
}

function term(node: Node, variables: Variables): Expr {
  const parts = partsOf(node);
  const read = (inner: Node | undefined): Expr => readExpression(inner, variables);
  switch (node.type) {
    case 'variable_expr':
      return variables.get(node.text) ?? build.reference(NAME, node.text);
    case 'numeric_lit':
      return build.literal(Number(node.text));
    case 'bool_lit':
    case 'null_lit':
      return build.literal(node.type === 'null_lit' ? null : node.text === 'true');
    case 'string_lit':
      return build.literal(unescape(node.text.slice(1, -1)));
    case 'tuple':
      return build.tuple(parts.map(read));
    case 'object': {
      const entries = parts.map(partsOf);
      const keyOf = (key: Node | undefined): string | Expr => {
        const expr = /^[\w-]+$/.test(key?.text ?? '') ? build.literal(key?.text ?? '') : read(key);
        return expr.kind === 'literal' ? String(expr.value) : expr;
      };
      return build.object(
        entries.map(([key]) => keyOf(key)),
        entries.map(([, value]) => read(value)),
      );
    }
    case 'conditional':
      return build.conditional(read(parts[0]), read(parts[1]), read(parts[2]));
    case 'function_call': {
      const args = partsOf(partOf(node, 'function_arguments'));
      const name = node.text.slice(0, node.text.indexOf('(')).trim();
      return build.call(
        name,
        args.filter(({ type }) => type === 'expression').map(read),
        undefined,
        args.some(({ type }) => type === 'ellipsis'),
      );
    }
    case 'for_tuple_expr':
    case 'for_object_expr':
    case 'template_for':
      return loop(node, variables);
    case 'quoted_template':
      // A template that is one interpolation is that value, whatever its type.
      return parts.length === 1 && parts[0]?.type === 'template_interpolation'
        ? read(parts[0])
        : build.template(termsOf(parts, variables));
    case 'heredoc_template':
      return build.template(termsOf(parts, variables));
    case 'unary_operation':
    case 'binary_operation': {
      const operator = node.children
        .map(({ type }) => type)
        .find((type) => type === '!' || type === '==' || type === '!=');
      return operator ? build.operation(operator, termsOf(parts, variables)) : opaque(termsOf(parts, variables));
    }
    default:
      return read(node);
  }
}

function loop(node: Node, variables: Variables): Expr {
  const [intro, ...body] = partsOf(node);
  const binder = build.loopOver(readExpression(partOf(intro, 'expression'), variables));
  const [value, key] = partsOf(intro)
    .filter(({ type }) => type === 'identifier')
    .reverse();
  const inner = new Map(variables)
    .set(value?.text ?? '', build.bound(binder, 'value'))
    .set(key?.text ?? '', build.bound(binder, 'key'));
  if (node.type === 'template_for') return opaque([build.forExpr(binder, { value: opaque(termsOf(body, inner)) })]);
  const [last, first] = body
    .filter(({ type }) => type === 'expression')
    .map((part) => readExpression(part, inner))
    .reverse();
  const filter = partOf(node, 'for_cond');
  const grouped = body.some(({ type }) => type === 'ellipsis');
  return build.forExpr(binder, {
    key: first,
    value: last ?? build.literal(null),
    condition: filter && readExpression(filter, inner),
    grouped,
  });
}
