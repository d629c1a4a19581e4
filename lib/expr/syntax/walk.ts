import { childrenOf, type Expr } from './node';

/**
 * Every distinct node below `roots` that `enter` accepts, children before parents. A refused node's children are not
 * visited. It does not recurse, since a closed expression may be any number of steps deep.
 */
export function postOrder(
  roots: readonly Expr[],
  enter: (expr: Expr) => boolean,
  next: (expr: Expr) => readonly Expr[] = childrenOf,
): Expr[] {
  const order: Expr[] = [];
  const seen = new Set<Expr>();
  const stack: { expr?: Expr; children: readonly Expr[]; at: number }[] = [{ children: roots, at: 0 }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const child = top.children[top.at++];
    if (!child) {
      stack.pop();
      if (top.expr) order.push(top.expr);
    } else if (enter(child) && !seen.has(child)) {
      seen.add(child);
      stack.push({ expr: child, children: next(child), at: 0 });
    }
  }
  return order;
}
