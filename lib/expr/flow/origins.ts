import { demandKey, pastLists, SHAPE, type Demand } from './demand';
import { needsOf } from './needs';
import type { Expr } from '../syntax/node';

/** A node that makes a value itself, and the path from it down to the part that was asked about. */
export interface Origin {
  readonly expr: Expr;
  readonly path: Demand['path'];
}

/** Everything that the value of `expr`, or its part at `path`, may be a copy of. */
export function originsOf(expr: Expr, path: Demand['path'] = []): Origin[] {
  const origins: Origin[] = [];
  const seen = new Map<Expr, Set<string>>();
  const pending = [{ expr, demand: { ...SHAPE, path } }];
  for (const { expr: node, demand } of pending) {
    const demands = seen.get(node) ?? new Set();
    if (demands.has(demandKey(demand))) continue;
    seen.set(node, demands.add(demandKey(demand)));

    const suppliers = needsOf(node, demand).filter((need) => need.supplies);
    for (const supplier of suppliers) pending.push(supplier);
    if (suppliers.length > 0) continue;
    const { path: rest } = node.kind === 'object' || node.kind === 'literal' ? pastLists(demand) : demand;
    // A list, an object or a null that has nothing at the path supplies nothing.
    const isWrittenOut = node.kind === 'object' || node.kind === 'tuple' || node.kind === 'literal';
    if (!isWrittenOut || rest.length === 0) origins.push({ expr: node, path: rest });
  }
  return origins;
}
