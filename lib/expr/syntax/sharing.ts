import { LIMITS } from '../values/limits';
import { childrenOf, type Expr } from './node';
import { postOrder } from './walk';

/** A smaller node is no longer than its name would be. */
export const SMALLEST_SHARED = 4;
/** A list or an object may stand for nested blocks, which must be written out, so small ones are left alone. */
const STRUCTURE_SAVING = 200;
/** One that holds only constants and references stays written out up to this size, however often it is used. */
const LARGEST_PLAIN_DATA = 32;
/** Deferring hides a value's shape from the plan, so it is kept for what would otherwise explode. */
const DEFERRED_SAVING = 1000;
const DEEPEST_INLINE = 100;

/**
 * `eager` is evaluated where it is named. That could fail for a node that the program evaluates only under a condition,
 * so such a node is `deferred`: named as `try([node], [])` and read as `name[0]`.
 */
export type Sharing = 'eager' | 'deferred';

export interface SharingScope {
  readonly roots: readonly Expr[];
  /** The roots that are evaluated whatever happens. */
  readonly certain: readonly Expr[];
  /** The roots that the engine must know while planning, whose shapes must therefore stay visible. */
  readonly planned?: readonly Expr[];
  /** Already has a name further out. */
  isNamed(expr: Expr): boolean;
  /** Would mean the same at the place where the names are made. */
  canMove(expr: Expr): boolean;
}

/** The nodes to write once and use by name, each after those that it uses. */
export function findShared(scope: SharingScope): Map<Expr, Sharing> {
  const enter = (expr: Expr): boolean => expr.size >= SMALLEST_SHARED && !scope.isNamed(expr);
  const nodes = postOrder(scope.roots, enter);
  const uses = new Map<Expr, number>();
  for (const operands of [scope.roots, ...nodes.map(childrenOf)]) {
    for (const used of operands) if (enter(used)) uses.set(used, (uses.get(used) ?? 0) + 1);
  }
  const certain = new Set(postOrder(scope.certain, enter, alwaysEvaluated));
  const planned = new Set(postOrder(scope.planned ?? [], enter));

  const shared = new Map<Expr, Sharing>();
  const written = new Map<Expr, Written>();
  const writtenAs = (expr: Expr): Written =>
    written.get(expr) ??
    (expr.size < SMALLEST_SHARED ? { size: expr.size, depth: 1, safe: cannotFail(expr, writtenAs) } : NAMED_OUTSIDE);
  for (const node of nodes) {
    let size = childrenOf(node).length === 0 ? node.size : 1;
    let depth = 1;
    for (const child of childrenOf(node)) {
      const part = writtenAs(child);
      size += part.size;
      depth = Math.max(depth, part.depth + 1);
    }
    const safe = cannotFail(node, writtenAs);
    const eager = safe || certain.has(node);
    const saving = ((uses.get(node) ?? 1) - 1) * size;
    const isStructure = node.kind === 'tuple' || node.kind === 'object';
    const isSmallData = safe && isStructure && size <= LARGEST_PLAIN_DATA;
    const worthIt = !isSmallData && saving > (eager ? (isStructure ? STRUCTURE_SAVING : 0) : DEFERRED_SAVING);
    const isTooDeep = depth > (isStructure ? LIMITS.nesting + DEEPEST_INLINE : DEEPEST_INLINE);
    const hidesShape = !eager && planned.has(node) && node.size <= DEFERRED_SAVING;
    const share = (worthIt || isTooDeep) && !hidesShape && scope.canMove(node);
    if (share) shared.set(node, eager ? 'eager' : 'deferred');
    written.set(node, share ? { size: 1, depth: 1, safe } : { size, depth, safe });
  }
  return shared;
}

/** A node as it will be printed, with its shared parts replaced by their names. */
interface Written {
  readonly size: number;
  readonly depth: number;
  readonly safe: boolean;
}

const NAMED_OUTSIDE: Written = { size: 1, depth: 1, safe: false };

function cannotFail(expr: Expr, writtenAs: (expr: Expr) => Written): boolean {
  if (expr.kind === 'literal' || expr.kind === 'reference' || expr.kind === 'bound') return true;
  const isData = expr.kind === 'tuple' || (expr.kind === 'object' && expr.keys.every((key) => typeof key === 'string'));
  return isData && childrenOf(expr).every((child) => writtenAs(child).safe);
}

/** The children whose failure is always a failure of the node. */
export function alwaysEvaluated(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case 'conditional':
      return [expr.condition];
    case 'for':
      return [expr.loop.collection];
    case 'instances':
    case 'raw':
      return [];
    case 'call':
      return catchesErrors(expr) ? [] : expr.args;
    default:
      return childrenOf(expr);
  }
}

export function catchesErrors(expr: Expr): boolean {
  return expr.kind === 'call' && (expr.name === 'try' || expr.name === 'can');
}
