import type { Bound, Expr } from '../../../../expr/syntax/node';
import type { Type } from '../../../../expr/values/type';

/** `list` includes tuples, and `map` objects. */
export type Kind = 'string' | 'number' | 'bool' | 'null' | 'list' | 'set' | 'map';

/** How far to look through nodes that pass their operand on. Chains of them can be of any length. */
const REACH = 3;

const KIND_OF_TYPE: Record<Type['kind'], Kind | undefined> = {
  string: 'string',
  number: 'number',
  bool: 'bool',
  list: 'list',
  tuple: 'list',
  set: 'set',
  map: 'map',
  object: 'map',
  dynamic: undefined,
};

const FUNCTIONS_BY_RESULT: Record<Exclude<Kind, 'null'>, string> = {
  string: 'format join jsonencode lower replace substr tostring trimspace upper',
  number: 'abs ceil floor length max min sum tonumber',
  bool: 'alltrue anytrue can contains endswith startswith strcontains tobool',
  list: 'chunklist compact concat distinct flatten formatlist keys range reverse slice sort split tolist values',
  set: 'fileset setintersection setsubtract setunion toset',
  map: 'merge tomap transpose zipmap',
};

const KIND_OF_CALL = new Map(
  Object.entries(FUNCTIONS_BY_RESULT).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind as Kind])),
);

/** What the expression plainly is, or undefined where only its erased static type could say, as for most attributes. */
export function kindOf(expr: Expr, reach = REACH): Kind | undefined {
  if (reach === 0) return undefined;
  switch (expr.kind) {
    case 'literal':
      if (expr.value === null) return 'null';
      return typeof expr.value === 'string' ? 'string' : typeof expr.value === 'boolean' ? 'bool' : 'number';
    case 'template':
      return 'string';
    case 'tuple':
      return 'list';
    case 'object':
      return 'map';
    case 'operation':
      return ['+', '-', '*', '/', '%', 'negate'].includes(expr.operator) ? 'number' : 'bool';
    case 'conditional': {
      const kind = kindOf(expr.whenTrue, reach - 1);
      return kind === kindOf(expr.whenFalse, reach - 1) ? kind : undefined;
    }
    case 'call':
      return KIND_OF_CALL.get(expr.name);
    case 'for':
      return expr.key ? 'map' : 'list';
    case 'bound':
      return kindOfBound(expr, reach);
    case 'reference':
      return KIND_OF_TYPE[expr.type.kind];
    case 'instances':
      return expr.repeat.kind === 'forEach' ? 'map' : 'list';
    case 'instanceCount':
      return 'number';
    case 'assume':
      return kindOf(expr.subject, reach - 1);
    case 'index':
    case 'raw':
    case 'invalid':
      return undefined;
  }
}

export function isPrimitive(kind: Kind | undefined): boolean {
  return kind === 'string' || kind === 'number' || kind === 'bool' || kind === 'null';
}

function kindOfBound({ binder, part }: Bound, reach: number): Kind | undefined {
  if (binder.kind === 'count') return 'number';
  if (part === 'value') return undefined;
  if (binder.kind !== 'loop') return binder.kind === 'forEach' ? 'string' : 'number';
  const collection = kindOf(binder.collection, reach - 1);
  return collection === 'list' ? 'number' : collection === 'map' ? 'string' : undefined;
}
