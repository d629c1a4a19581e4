import { childrenOf, type Binder, type Expr, type For } from '../syntax/node';
import { alwaysEvaluated, catchesErrors } from '../syntax/sharing';
import { postOrder } from '../syntax/walk';

/** A loop, and the loops that run anew for each of its items. One that does not read the item runs only once. */
export interface LoopNest {
  readonly expr: For;
  /** The inner loops that run for every item. */
  readonly always: readonly LoopNest[];
  /** The inner loops that run for each item that `filter` lets through. */
  readonly filtered: readonly LoopNest[];
  /** The loop's condition, if any inner loop depends on it. */
  readonly filter: Expr | undefined;
  /** Its collection takes a loop to work out, so its length costs as much to learn as that loop does to run. */
  readonly hasCostlyLength: boolean;
  /** The items that decide how many passes the inner loops make. */
  readonly decidedBy: ReadonlySet<Binder>;
}

const nests = new WeakMap<For, LoopNest>();

export function nestOf(expr: For): LoopNest {
  let nest = nests.get(expr);
  if (!nest) nests.set(expr, (nest = findNest(expr)));
  return nest;
}

function findNest(expr: For): LoopNest {
  const { loop, condition, key, value } = expr;
  const readsItem = (node: Expr): boolean => node.free.includes(loop);
  const body = key ? [key, value] : [value];
  const always = loopsIn(condition ? [condition] : body, readsItem);
  // A loop that the condition and the body share runs once.
  const filtered = condition ? loopsIn(body, readsItem).filter((nest) => !always.includes(nest)) : [];
  const filter = filtered.length > 0 ? condition : undefined;
  const inner = [...always, ...filtered].flatMap((nest) => [...nest.expr.loop.collection.free, ...nest.decidedBy]);
  const hasCostlyLength = loopsIn([loop.collection], (node) => node.free.length > 0).length > 0;
  return { expr, always, filtered, filter, hasCostlyLength, decidedBy: new Set([...(filter?.free ?? []), ...inner]) };
}

function loopsIn(roots: readonly Expr[], enter: (node: Expr) => boolean): LoopNest[] {
  return postOrder(roots, enter, alwaysRun)
    .filter((node) => node.kind === 'for')
    .map(nestOf);
}

/** Both branches of a conditional run, since each decides the type of the result. */
function alwaysRun(expr: Expr): readonly Expr[] {
  if (expr.kind === 'conditional') return childrenOf(expr);
  return catchesErrors(expr) ? childrenOf(expr).slice(0, 1) : alwaysEvaluated(expr);
}
