import * as build from './build';
import { has, type Expr, type Loop } from './node';
import { catchesErrors } from './sharing';
import { postOrder } from './walk';

/**
 * Gives a function that rebuilds, from the leaves up, the nodes that have a trait which loop items inherit, each once
 * over all its calls. `change` gets each original with its copy, whose children are changed already. It is not called
 * inside `try` or `can`, where even an error is a result.
 */
export function rewriter(trait: number, change: (original: Expr, copy: Expr) => Expr): (root: Expr) => Expr {
  const changed = new Map<Expr, Expr>();
  const copied = new Map<Expr, Expr>();
  const loops = new Map<Loop, Loop>();
  const changedOf = (expr: Expr): Expr => changed.get(expr) ?? expr;

  function loopOf(loop: Loop): Loop {
    if (!has(loop.collection, trait)) return loop;
    const rebuilt = loops.get(loop) ?? build.loopOver(changedOf(loop.collection), loop.isSplat);
    loops.set(loop, rebuilt);
    return rebuilt;
  }

  /** Unchanged, except that it reads the items of the rebuilt loops around it. */
  function copyOf(expr: Expr): Expr {
    if (expr.free.length === 0 || !has(expr, trait)) return expr;
    const copy = copied.get(expr) ?? withChildren(expr, copyOf, loopOf);
    copied.set(expr, copy);
    return copy;
  }

  return (root) => {
    for (const node of postOrder([root], (expr) => has(expr, trait) && !changed.has(expr))) {
      changed.set(node, change(node, withChildren(node, catchesErrors(node) ? copyOf : changedOf, loopOf)));
    }
    return changedOf(root);
  };
}

/** A copy in which each node that `replace` gives something for is that. It recurses, so it is for what a person wrote. */
export function substituted(root: Expr, replace: (node: Expr) => Expr | undefined): Expr {
  const loops = new Map<Loop, Loop>();
  const copyOf = (expr: Expr): Expr => replace(expr) ?? withChildren(expr, copyOf, loopOf);
  function loopOf(loop: Loop): Loop {
    const rebuilt = loops.get(loop) ?? build.loopOver(copyOf(loop.collection), loop.isSplat, loop.names);
    loops.set(loop, rebuilt);
    return rebuilt;
  }
  return copyOf(root);
}

/** The same node, with each child and loop replaced. */
export function withChildren(expr: Expr, map: (child: Expr) => Expr, loopOf: (loop: Loop) => Loop): Expr {
  const mapPart = (part: string | Expr): string | Expr => (typeof part === 'string' ? part : map(part));
  switch (expr.kind) {
    case 'template':
      return build.template(expr.parts.map(map), expr.site);
    case 'tuple':
      return build.tuple(expr.items.map(map));
    case 'object':
      return build.object(expr.keys.map(mapPart), expr.values.map(map));
    case 'index':
      return build.index(map(expr.collection), map(expr.key), expr.site);
    case 'operation':
      return build.operation(expr.operator, expr.operands.map(map), expr.site);
    case 'conditional':
      return build.conditional(map(expr.condition), map(expr.whenTrue), map(expr.whenFalse), expr.site);
    case 'call':
      return build.call(expr.name, expr.args.map(map), expr.site, expr.spread);
    case 'for': {
      const { key, value, condition, grouped } = expr;
      const parts = { key: key && map(key), value: map(value), condition: condition && map(condition), grouped };
      return build.forExpr(loopOf(expr.loop), parts, expr.site);
    }
    case 'bound':
      return expr.binder.kind === 'loop' ? build.bound(loopOf(expr.binder), expr.part) : expr;
    case 'instances':
      return build.instances(expr.repeat, map(expr.body), expr.site);
    case 'assume':
      return build.assume(map(expr.subject), expr.claim, expr.site);
    case 'raw':
      return build.raw(expr.parts.map(mapPart), expr.site);
    case 'literal':
    case 'reference':
    case 'instanceCount':
    case 'invalid':
      return expr;
  }
}
