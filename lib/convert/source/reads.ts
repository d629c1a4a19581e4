import { childrenOf, has, Trait, type Binder, type Expr, type For } from '../../expr/syntax/node';
import { postOrder } from '../../expr/syntax/walk';
import type { BlockRecord, Environment, LocalRecord, VariableRecord } from '../../program/program';
import { declarationOf, definitionOf, localOf, namedValueOf } from '../../program/records';

export type Named = BlockRecord | LocalRecord | VariableRecord;

/** The blocks, variables and locals that the expressions name themselves. */
export function namedIn(exprs: readonly Expr[]): Named[] {
  const named = postOrder(exprs, (node) => has(node, Trait.refers)).flatMap((node) =>
    node.kind === 'reference' ? (declarationOf(node.target) ?? localOf(node.target) ?? []) : [],
  );
  return [...new Set(named)];
}

/** Every node that goes into the expressions, through locals, variables, outputs and `each.value`. */
export function nodesBehind(exprs: readonly Expr[], enter: (node: Expr) => boolean = () => true): Expr[] {
  return postOrder(exprs, enter, (node) => {
    if (node.kind === 'bound' && node.binder.kind === 'forEach') return [node.binder.source];
    const named = node.kind === 'reference' ? namedValueOf(node) : undefined;
    const definition = named && definitionOf(named);
    return definition ? [definition] : childrenOf(node);
  });
}

export const bodyOf = ({ key, value, condition }: For): Expr[] =>
  [key, value, condition].filter((part) => part !== undefined);

export const isBound = (expr: Expr | undefined, binder: Binder, part: 'key' | 'value'): boolean =>
  expr?.kind === 'bound' && expr.binder === binder && expr.part === part;

export const readsPart = (exprs: readonly Expr[], binder: Binder, part: 'key' | 'value'): boolean =>
  postOrder(exprs, (node) => node.free.includes(binder)).some((node) => isBound(node, binder, part));

/** Of `path.module`, `terraform.workspace` and the like. */
export function environmentIn(expr: Expr | undefined): { name: string; directory: string | undefined } | undefined {
  if (expr?.kind !== 'reference' || expr.target.kind !== 'environment') return undefined;
  return { name: expr.attribute, directory: (expr.target as Environment).module?.directory };
}

/** The condition of a count that is written `condition ? 1 : 0`. */
export function toggleIn(source: Expr): Expr | undefined {
  const is = (expr: Expr, value: number): boolean => expr.kind === 'literal' && expr.value === value;
  return source.kind === 'conditional' && is(source.whenTrue, 1) && is(source.whenFalse, 0)
    ? source.condition
    : undefined;
}
