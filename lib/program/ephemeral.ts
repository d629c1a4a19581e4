import { childrenOf, has, Trait, type Expr, type Reference } from '../expr/syntax/node';
import { postOrder } from '../expr/syntax/walk';
import { declarationOf, localOf, outputOf } from './records';

export function isEphemeral({ target, attribute }: Reference): boolean {
  const declared = declarationOf(target);
  if (declared?.kind === 'variable') return declared.ephemeral === true;
  return declared !== undefined && (declared.mode === 'ephemeral' || outputOf(declared, attribute)?.ephemeral === true);
}

/** Gives the ephemeral attribute or variable that an expression is made from, if there is one. */
export function ephemeralFinder(followsLocals = true): (root: Expr) => Reference | undefined {
  const sources = new Map<Expr, Reference | undefined>();
  const operandsOf = (node: Expr): readonly Expr[] => {
    if (node.kind === 'reference' && followsLocals)
      return [localOf(node.target)?.value].filter((value) => value !== undefined);
    if (node.kind === 'bound') return node.binder.kind === 'loop' ? [node.binder.collection] : [];
    return node.kind === 'call' && node.name === 'ephemeralasnull' ? [] : childrenOf(node);
  };
  const isOpen = (node: Expr): boolean => !sources.has(node) && (has(node, Trait.refers) || node.free.length > 0);
  return (root) => {
    for (const node of postOrder([root], isOpen, operandsOf)) {
      const own = node.kind === 'reference' && isEphemeral(node) ? node : undefined;
      sources.set(
        node,
        own ??
          operandsOf(node)
            .map((operand) => sources.get(operand))
            .find(Boolean),
      );
    }
    return sources.get(root);
  };
}
