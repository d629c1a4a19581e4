import type { Evaluator } from '../../expr/eval/evaluate';
import { valueToExpr } from '../../expr/eval/plain';
import { SHAPE } from '../../expr/flow/demand';
import { bound, call, conditional, forExpr, index, literal, loopOver, operation } from '../../expr/syntax/build';
import { template, tuple } from '../../expr/syntax/build';
import { has, Trait, type Call, type Expr } from '../../expr/syntax/node';
import { rewriter } from '../../expr/syntax/rewrite';
import { isKnown, lengthBounds } from '../../expr/values';
import { generalValue } from '../values';
import type { Tracer } from '../waits/tracer';

/** The most that the engine's `range` gives. */
const LONGEST_REVEALED = 1024;

/**
 * Gives the same value with what was proved about its late parts written into it, so that the engine can see that too.
 * This lets `servers.assume({ length: 4 }).length.plus(extra)` be known while planning.
 */
export function residuals(evaluator: Evaluator, tracer: Tracer): (expr: Expr) => Expr {
  function exactLength(node: Expr): number | undefined {
    const value = generalValue(node, evaluator);
    const bounds = value && lengthBounds(value);
    return bounds && bounds.min === bounds.max && bounds.max <= LONGEST_REVEALED ? bounds.max : undefined;
  }

  /** A list whose length the engine cannot see, as that many items. */
  function reveal(original: Expr, list: Expr): Expr {
    const length = exactLength(original);
    if (length === undefined || !tracer.causesOf(list, SHAPE).some((cause) => cause.kind === 'apply')) return list;
    const positions = loopOver(call('range', [literal(length)]));
    return forExpr(positions, { value: index(list, bound(positions, 'value')) });
  }

  /** `split(s, join(s, list))` is the list, or one empty string, if no item can hold the separator. */
  function unjoin(original: Call, rewritten: Call): Expr {
    const [[separator, joined], [, rejoined]] = [original.args, rewritten.args];
    if (!separator || !isJoinOfOne(joined) || !isJoinOfOne(rejoined)) return rewritten;
    const [[glue, list], [, items]] = [joined.args, rejoined.args];
    const anyItem = bound(loopOver(list), 'value');
    const three = call('split', [separator, call('join', [glue, tuple([anyItem, anyItem, anyItem])])]);
    const isSameText = separator.kind === 'literal' && glue.kind === 'literal' && separator.value === glue.value;
    const isOneCharacter = isSameText && typeof separator.value === 'string' && separator.value.length === 1;
    const value = generalValue(anyItem, evaluator);
    if (!isOneCharacter || !value || isKnown(value) || exactLength(three) !== 3) return rewritten;
    const each = loopOver(items);
    const isEmpty = operation('==', [call('length', [items]), literal(0)]);
    const texts = forExpr(each, { value: template([bound(each, 'value')]) });
    return call('tolist', [call('concat', [texts, conditional(isEmpty, tuple([literal('')]), tuple([]))])]);
  }

  return rewriter(Trait.late, (original, rewritten) => {
    const value = has(original, Trait.sensitive) ? undefined : generalValue(original, evaluator);
    const folded = value && isKnown(value) ? valueToExpr(value) : undefined;
    if (folded) return folded;
    if (original.kind === 'for' && !original.key) return reveal(original, rewritten);
    if (original.kind !== 'call' || rewritten.kind !== 'call' || original.spread) return rewritten;
    if (original.name === 'split') return unjoin(original, rewritten);
    if (original.name !== 'concat') return rewritten;
    return call(
      'concat',
      rewritten.args.map((arg, at) => reveal(original.args[at] ?? arg, arg)),
      original.site,
    );
  });
}

function isJoinOfOne(expr: Expr | undefined): expr is Call & { args: readonly [Expr, Expr] } {
  return expr?.kind === 'call' && expr.name === 'join' && expr.args.length === 2 && !expr.spread;
}
