import { UNBOUND, type Expr } from '../syntax/node';
import { nullValue } from '../values';
import { convert } from '../values/convert';
import { Undecidable } from '../values/evaluation-error';
import { BOOL, DYNAMIC, NUMBER, STRING, tupleOf, type Type } from '../values/type';
import type { Value } from '../values/value';

const KEYWORDS = new Map(Object.entries({ string: STRING, number: NUMBER, bool: BOOL, any: DYNAMIC }));

/** The type that an expression such as `list(string)` names. Any other expression is `Undecidable`. */
export function typeNamedBy(expr: Expr, evaluate: (fallback: Expr) => Value): Type {
  const keyword = expr.kind === 'reference' && expr.target === UNBOUND && KEYWORDS.get(expr.attribute);
  if (keyword) return keyword;
  if (expr.kind !== 'call' || expr.args.length !== 1 || expr.spread) throw new Undecidable();
  const { name } = expr;
  const inner = expr.args[0]!;
  if (name === 'list' || name === 'set' || name === 'map') return { kind: name, element: typeNamedBy(inner, evaluate) };
  if (name === 'tuple' && inner.kind === 'tuple')
    return tupleOf(inner.items.map((item) => typeNamedBy(item, evaluate)));
  if (name !== 'object' || inner.kind !== 'object') throw new Undecidable();

  const attributes = new Map<string, Type>();
  const optional = new Map<string, Value>();
  inner.values.forEach((declared, at) => {
    const key = inner.keys[at];
    if (typeof key !== 'string' || attributes.has(key)) throw new Undecidable();
    const isOptional = declared.kind === 'call' && declared.name === 'optional';
    const [written, fallback, extra] = isOptional ? declared.args : [declared];
    if (!written || extra) throw new Undecidable();
    const type = typeNamedBy(written, evaluate);
    attributes.set(key, type);
    if (isOptional) optional.set(key, convert(fallback ? evaluate(fallback) : nullValue(), type));
  });
  return optional.size > 0 ? { kind: 'object', attributes, optional } : { kind: 'object', attributes };
}
