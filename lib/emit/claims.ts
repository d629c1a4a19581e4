import * as build from '../expr/syntax/build';
import { childrenOf, has, Trait, type Assume, type Expr } from '../expr/syntax/node';
import { catchesErrors } from '../expr/syntax/sharing';
import { postOrder } from '../expr/syntax/walk';
import type { ConditionRecord } from '../program/program';

const TRUE = build.literal(true);

export function claimsIn(exprs: readonly Expr[]): Assume[] {
  return postOrder(exprs, (node) => has(node, Trait.claim)).filter((node) => node.kind === 'assume');
}

/** The check that a claim holds wherever `exprs` come to rely on it: not in a branch that is not taken, say. */
export function checkOf(claim: Assume, exprs: readonly Expr[]): ConditionRecord {
  const own = conditionOf(claim);
  const conditions = new Map<Expr, Expr>();
  const of = (node: Expr | undefined): Expr => (node && conditions.get(node)) ?? TRUE;
  for (const node of postOrder(exprs, (inner) => has(inner, Trait.claim))) {
    conditions.set(node, node === claim ? own : conditionThrough(node, of));
  }
  const condition = all(exprs.map(of));
  const { length } = claim.claim;
  const text = `${claim.site?.source ?? '?'}: the claim assume(${describe(claim)}) is false.`;
  // The value can be shown only if there is a single one, and it is safe to compute.
  const canShow = length !== undefined && condition === own && own.free.length === 0 && !has(own, Trait.sensitive);
  const actual = canShow
    ? [build.literal(' The length is '), build.call('length', [claim.subject]), build.literal('.')]
    : [];
  return {
    condition,
    message: build.template([build.literal(text), ...actual, build.literal(' Correct it, or remove it.')]),
  };
}

function conditionOf({ subject, claim }: Assume): Expr {
  const conditions: Expr[] = [];
  if (claim.notNull) conditions.push(build.operation('!=', [subject, build.literal(null)]));
  if (claim.length !== undefined) {
    conditions.push(build.operation('==', [build.call('length', [subject]), build.literal(claim.length)]));
  }
  if (claim.excludes !== undefined) {
    const items = build.call('try', [build.call('values', [subject]), subject]);
    const texts = build.loopOver(build.call('flatten', [build.tuple([items])]));
    const text = build.bound(texts, 'value');
    const value = build.operation('!', [build.call('strcontains', [text, build.literal(claim.excludes)])]);
    const condition = build.operation('!=', [text, build.literal(null)]);
    conditions.push(build.call('alltrue', [build.forExpr(texts, { value, condition })]));
  }
  return all(conditions);
}

function conditionThrough(node: Expr, of: (child: Expr | undefined) => Expr): Expr {
  const forAll = (each: Expr, list: (body: Expr) => Expr): Expr =>
    each === TRUE ? TRUE : build.call('alltrue', [list(each)]);
  switch (node.kind) {
    case 'conditional':
      return all([of(node.condition), branches(node.condition, of(node.whenTrue), of(node.whenFalse))]);
    case 'for': {
      const body = all([of(node.key), of(node.value)]);
      const each = node.condition ? all([of(node.condition), branches(node.condition, body, TRUE)]) : body;
      return all([of(node.loop.collection), forAll(each, (value) => build.forExpr(node.loop, { value }))]);
    }
    case 'instances':
      return forAll(of(node.body), (body) => {
        const results = build.instances(node.repeat, body);
        return node.repeat.kind === 'forEach' ? build.call('values', [results]) : results;
      });
    default: {
      const condition = all(childrenOf(node).map(of));
      return catchesErrors(node) && condition !== TRUE ? build.call('try', [condition, TRUE]) : condition;
    }
  }
}

function branches(condition: Expr, whenTrue: Expr, whenFalse: Expr): Expr {
  return whenTrue === whenFalse ? whenTrue : build.conditional(condition, whenTrue, whenFalse);
}

function all(conditions: readonly Expr[]): Expr {
  const [first = TRUE, ...rest] = new Set(conditions.filter((condition) => condition !== TRUE));
  return rest.reduce((left, right) => build.and(left, right), first);
}

function describe({ claim }: Assume): string {
  const parts = Object.entries(claim).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${JSON.stringify(value)}`,
  );
  return `{ ${parts.join(', ')} }`;
}
