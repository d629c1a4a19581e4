import { ts } from '@ts-morph/common';
import { problemAt } from '../problem';
import { operatorOf } from '../syntax';
import { type Context, describe, kindOf, type Rule } from './rule';

/** The method for each operator, with the token on its left and on its right. */
const METHODS = new Map<string, readonly [string, string]>([
  ['===', ['equals', 'equals']],
  ['==', ['equals', 'equals']],
  ['!==', ['notEquals', 'notEquals']],
  ['!=', ['notEquals', 'notEquals']],
  ['<', ['lessThan', 'greaterThan']],
  ['>', ['greaterThan', 'lessThan']],
  ['<=', ['atMost', 'atLeast']],
  ['>=', ['atLeast', 'atMost']],
]);
const PRIMITIVES = [ts.TypeFlags.BooleanLike, ts.TypeFlags.StringLike, ts.TypeFlags.NumberLike];

export const comparison: Rule = (node, context) => {
  if (!ts.isBinaryExpression(node)) return undefined;
  const operator = operatorOf(node);
  const methods = METHODS.get(operator);
  const { types, strings } = context;
  const late = methods && [node.left, node.right].find((side) => strings.isLate(side));
  if (!late) return undefined;
  const [other, method] = late === node.left ? [node.right, methods[0]] : [node.left, methods[1]];
  const report = (replacement: string): ReturnType<Rule> => {
    const message = `${describe(late, context)}, so ${operator} compares a placeholder and not the value.`;
    return problemAt(node, kindOf(late, context), message, replacement);
  };

  if (types.is(other, ts.TypeFlags.Null)) {
    const facts = types.factsOf(late);
    const testsPresence = !facts?.holds(ts.TypeFlags.Null) || (facts.optional && operator.length === 2);
    return testsPresence ? undefined : report(`${types.lift(late)}.isNull()${method === 'equals' ? '' : '.not()'}`);
  }
  if (types.is(other, ts.TypeFlags.Undefined)) return undefined;
  if (/^[=!]/.test(operator) && picksAlternative(late, other, context)) return undefined;
  if (isLoopCondition(node)) {
    const bound = operator.length === 2 && /^[<>]/.test(operator) ? `${types.lift(late)}.plus(1)` : late.getText();
    return report(`count(scope, 'id', ${bound}, (scope, ${ts.isIdentifier(other) ? other.text : 'i'}) => …)`);
  }
  const test = `${types.lift(late)}.${method}(${other.getText()})`;
  return report(ts.isIfStatement(node.parent) ? `when(scope, 'id', ${test}, (scope) => …)` : test);
};

export const switchOnToken: Rule = (node, context) => {
  if (!ts.isSwitchStatement(node)) return undefined;
  const labels = node.caseBlock.clauses.filter(ts.isCaseClause).map(({ expression }) => expression);
  const late = [node.expression, ...labels].find((expression) => context.strings.isLate(expression));
  if (!late || labels.every((label) => picksAlternative(late, label, context))) return undefined;
  const subject = context.types.lift(late);
  const other = late === node.expression ? labels[0] : node.expression;
  const message = `${describe(late, context)}, so the switch compares a placeholder and not the value.`;
  return problemAt(late, kindOf(late, context), message, `${subject}.equals(${other?.getText() ?? '…'}).ifElse(…, …)`);
};

/** In `Input<string> | false` or `'auto' | Token<number>`, a test for the literal asks which of the two was given. */
function picksAlternative(late: ts.Expression, other: ts.Expression, { types }: Context): boolean {
  const facts = types.factsOf(late);
  if (facts?.certain !== false || facts.holds(ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return false;
  return PRIMITIVES.some((kind) => types.is(other, kind) && !facts.holds(kind));
}

function isLoopCondition(node: ts.Node): boolean {
  return ts.isIterationStatement(node.parent, false);
}
