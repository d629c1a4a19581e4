import { toProviderName } from '../../address/names';
import type { CallSite } from '../../diagnostics/call-site';
import { originsOf, type Origin } from '../../expr/flow/origins';
import { call, index, literal } from '../../expr/syntax/build';
import type { Expr } from '../../expr/syntax/node';

/** `expr[name]`, by the provider's name for the field where the object is a nested block of a resource. */
export function field(expr: Expr, name: string, site: CallSite | undefined): Expr {
  const asWritten = index(expr, literal(name), site);
  if (toProviderName(name) === name) return asWritten;
  const origins = originsOf(expr).filter((origin) => origin.expr.kind !== 'literal');
  if (!origins.some(isNestedBlock)) return asWritten;
  const renamed = index(expr, literal(toProviderName(name)), site);
  return origins.every(isNestedBlock) ? renamed : call('try', [renamed, asWritten], site);
}

function isNestedBlock({ expr, path }: Origin): boolean {
  let layout = expr.kind === 'reference' ? expr.block : undefined;
  let isMap = layout?.shape?.as === 'map';
  for (const step of path) {
    // An index steps into a list of blocks, and a key into a map of them. A name steps into one field.
    const isField = !isMap && typeof step === 'string' && !/^\d+$/.test(step);
    if (isField) layout = layout?.get(step);
    isMap = isField && layout?.shape?.as === 'map';
  }
  return layout !== undefined && !isMap;
}
