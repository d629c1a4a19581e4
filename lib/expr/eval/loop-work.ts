import { EvaluationError } from '../values/evaluation-error';
import { LIMITS } from '../values/limits';
import type { Expr, For } from '../syntax/node';
import type { Context, Scope } from './scope';
import { alwaysEvaluated } from '../syntax/sharing';
import { itemsOf } from '../values';

const innerLoops = new WeakMap<For, readonly For[]>();

export function checkLoopPasses(passes: number): void {
  if (passes <= LIMITS.loopPasses) return;
  throw new EvaluationError(`Its loops would run more than ${LIMITS.loopPasses.toLocaleString('en')} times.`, {
    fix: 'Nest fewer loops: index one list with keyBy() or groupBy(), and look its items up with get().',
    limit: true,
  });
}

/** The passes that are certain for each item of a loop, so that a nest that is too large is refused before it runs. */
export function leastPassesPerItem(context: Context, expr: For, scope: Scope): number {
  let passes = 1;
  for (const inner of certainLoopsIn(expr)) {
    const { result } = context.attempt(inner.loop.collection, scope);
    const length = result instanceof EvaluationError ? 0 : (itemsOf(result)?.length ?? 0);
    if (length > 0) passes += length * leastPassesPerItem(context, inner, scope);
  }
  return passes;
}

/** The loops over a fixed collection that run anew for every item of `outer`, under no condition. */
function certainLoopsIn(outer: For): readonly For[] {
  let found = innerLoops.get(outer);
  if (found) return found;
  const reached = new Set<Expr>([outer.condition ?? outer.value]);
  const isAnew = (expr: Expr): boolean => expr.free.includes(outer.loop);
  for (const expr of reached) if (isAnew(expr)) for (const child of alwaysEvaluated(expr)) reached.add(child);
  found = [...reached].filter(
    (expr): expr is For => expr.kind === 'for' && isAnew(expr) && expr.loop.collection.free.length === 0,
  );
  innerLoops.set(outer, found);
  return found;
}
