import type { Expr } from '../../../expr/syntax/node';
import { nullValue } from '../../../expr/values';
import { convert } from '../../../expr/values/convert';
import { EvaluationError, inHclWords, resultOrFailure } from '../../../expr/values/evaluation-error';
import { BOOL, DYNAMIC, NUMBER, STRING, tupleOf, type Type } from '../../../expr/values/type';
import type { Value } from '../../../expr/values/value';
import { attemptConstant } from '../../../program/constants';
import type { VariableRecord } from '../../../program/program';
import { reject, type Attribute, type SyntaxBlock } from '../read/syntax';
import { flagOf, textOf } from './settings';

const SIMPLE_TYPES = new Map(Object.entries({ string: STRING, number: NUMBER, bool: BOOL, any: DYNAMIC }));
const TYPE_FIX = 'Write a type such as string, list(number) or object({ name = string, size = optional(number, 1) }).';

/** What a `variable` block says by itself, whoever calls its module. */
export type VariableDeclaration = Pick<
  VariableRecord,
  | 'name'
  | 'site'
  | 'typeText'
  | 'type'
  | 'default'
  | 'sensitive'
  | 'description'
  | 'nullable'
  | 'ephemeral'
  | 'deprecated'
>;

/** A module with hundreds of variables may be called many times. */
const declarations = new WeakMap<SyntaxBlock, VariableDeclaration>();

export function readVariable(block: SyntaxBlock): VariableDeclaration {
  const [type, fallback] = [block.attributes.get('type'), block.attributes.get('default')];
  const declaration = declarations.get(block) ?? {
    name: block.labels.join(),
    site: block.site,
    typeText: type?.site.text,
    type: type ? readType(type) : DYNAMIC,
    default: fallback && constantIn(fallback.expr, fallback),
    sensitive: flagOf(block, 'sensitive'),
    description: textOf(block, 'description'),
    nullable: flagOf(block, 'nullable'),
    ephemeral: flagOf(block, 'ephemeral'),
    deprecated: textOf(block, 'deprecated'),
  };
  declarations.set(block, declaration);
  return declaration;
}

function constantIn(expr: Expr, { site }: Attribute): Value {
  const value = attemptConstant(expr);
  if (!(value instanceof EvaluationError)) return value;
  return reject(site, `This default cannot be computed. ${inHclWords(value.redacted)}`, 'Write the value out.');
}

function readType(attribute: Attribute): Type {
  const wrong = (): never => reject(attribute.site, 'This is not a type.', TYPE_FIX);

  function typeOf(expr: Expr): Type {
    if (expr.kind === 'reference') return SIMPLE_TYPES.get(expr.attribute) ?? wrong();
    const [inner, ...rest] = expr.kind === 'call' ? expr.args : [];
    if (expr.kind !== 'call' || !inner || rest.length > 0) return wrong();
    if (expr.name === 'list' || expr.name === 'set' || expr.name === 'map')
      return { kind: expr.name, element: typeOf(inner) };
    if (expr.name === 'tuple' && inner.kind === 'tuple') return tupleOf(inner.items.map(typeOf));
    if (expr.name !== 'object' || inner.kind !== 'object') return wrong();
    const attributes = new Map<string, Type>();
    const optional = new Map<string, Value>();
    inner.values.forEach((member, at) => {
      const key = inner.keys[at];
      const name = typeof key === 'string' ? key.normalize() : wrong();
      const [written = member, fallback] = member.kind === 'call' && member.name === 'optional' ? member.args : [];
      const type = typeOf(written);
      attributes.set(name, type);
      if (written !== member) optional.set(name, defaultOf(name, fallback, type));
    });
    return optional.size > 0 ? { kind: 'object', attributes, optional } : { kind: 'object', attributes };
  }

  function defaultOf(name: string, expr: Expr | undefined, type: Type): Value {
    const value = resultOrFailure(() => convert(expr ? constantIn(expr, attribute) : nullValue(), type));
    if (!(value instanceof EvaluationError)) return value;
    return reject(
      attribute.site,
      `The default of "${name}" does not fit its type. ${value.redacted}`,
      'Change either.',
    );
  }

  const { expr } = attribute;
  // On their own, these two are the engine's shorthand for `list(any)` and `map(any)`.
  if (expr.kind === 'reference' && (expr.attribute === 'list' || expr.attribute === 'map'))
    return { kind: expr.attribute, element: DYNAMIC };
  return typeOf(expr);
}
