import { toMemberName, toProviderName } from '../../../address/names';
import * as build from '../../../expr/syntax/build';
import type { BlockLayout, Expr } from '../../../expr/syntax/node';

const NULL = build.literal(null);

/**
 * The value of an argument that is made of objects, by the provider's names. Every field is written, as null if it was
 * not given, since older providers take no object with a field missing.
 */
export function reshape(value: Expr, layout: BlockLayout, form = layout.shape?.as): Expr {
  if (value.kind === 'literal' || value.kind === 'invalid') return value;
  if (form === 'list' || form === 'map') return reshapeEach(value, layout, form);
  const inner = (name: string, field: Expr): Expr => {
    const nested = layout.get(name);
    return nested ? reshape(field, nested) : field;
  };
  const fields = layout.shape?.fields ?? [];
  if (value.kind === 'object' && value.keys.every((key) => typeof key === 'string')) {
    const given = new Map(value.values.map((field, at) => [toProviderName(value.keys[at] as string), field]));
    const names = [...new Set([...given.keys(), ...fields])];
    return build.object(
      names,
      names.map((name) => inner(name, given.get(name) ?? NULL)),
    );
  }
  return unlessNull(
    value,
    build.object(
      fields,
      fields.map((name) => inner(name, fieldOf(value, name))),
    ),
  );
}

/** What the program computed has camelCase fields, and what a provider returned has its own. Null if it has neither. */
export function fieldOf(object: Expr, name: string): Expr {
  const spellings = [...new Set([name, toMemberName(name)])];
  return spellings.reduce((fallback, key) => build.call('lookup', [object, build.literal(key), fallback]), NULL);
}

function reshapeEach(value: Expr, layout: BlockLayout, form: 'list' | 'map'): Expr {
  const one = (item: Expr): Expr => reshape(item, layout, 'object');
  if (form === 'list' && value.kind === 'tuple') return build.tuple(value.items.map(one));
  if (form === 'map' && value.kind === 'object') return build.object(value.keys, value.values.map(one));
  const loop = build.loopOver(value);
  const each = build.forExpr(loop, {
    key: form === 'map' ? build.bound(loop, 'key') : undefined,
    value: one(build.bound(loop, 'value')),
  });
  return value.kind === 'for' || value.kind === 'instances' ? each : unlessNull(value, each);
}

function unlessNull(value: Expr, result: Expr): Expr {
  // An object that holds a secret would make the comparison, and so all of the result, sensitive.
  const isNull = build.declassified(build.operation('==', [value, NULL]));
  return build.conditional(isNull, NULL, result);
}
