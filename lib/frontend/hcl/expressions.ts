import * as build from '../../expr/syntax/build';
import type { Expr, Referent } from '../../expr/syntax/node';
import { partOf, partsOf, type Node } from './parser';

/** A name at the start of a traversal, such as `var` or `aws_vpc`. The rest of the traversal is index nodes. */
export const NAME: Referent = { kind: 'address', repeat: undefined };

/** Reads some syntax in its own way, for a caller that needs more than tracing does. */
export interface Dialect {
  /** Undefined leaves the node to the usual reading. */
  term(node: Node, termsOf: (nodes: readonly Node[]) => Expr[]): Expr | undefined;
  index(subject: Expr, key: Expr): Expr;
  /** `each` applies the splat's steps to every item of a list. */
  splat(subject: Expr, each: (list: Expr) => Expr): Expr;
}

interface Reading {
  /** Of the loops around the node. */
  readonly variables: ReadonlyMap<string, Expr>;
  readonly dialect: Dialect | undefined;
}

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
 * for evaluating, unless the dialect makes it so: most operators become the same opaque step.
 */
export const readExpression = (node: Node | undefined, dialect?: Dialect): Expr =>
  expression(node, { variables: new Map(), dialect });

function expression(node: Node | undefined, reading: Reading): Expr {
  const [first, ...rest] = termsOf(partsOf(node), reading);
  return rest.length > 0 && first ? opaque([first, ...rest]) : (first ?? build.literal(null));
}

export const unescape = (text: string): string =>
  text.replace(
    /\\(?:[nrt"\\]|u[\dA-Fa-f]{4}|U00(?:0[\dA-Fa-f]|10)[\dA-Fa-f]{4})|\$\$\{|%%\{/g,
    (found) => ESCAPES[found] ?? String.fromCodePoint(parseInt(found.slice(2), 16)),
  );

export const opaque = (parts: readonly Expr[]): Expr => build.call('', parts);
const isStep = ({ type }: Node): boolean => type === 'get_attr' || type === 'index' || type === 'splat';

/** The grammar lists a term's steps as its siblings. */
function termsOf(nodes: readonly Node[], reading: Reading): Expr[] {
  const terms: Expr[] = [];
  for (const node of nodes) {
    const subject = isStep(node) ? terms.pop() : undefined;
    terms.push(subject ? step(subject, node, reading) : term(node, reading));
  }
  return terms;
}

function step(subject: Expr, node: Node, reading: Reading): Expr {
  const { dialect } = reading;
  const [inner] = partsOf(node);
  const index = (key: Expr): Expr => (dialect ? dialect.index(subject, key) : build.index(subject, key));
  if (node.type === 'get_attr') return index(build.literal(inner?.text ?? ''));
  if (node.type === 'index') {
    return index(
      inner?.type === 'legacy_index' ? build.literal(Number(inner.text.slice(1))) : expression(inner, reading),
    );
  }
  const follow = (start: Expr, steps: readonly Node[]): Expr =>
    steps.reduce((item, next) => step(item, next, reading), start);
  const each = (list: Expr, steps: readonly Node[]): Expr => {
    const loop = build.loopOver(list);
    return build.forExpr(loop, { value: follow(build.bound(loop, 'value'), steps) });
  };
  const steps = partsOf(inner);
  if (!dialect) return each(subject, steps);
  // The grammar takes every step into `.*`, where the engine stops at the first bracket.
  const bracket = inner?.type === 'attr_splat' ? steps.findIndex(({ text }) => text.startsWith('[')) : -1;
  const outside = bracket < 0 ? [] : steps.splice(bracket);
  return follow(
    dialect.splat(subject, (list) => each(list, steps)),
    outside,
  );
}

function term(node: Node, reading: Reading): Expr {
  const own = reading.dialect?.term(node, (nodes) => termsOf(nodes, reading));
  if (own) return own;
  const parts = partsOf(node);
  const read = (inner: Node | undefined): Expr => expression(inner, reading);
  switch (node.type) {
    case 'variable_expr':
      return reading.variables.get(node.text) ?? build.reference(NAME, node.text);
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
      return conditional(chainOf(node).map(read));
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
      return loop(node, reading);
    case 'quoted_template':
      // A template that is one interpolation is that value, whatever its type.
      return parts.length === 1 && parts[0]?.type === 'template_interpolation'
        ? read(parts[0])
        : build.template(termsOf(parts, reading));
    case 'heredoc_template':
      return build.template(termsOf(parts, reading));
    case 'unary_operation':
    case 'binary_operation': {
      const operator = node.children
        .map(({ type }) => type)
        .find((type) => type === '!' || type === '==' || type === '!=');
      return operator ? build.operation(operator, termsOf(parts, reading)) : opaque(termsOf(parts, reading));
    }
    default:
      return read(node);
  }
}

/** The grammar groups `a ? b : c ? d : e` from the left, and the engine from the right. */
function chainOf(node: Node): Node[] {
  const [first, ...rest] = partsOf(node);
  const nested = first?.childCount === 1 ? first.firstChild : undefined;
  return nested?.type === 'conditional' ? [...chainOf(nested), ...rest] : partsOf(node);
}

function conditional([condition = opaque([]), whenTrue, ...rest]: readonly Expr[]): Expr {
  return whenTrue ? build.conditional(condition, whenTrue, conditional(rest)) : condition;
}

function loop(node: Node, reading: Reading): Expr {
  const [intro, ...body] = partsOf(node);
  const binder = build.loopOver(expression(partOf(intro, 'expression'), reading));
  const [value, key] = partsOf(intro)
    .filter(({ type }) => type === 'identifier')
    .reverse();
  const variables = new Map(reading.variables)
    .set(value?.text ?? '', build.bound(binder, 'value'))
    .set(key?.text ?? '', build.bound(binder, 'key'));
  const inner = { ...reading, variables };
  if (node.type === 'template_for') return opaque([build.forExpr(binder, { value: opaque(termsOf(body, inner)) })]);
  const [last, first] = body
    .filter(({ type }) => type === 'expression')
    .map((part) => expression(part, inner))
    .reverse();
  const filter = partOf(node, 'for_cond');
  const grouped = body.some(({ type }) => type === 'ellipsis');
  return build.forExpr(binder, {
    key: first,
    value: last ?? build.literal(null),
    condition: filter && expression(filter, inner),
    grouped,
  });
}
