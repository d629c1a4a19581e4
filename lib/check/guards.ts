import { ts } from '@ts-morph/common';
import { argumentsText, isNot, isOperation, operatorOf, unwrap } from './syntax';

/** Whether an `isToken` test on the way here has ruled out that `node` is a token. */
export function isGuarded(node: ts.Expression): boolean {
  return isReachedOnlyIf(node, (test, outcome) => {
    if (outcome || !ts.isCallExpression(test)) return false;
    return /\bisToken\)?$/.test(test.expression.getText()) && argumentsText(test) === node.getText();
  });
}

/** Whether a comparison with `undefined` on the way here has shown that `node` is there. */
export function isKnownPresent(node: ts.Expression): boolean {
  return isReachedOnlyIf(node, (test, outcome) => {
    if (!isOperation(test, ...(outcome ? ['!==', '!='] : ['===', '==']))) return false;
    const sides = [test.left.getText(), test.right.getText()];
    const isLoose = operatorOf(test).length === 2;
    return sides.includes(node.getText()) && (sides.includes('undefined') || (isLoose && sides.includes('null')));
  });
}

/** What the nearest statement that always assigns the variable before this use gives it. */
export function lastAssigned(use: ts.Expression): ts.Expression[] {
  const assignedBy = (statement: ts.Statement | undefined): ts.Expression[] => {
    if (!statement) return [];
    if (ts.isBlock(statement)) return lastOf(statement.statements);
    if (ts.isIfStatement(statement)) {
      const branches = [statement.thenStatement, statement.elseStatement].filter((branch) => !leaves(branch));
      const values = branches.map(assignedBy);
      return values.every(({ length }) => length > 0) ? values.flat() : [];
    }
    const step = ts.isExpressionStatement(statement) ? statement.expression : undefined;
    return step && isOperation(step, '=') && step.left.getText() === use.getText() ? [step.right] : [];
  };
  const lastOf = (statements: readonly ts.Statement[]): ts.Expression[] =>
    statements
      .map(assignedBy)
      .filter(({ length }) => length > 0)
      .at(-1) ?? [];

  for (let child: ts.Node = use; !ts.isSourceFile(child); child = child.parent) {
    const { parent } = child;
    if (!ts.isBlock(parent) && !ts.isSourceFile(parent)) continue;
    const values = lastOf(parent.statements.filter(({ end }) => end <= child.pos));
    if (values.length > 0) return values;
  }
  return [];
}

/** Whether the test is the condition of an `if` that throws, or one of its alternatives. */
export function leadsToThrow(test: ts.Node): boolean {
  const { parent } = test;
  if (ts.isParenthesizedExpression(parent) || isOperation(parent, '||')) return leadsToThrow(parent);
  if (!ts.isIfStatement(parent)) return false;
  const last = ts.isBlock(parent.thenStatement) ? parent.thenStatement.statements.at(-1) : parent.thenStatement;
  return last !== undefined && ts.isThrowStatement(last);
}

function isReachedOnlyIf(node: ts.Node, matches: (test: ts.Expression, outcome: boolean) => boolean): boolean {
  const implies = (condition: ts.Expression, outcome: boolean): boolean => {
    const test = unwrap(condition);
    if (matches(test, outcome)) return true;
    if (isNot(test)) return implies(test.operand, !outcome);
    return isOperation(test, outcome ? '&&' : '||') && (implies(test.left, outcome) || implies(test.right, outcome));
  };

  for (let child: ts.Node = node; !ts.isSourceFile(child); child = child.parent) {
    const { parent } = child;
    if (ts.isIfStatement(parent) && child !== parent.expression) {
      if (implies(parent.expression, child === parent.thenStatement)) return true;
    } else if (ts.isConditionalExpression(parent) && child !== parent.condition) {
      if (implies(parent.condition, child === parent.whenTrue)) return true;
    } else if (isOperation(parent, '&&', '||') && child === parent.right) {
      if (implies(parent.left, operatorOf(parent) === '&&')) return true;
    } else if (ts.isBlock(parent) || ts.isSourceFile(parent)) {
      const earlier = parent.statements.filter(({ end }) => end <= child.pos).filter(ts.isIfStatement);
      if (earlier.some((guard) => leaves(guard.thenStatement) && implies(guard.expression, false))) return true;
    }
  }
  return false;
}

function leaves(statement: ts.Statement | undefined): boolean {
  if (!statement) return false;
  if (ts.isBlock(statement)) return leaves(statement.statements.at(-1));
  return ts.isReturnStatement(statement) || ts.isThrowStatement(statement) || ts.isBreakOrContinueStatement(statement);
}
